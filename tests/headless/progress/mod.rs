//! `saved`: what is stored, when, and what can never cost it.

use crate::common::{Dir, repo};
use crate::report;
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent, Storage};
use moonbox::{Clock, Packs};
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
    let mut config = Config::new(Packs::new(dir.path("g")));
    config.shows_start_screen = false;
    config.record = Some(dir.path("run.replay"));
    let mut host = Host::in_memory();
    host.storage = Storage::in_folder(dir.path(".data"));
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

fn play(dir: &Dir, keys: &[&'static str]) -> Json {
    let mut app = open(dir);
    tap(&mut app, keys);
    app.finish().unwrap();
    report(app.session())["saved"].take()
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
fn neither_a_rewind_nor_an_error_costs_progress() {
    let dir = pack(GAME);
    let back = ["backspace"; 12];
    let now = play(&dir, &[&["u", "u", "u", "f", "f"], &back[..], &["u", "f", "k", "c"]].concat());
    assert_eq!((&now["level"], &now["time"]), (&json!(2), &json!(90)));
    assert_eq!(play(&dir, &[]), json!({ "level": 4, "time": 80, "found": { "key": true } }));
}

#[test]
fn two_copies_lose_nothing() {
    let dir = pack(GAME);
    let (mut first, mut second) = (open(&dir), open(&dir));
    tap(&mut first, &["u", "u", "k"]);
    tap(&mut second, &["u", "j", "f"]);
    first.finish().unwrap();
    second.finish().unwrap();
    assert_eq!(play(&dir, &[]), json!({ "level": 3, "time": 90, "found": { "key": true, "[7]": 0.1 + 0.2 } }));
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

    let newer = r#"{"version":2,"slots":[]}"#;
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
