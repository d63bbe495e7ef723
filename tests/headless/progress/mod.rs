//! `saved`: what is stored, when, and what can never cost it.

mod identity;
mod mixing;
mod remembering;

use crate::common::{Dir, repo};
use crate::report;
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent, Storage};
use moonbox::{Clock, Packs, Watch};
use serde_json::{Value as Json, json};
use std::path::PathBuf;

const GAME: &str = "
game { saved = { level = 1, time = 100, found = {} },
  actions = { up = 'u', faster = 'f', key = 'k', map = 'j', crash = 'c' },
  on_tick = function(world)
    local saved = world.saved
    if world:pressed('up') then saved.level = saved.level + 1 end
    if world:pressed('faster') then saved.time = saved.time - 10 end
    if world:pressed('key') then saved.found.key = true end
    if world:pressed('map') then saved.found[7] = 0.1 + 0.2 end
    if world:pressed('crash') then saved.level = 0 error('crash') end
  end }";

fn pack(game: &str) -> Dir {
    Dir::with(&[("g/game.lua", game), ("g/pack.toml", "name = 'g'")])
}

fn open(dir: &Dir) -> App {
    open_packs(dir, Packs::new(dir.path("g")))
}

fn open_packs(dir: &Dir, packs: Packs) -> App {
    let mut config = Config::new(packs);
    config.shows_start_screen = false;
    config.record = Some(dir.path("run.replay"));
    let mut host = Host::in_memory();
    host.storage = Storage::in_folder(dir.path(".data"));
    host.watch = Watch::EveryFrame;
    App::new(config, host)
}

fn tap(app: &mut App, keys: &[&'static str]) {
    for &name in keys {
        for down in [true, false] {
            let events = [InputEvent::Button { name, pad: 0, down }];
            app.frame(FrameInput::new(Clock::TICK, &events), &mut FrameOutput::default());
        }
    }
}

fn wait(app: &mut App, ticks: u32) {
    for _ in 0..ticks {
        app.frame(FrameInput::new(Clock::TICK, &[]), &mut FrameOutput::default());
    }
}

#[track_caller]
fn choose(app: &mut App, item: &str) {
    for _ in 0..50 {
        if app.menu_selection().expect("the menu is open") == item {
            return tap(app, &["enter"]);
        }
        tap(app, &["down"]);
    }
    panic!("the menu has no `{item}`");
}

fn saved(app: &App) -> Json {
    report(app.session())["saved"].take()
}

fn play(dir: &Dir, keys: &[&'static str]) -> Json {
    let mut app = open(dir);
    tap(&mut app, keys);
    app.finish().unwrap();
    saved(&app)
}

fn file(dir: &Dir) -> PathBuf {
    let files = dir.path(".data").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.into_iter().find(|path| path.extension() == Some("json".as_ref())).unwrap()
}

#[test]
fn it_outlasts_the_run_and_its_replay_needs_no_stored_file() {
    let dir = pack(GAME);
    play(&dir, &["u", "k", "j"]);
    let continued = play(&dir, &["u"]);
    assert_eq!(continued, json!({ "level": 3, "time": 100, "found": { "key": true, "[7]": 0.1 + 0.2 } }));
    std::fs::remove_dir_all(dir.path(".data")).unwrap();
    let replayed = dir.sim("--replay run.replay");
    assert!(replayed["differs_at"].is_null() && replayed["saved"] == continued);
}

#[test]
fn only_live_play_reads_or_stores_it() {
    let dir = pack(GAME);
    play(&dir, &["u", "u"]);
    let stored = std::fs::read(file(&dir)).unwrap();
    assert_eq!(dir.sim("g --ticks 5 --press faster@1")["saved"]["level"], 1);
    assert_eq!(dir.sim(r#"g --ticks 5 --press up@1 --saved {"level":8}"#)["saved"]["level"], 9);
    dir.run("sim g --ticks 5 --press faster@1 --record other.replay").succeeded();
    dir.run("play --replay other.replay --no-window").succeeded();
    assert_eq!(std::fs::read(file(&dir)).unwrap(), stored);
    dir.run(r#"sim g --saved {"levle":8}"#).failed(2, &["did you mean `level`"]);
    dir.run("sim g --saved [1]").failed(2, &["JSON object"]);
}

#[test]
fn a_run_that_began_elsewhere_or_that_a_tool_has_changed_stores_nothing() {
    let game = "game { saved = { n = 0 }, state = { x = 0 }, first = 'a',
          timeline = { phase('p', wait(99)) }, on_tick = function(w) w.saved.n = w.saved.n + 1 end }
        scene 'a' {}";
    let dir = pack(game);
    for start in ["--scene a", "--set x=1", "--at game:p", r#"--saved {"n":5}"#] {
        dir.run(&format!("play g --no-window --ticks 2 {start}")).succeeded();
    }
    assert_eq!(play(&dir, &[])["n"], 0);

    let mut app = open(&dir);
    wait(&mut app, 3);
    tap(&mut app, &["f4"]);
    wait(&mut app, 200);
    app.finish().unwrap();
    assert_eq!(play(&dir, &[])["n"], 3);
}

#[test]
fn after_a_rewind_the_run_as_it_then_goes_is_stored_and_an_error_costs_nothing() {
    let dir = pack(GAME);
    let mut app = open(&dir);
    tap(&mut app, &["u", "u", "u", "f", "f"]);
    wait(&mut app, 70);
    app.frame(
        FrameInput::new(Clock::TICK, &[InputEvent::Button { name: "backspace", pad: 0, down: true }]),
        &mut FrameOutput::default(),
    );
    wait(&mut app, 50);
    tap(&mut app, &["backspace", "u", "f", "k", "c"]);
    assert!(app.session().is_halted());
    app.finish().unwrap();
    assert_eq!(play(&dir, &[]), json!({ "level": 2, "time": 90, "found": { "key": true } }));
}

#[test]
fn it_comes_back_as_it_was_whatever_its_types_and_whichever_keys_are_gone() {
    let game = "game { saved = { weapon = 'none', spot = { x = 1 }, bag = { potion = 1, rope = 1 }, gift = 3, pair = { a = 1 } },
      actions = { go = 'g', again = 'r' },
      on_tick = function(world)
        local s = world.saved
        if world:pressed('go') then s.weapon, s.spot, s.bag.potion, s.gift, s.pair = { name = 'sword' }, 7, nil, nil, { 5, 6 } end
        if world:pressed('again') then world:restart() end
      end }";
    let dir = pack(game);
    let expected = json!({ "weapon": { "name": "sword" }, "spot": 7, "bag": { "rope": 1 }, "pair": [5, 6] });
    assert_eq!(play(&dir, &["g"]), expected);
    assert_eq!(play(&dir, &["r"]), expected);
    assert!(dir.sim("--replay run.replay")["differs_at"].is_null());

    let mut app = open(&dir);
    wait(&mut app, 1);
    dir.write("g/game.lua", game.replace("rope = 1", "rope = 1, torch = 2"));
    wait(&mut app, 1);
    for bag in [saved(&app)["bag"].take(), play(&dir, &[])["bag"].take()] {
        assert_eq!(bag, json!({ "rope": 1, "torch": 2 }));
    }
}

#[test]
fn a_table_of_saved_that_state_refers_to_is_stored_also_after_a_reload() {
    let game = "game { saved = { bag = { n = 0 } }, state = { bag = false },
      on_start = function(w) w.bag = w.saved.bag end, on_tick = function(w) w.bag.n = w.bag.n + 1 end }";
    let dir = pack(game);
    let mut app = open(&dir);
    wait(&mut app, 10);
    dir.write("g/game.lua", format!("{game} -- saved"));
    wait(&mut app, 115);
    // It is killed, and has stored after each second.
    drop(app);
    assert!(play(&dir, &[])["bag"]["n"].as_u64() >= Some(120));
}

#[test]
fn a_second_copys_version_is_kept_beside_the_file_and_the_menu_goes_back_to_it() {
    let dir = pack(GAME);
    let (mut first, mut second, mut idle) = (open(&dir), open(&dir), open(&dir));
    for _ in 0..3 {
        tap(&mut first, &["u", "k"]);
        wait(&mut first, 60);
        tap(&mut second, &["f"]);
        wait(&mut second, 60);
    }
    wait(&mut idle, 70);
    for app in [&mut first, &mut second, &mut idle] {
        app.finish().unwrap();
    }
    let of_first = json!({ "level": 4, "time": 100, "found": { "key": true } });
    let of_second = json!({ "level": 1, "time": 70, "found": {} });
    let names = || dir.path(".data").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names().filter(|name| name.to_string_lossy().contains(".other-")).count(), 2);

    let mut app = open(&dir);
    assert_eq!(saved(&app), of_second);
    for (item, expected) in [("Go to 1", &of_first), ("Go to 2", &of_second)] {
        tap(&mut app, &["escape"]);
        choose(&mut app, "Other progress");
        choose(&mut app, item);
        if app.menu_selection().is_some_and(|answer| answer == "No, keep it") {
            choose(&mut app, "End it");
        }
        assert_eq!((&saved(&app), &play(&dir, &[])), (expected, expected));
    }
}

#[test]
fn the_player_is_told_of_a_second_copy() {
    let dir = pack(GAME);
    let mut host = Host::in_memory();
    host.storage = Storage::in_folder(dir.path(".data"));
    let log = host.log.clone();
    let mut app = App::new(Config::new(Packs::new(dir.path("g"))), host);
    play(&dir, &["f"]);
    tap(&mut app, &["u", "u"]);
    app.finish().unwrap();
    assert!(log.take().concat().contains("another copy"));
}

#[test]
fn a_field_that_is_misspelt_for_a_moment_is_taken_up_again() {
    let dir = pack(GAME);
    let mut app = open(&dir);
    tap(&mut app, &["f"]);
    for game in [&GAME.replace("time = 100", "tmie = 100"), GAME] {
        dir.write("g/game.lua", game);
        wait(&mut app, 70);
    }
    assert_eq!(saved(&app)["time"], 90);
    app.finish().unwrap();
    assert_eq!(play(&dir, &[])["time"], 90);
}

#[test]
fn a_set_of_mods_starts_from_a_copy_of_the_latest_and_shares_the_settings() {
    let dir = pack(&GAME.replace("local saved", "world.score = world.saved.level local saved"));
    play(&dir, &["u", "minus"]);
    for (name, level) in [("a", 3), ("b", 4)] {
        dir.write(&format!("g/mods/{name}.lua"), "");
        assert_eq!(open(&dir).high_score(), 0.0);
        assert_eq!(play(&dir, &["u"])["level"], level);
    }
    std::fs::remove_dir_all(dir.path("g/mods")).unwrap();
    assert_eq!((open(&dir).high_score(), play(&dir, &[])["level"].take()), (2.0, json!(2)));
    let settings = dir.path(".data").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let settings: Vec<_> = settings.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(settings.len() == 1 && std::fs::read_to_string(&settings[0]).unwrap().contains("volume = 60"));
}

#[test]
fn what_a_kill_has_left_is_cleared_away() {
    let dir = pack(GAME);
    for name in [".tmpAb3xYz", ".tmp-notes"] {
        dir.write(&format!(".data/{name}"), "{");
    }
    play(&dir, &["u"]);
    assert!(!dir.path(".data/.tmpAb3xYz").exists() && dir.path(".data/.tmp-notes").exists());
}

#[test]
fn valid_json_that_is_too_large_or_too_deep_is_set_aside() {
    let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    let long = |bytes| format!("\"{}\"", "x".repeat(bytes));
    for value in [nested(32), nested(500), long(300_000), long(5_000_000)] {
        let dir = pack(GAME);
        play(&dir, &["u"]);
        let path = file(&dir);
        std::fs::write(&path, format!(r#"{{"version":1,"saved":{{"found":{value}}}}}"#)).unwrap();
        assert_eq!(play(&dir, &["f"]), json!({ "level": 1, "time": 90, "found": {} }));
        assert!(path.with_extension("damaged-1").exists());
    }
    let dir = pack(GAME);
    play(&dir, &["u"]);
    std::fs::write(file(&dir), format!(r#"{{"version":1,"saved":{{"level":9,"found":{}}}}}"#, nested(31))).unwrap();
    assert_eq!(play(&dir, &["u"])["level"], 10);
}

#[test]
fn a_file_of_version_2_opens() {
    let dir = pack(&GAME.replace("found = {}", "found = { potion = 1, rope = 1 }"));
    play(&dir, &["u"]);
    std::fs::copy(repo("tests/data/saved-2.json"), file(&dir)).unwrap();
    assert_eq!(play(&dir, &[]), json!({ "level": 4, "found": { "rope": [1.0, "é"] } }));
}

#[test]
fn a_mistake_in_a_large_saved_or_through_another_name_is_found_soon() {
    for (start, line) in [
        ("for i = 1, 5000 do w.saved.list[i] = i end", "w.saved.list[7] = 0 / 0"),
        ("w.list = w.saved.list", "w.list[1] = 0 / 0"),
    ] {
        let game = format!(
            "game {{ saved = {{ list = {{}} }}, state = {{ list = false }}, on_start = function(w) {start} end,
              on_tick = function(w) if w.tick == 3 then {line} end end }}"
        );
        pack(&game).run("sim g --ticks 99").failed(1, &["`saved.list` is", "in tick"]);
    }
}

#[test]
fn a_new_field_gets_its_default_and_one_that_is_gone_stays_on_disk() {
    let dir = pack(GAME);
    play(&dir, &["f"]);
    let mut app = open(&dir);
    dir.write("g/game.lua", GAME.replace("time = 100", "coins = 5"));
    assert_eq!(play(&dir, &["u"]), json!({ "level": 2, "coins": 5, "found": {} }));
    tap(&mut app, &["k"]);
    app.finish().unwrap();
    dir.write("g/game.lua", GAME);
    assert_eq!(play(&dir, &[])["time"], 90);

    let mut session = moonbox::Session::open(Packs::new(dir.path("g")), 1);
    session.step(session.game().unwrap().action("up", 1).unwrap());
    dir.write("g/game.lua", GAME.replace("time = 100", "coins = 5"));
    session.reload();
    assert_eq!(report(&session)["saved"], json!({ "level": 2, "coins": 5, "found": {} }));
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_left_alone() {
    let dir = pack(GAME);
    play(&dir, &["u"]);
    let path = file(&dir);
    std::fs::write(&path, r#"{"version":1,"saved":{"lev"#).unwrap();
    assert_eq!(play(&dir, &["f"])["level"], 1);
    assert!(path.with_extension("damaged-1").exists() && play(&dir, &[])["time"] == 90);

    let newer = r#"{"version":3,"slots":[]}"#;
    std::fs::write(&path, newer).unwrap();
    assert_eq!(play(&dir, &["u"])["level"], 2);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), newer);
}

#[test]
fn a_file_of_version_1_opens_however_it_was_saved_again() {
    let dir = pack(GAME);
    play(&dir, &["u"]);
    let fixture = std::fs::read_to_string(repo("tests/data/saved-1.json")).unwrap();
    for text in [fixture.clone(), format!("\u{feff}{}", fixture.replace(',', ",\r\n"))] {
        std::fs::write(file(&dir), text).unwrap();
        assert_eq!(play(&dir, &[]), json!({ "level": 4, "time": 1.0, "found": { "[7]": ["é", 2], "[[x": false } }));
    }
}

#[test]
fn what_cannot_be_stored_is_an_error_in_its_tick() {
    for (line, words) in [
        ("w.saved.levle = 2", "did you mean `level`"),
        ("w.saved.level = 0 / 0", "`saved.level`"),
        ("w.saved.level = w:spawn('a')", "an entity"),
        ("w.saved.level = print", "a function"),
        ("w.saved.level = w.saved", "nested"),
        ("w.saved.level = ('x'):rep(300000)", "at most 262144 bytes"),
        ("w.saved = 3", "a table"),
    ] {
        let game = format!("entity 'a' {{}} game {{ saved = {{ level = 1 }},\non_tick = function(w) {line} end }}");
        pack(&game).run("sim g --ticks 5").failed(1, &["game.lua:1", words, "in tick 1"]);
    }
}

#[test]
fn a_restart_by_script_keeps_the_high_score() {
    let dir = pack(
        "game { actions = { go = 'g' }, on_tick = function(w) if w:pressed('go') then w.score = 7 w:restart() end end }",
    );
    let mut app = open(&dir);
    tap(&mut app, &["g"]);
    assert_eq!((app.high_score(), app.session().game().unwrap().score()), (7.0, 0.0));
}
