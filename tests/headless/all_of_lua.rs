//! Whatever a script can change rewinds and reloads. CI also runs these under a memory checker.

use crate::common::{Dir, programs};
use crate::{for_all, play, report, stock_lua};
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host};
use moonbox::{Clock, Event, Game, Packs, Session};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

const TICKS: usize = 25;

fn packs(text: &str) -> Packs {
    Packs::from_files("g", [("game.lua", text)])
}

fn load(text: &str) -> Game {
    Game::load(&packs(text), 1).unwrap_or_else(|faults| panic!("{faults}\n{text}"))
}

fn state(game: &Game) -> Json {
    serde_json::from_str::<Json>(&game.report(false).unwrap()).unwrap()["state"].take()
}

fn next_line(game: &mut Game) -> String {
    game.step(0).map_or_else(|fault| fault.to_string(), |()| state(game)["line"].as_str().unwrap().to_owned())
}

fn lines_of_stock_lua(seed: u64) -> Vec<String> {
    let printed =
        stock_lua::run(&format!("{} for tick = 1, {TICKS} do print(step(tick)) end", programs::program(seed)));
    printed.lines().map(str::to_owned).collect()
}

/// `lines` is given the text of a game.
#[track_caller]
fn prints_what_stock_lua_prints(cases: u32, lines: impl Fn(&str) -> Vec<String>) {
    for_all(cases, any::<u64>().no_shrink(), |seed| {
        let text = programs::game(seed);
        assert_eq!(lines(&text), lines_of_stock_lua(seed), "{text}");
    });
}

/// Each tick is played after the game has been a few ticks further, and has come back.
fn lines_with_restores(text: &str) -> Vec<String> {
    let mut game = load(text);
    let line = |tick: usize| {
        let snapshot = game.snapshot().unwrap();
        for _ in 0..tick % 4 {
            game.step(0).unwrap();
            if tick % 8 > 3 {
                game.snapshot().unwrap();
            }
        }
        game.restore(&snapshot).unwrap();
        next_line(&mut game)
    };
    (0..TICKS).map(line).collect()
}

#[test]
fn generated_programs_print_what_stock_lua_prints() {
    prints_what_stock_lua_prints(60, |text| {
        let mut game = load(text);
        (0..TICKS).map(|_| next_line(&mut game)).collect()
    });
}

#[test]
fn also_when_they_are_restored_at_every_tick() {
    prints_what_stock_lua_prints(60, lines_with_restores);
}

#[test]
fn also_when_each_tick_is_played_in_another_lua_state() {
    prints_what_stock_lua_prints(40, |text| {
        let mut games = [(); 3].map(|()| load(text));
        let mut snapshot = games[0].snapshot().unwrap();
        let line = |tick: usize| {
            let game = &mut games[tick % 3];
            game.restore(&snapshot).unwrap();
            let line = next_line(game);
            snapshot = game.snapshot().unwrap();
            line
        };
        (0..TICKS).map(line).collect()
    });
}

#[test]
fn also_after_a_save_that_changes_only_a_comment() {
    prints_what_stock_lua_prints(20, |text| {
        let dir = Dir::with(&[("g.lua", text)]);
        let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
        let line = |tick: usize| {
            if tick % 2 == 1 {
                dir.write("g.lua", text.replacen(";\n", ";\n-- A remark.\n", tick));
                session.reload();
                assert!(matches!(session.take_events()[..], [Event::Reloaded(_)]), "{text}");
            }
            play(&mut session, 1);
            report(&session)["state"]["line"].as_str().unwrap().to_owned()
        };
        (0..TICKS).map(line).collect()
    });
}

#[test]
fn also_when_each_frame_runs_them_further() {
    prints_what_stock_lua_prints(20, |text| {
        let drawn = text.replace("game { state", "game { on_draw = function(world) step(world.tick + 2) end, state");
        let mut config = Config::new(packs(&drawn));
        config.shows_start_screen = false;
        let mut app = App::new(config, Host::in_memory());
        let line = |_| {
            app.frame(FrameInput::new(Clock::TICK, &[]), &mut FrameOutput::default());
            report(app.session())["state"]["line"].as_str().unwrap().to_owned()
        };
        (0..TICKS).map(line).collect()
    });
}

#[test]
fn the_comparison_finds_a_slip_in_an_upvalue_a_coroutine_and_a_metatable() {
    let slips = [("n = number(n + by)", "n = number(by)"), ("coroutine.yield(x)", "coroutine.yield(0)")];
    for (right, wrong) in slips {
        let is_found =
            |seed| lines_with_restores(&programs::game(seed).replace(right, wrong)) != lines_of_stock_lua(seed);
        assert!((0..20).any(is_found), "`{wrong}` for `{right}`");
    }
    // As if a restore had left the metatables as they were.
    let is_found = |seed| {
        let text = programs::game(seed).replace("setmetatable(shapes[", "select(1, shapes[");
        lines_with_restores(&text) != lines_of_stock_lua(seed)
    };
    assert!((0..20).any(is_found));
}

/// Each is done to a line, for which `@` stands.
const EDITS: [&str; 8] = [
    "",
    "@ @",
    "pause(1); @",
    "@ pause(2);",
    "local new = 1; @",
    "do local a = b; @ end",
    "for _ = 1, 2 do @ end",
    "note(a, pause(3)); @",
];

/// Lua trusts the calls of a coroutine, so one that is moved wrongly would crash the process.
#[test]
fn any_edit_around_waiting_coroutines_is_taken_up_without_an_error() {
    let edit = (any::<prop::sample::Index>(), prop::sample::select(&EDITS[..]));
    let saves = prop::collection::vec(prop::collection::vec(edit, 1..12), 8);
    for_all(30, (any::<u64>(), saves).no_shrink(), |(seed, saves)| {
        let text = programs::game(seed);
        let is_a_statement = |line: &str| line.ends_with(';') && !line.contains("end");
        let mut game = load(&text);
        for edits in saves {
            (0..4).for_each(|_| game.step(0).unwrap());
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            let statements: Vec<usize> = (0..lines.len()).filter(|&at| is_a_statement(&lines[at])).collect();
            for (place, edit) in edits {
                let line = &mut lines[*place.get(&statements)];
                *line = edit.replace('@', line);
            }
            let snapshot = game.snapshot().unwrap();
            game = load(&lines.join("\n"));
            game.restore(&snapshot).unwrap();
        }
    });
}

/// Plays some ticks of one text, saves the next, and plays on. Gives the world's state and the notices.
fn after_saving(before: &str, after: &str) -> (Json, Vec<String>) {
    let dir = Dir::with(&[("g.lua", before)]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut session, 3);
    dir.write("g.lua", after);
    session.reload();
    play(&mut session, 2);
    (report(&session)["state"].take(), crate::notices(&mut session))
}

#[test]
fn a_save_gives_new_values_to_what_play_has_not_changed() {
    let text = "local count, pace = 0, 1
        local tuning = { speed = 1, used = 0, list = { 1 }, queue = { 1 } }
        LIVES = 9
        game { state = { seen = false }, on_tick = function(world)
          count, tuning.used, LIVES = count + pace, tuning.used + tuning.speed, LIVES - 1
          if world.tick == 1 then table.insert(tuning.queue, 5) end
          world.seen = { count, tuning.used, LIVES, tuning.list, tuning.queue }
        end }";
    let edited = text.replace("0, 1\n", "50, 10\n").replace("speed = 1, used = 0", "speed = 100, used = 7");
    let edited = edited.replace("{ 1 }", "{ 2, 3, 4 }").replace("LIVES = 9", "LIVES = 99");
    assert_eq!(after_saving(text, &edited), (json!({ "seen": [23, 203, 4, [2, 3, 4], [1, 5]] }), vec![]));
}

#[test]
fn a_stored_function_takes_its_new_code_and_keeps_its_variables() {
    let text = "local function counter() local n = 0 return function() n = n + 1 return n end end
        local Dog = {} Dog.__index = Dog function Dog:bark() return 'woof' end
        local function idle() return 'idle' end
        local function hunt() return 'hunt' end
        local count, dog
        game { state = { seen = false, think = idle, rest = idle },
          on_start = function(world) count, dog, world.think = counter(), setmetatable({}, Dog), hunt end,
          on_tick = function(world) world.seen = { count(), dog:bark(), world.think(), world.rest() } end }";
    let edited = text.replace("n + 1", "n + 100").replace("'woof'", "'wuff'").replace("'hunt'", "'chase'");
    let edited = edited.replace("think = idle, rest = idle", "a = function() end, think = idle, rest = hunt");
    let (state, notices) = after_saving(text, &edited);
    assert_eq!((&state["seen"], notices), (&json!([203, "wuff", "chase", "chase"]), vec![]));
}

#[test]
fn what_is_held_stays_itself_when_an_alias_is_pointed_elsewhere() {
    // Which key of a table comes first goes by its hash.
    for alias in ["cur", "first", "chosen", "z", "now"] {
        let text = format!(
            "local M = {{ a = function() return 'a' end, b = function() return 'b' end, c = {{ 'c' }}, d = {{ 'd' }} }}
            M.{alias}, M.{alias}2 = M.a, M.c
            game {{ state = {{ seen = false, f = false, t = false }}, on_start = function(w) w.f, w.t = M.a, M.c end,
              on_tick = function(w) w.seen = {{ w.f(), w.t[1], w.f == M.a, M.{alias}() }} end }}"
        );
        let (state, notices) = after_saving(&text, &text.replace("2 = M.a, M.c", "2 = M.b, M.d"));
        assert_eq!((&state["seen"], notices), (&json!(["a", "c", true, "b"]), vec![]), "{alias}");
    }
}

#[test]
fn an_item_of_a_list_stays_itself_when_others_are_put_in_taken_out_or_moved() {
    let text = |items: &str| {
        let list = |pattern: &str| items.split(' ').map(|name| pattern.replace('@', name)).collect::<String>();
        format!(
            "local things, moves = {{ {} }}, {{ {} }}
            game {{ state = {{ seen = false, thing = false, move = false }},
              on_start = function(w) w.thing, w.move = things[2], moves[2] end,
              on_tick = function(w) w.seen = {{ w.thing.name, w.move() }} return things, moves end }}",
            list("{ name = '@' },"),
            list("function() return '@' end,"),
        )
    };
    let edits = [("z a b c", "b"), ("b c", "b"), ("c a b", "b"), ("a B c", "B"), ("z a B c", "B"), ("A B C D", "B")];
    for (items, held) in edits {
        assert_eq!(after_saving(&text("a b c"), &text(items)).0["seen"], json!([held, held]), "{items}");
    }
}

#[test]
fn a_save_says_what_it_cannot_carry_over() {
    let text = "local count, kept = 0, false
        game { state = { seen = 0 }, on_start = function() kept = function() return 1 end end,
          on_tick = function(world) count = count + kept() world.seen = count end }";
    let (state, notices) = after_saving(text, &text.replace("count", "total"));
    assert!(state["seen"] == 2 && notices[0].starts_with("dropped the local `count` of"), "{state} {notices:?}");
    let (state, notices) = after_saving(text, &text.replace("kept = function() return 1 end", ""));
    assert!(state["seen"] == 5 && notices[0].contains("g.lua:2 keeps its old code"), "{state} {notices:?}");
}

#[test]
fn the_length_of_a_list_with_holes_is_the_same_after_a_restore_or_a_save() {
    let change = prop_oneof![
        (1..40).prop_map(|at: i32| format!("t[{at}] = 1")),
        (1..40).prop_map(|at: i32| format!("t[{at}] = nil")),
        Just("t = { 1, 2, nil, 4, nil, 6 }".to_owned()),
        Just("table.insert(t, 1)".to_owned()),
        Just("for i = 1, 60 do t[i] = i end".to_owned()),
    ];
    for_all(40, prop::collection::vec((change, any::<bool>()), TICKS + 4), |changes| {
        let step = |(change, asks): &(String, bool)| format!("function() {change} return {asks} and #t end,");
        let text = format!(
            "local t = {{ 1, nil, 3 }} local steps = {{ {} }}
            game {{ state = {{ line = '' }}, on_tick = function(w) w.line = tostring(steps[w.tick]()) end }}",
            changes.iter().map(step).collect::<String>()
        );
        let mut game = load(&text);
        let straight: Vec<String> = (0..TICKS).map(|_| next_line(&mut game)).collect();
        assert_eq!(lines_with_restores(&text), straight);
        let mut game = load(&text);
        for (tick, wanted) in straight.iter().enumerate().take(12) {
            let snapshot = game.snapshot().unwrap();
            game = load(&("\n".repeat(tick) + &text));
            game.restore(&snapshot).unwrap();
            assert_eq!(next_line(&mut game), *wanted);
        }
    });
}

#[test]
fn a_restart_and_each_test_begin_with_the_locals_as_they_loaded() {
    let game = "local ticks = 0
        game { state = { seen = 0 }, on_tick = function(world)
          ticks = ticks + 1
          world.seen = ticks
          if world.tick == 5 then world:restart() end
        end }";
    let tests = "for i = 1, 2 do test('run ' .. i, function(t) t:step(7) assert(t.world.seen == 2) end) end";
    Dir::with(&[("g/game.lua", game), ("g/a_test.lua", tests)]).run("test g").passed();
}

#[test]
fn check_tells_worlds_apart_by_a_local_an_upvalue_or_a_coroutine() {
    let memories = [
        "local pulled = false local function pull() pulled = true end local function is_pulled() return pulled end",
        "local t = { {} } local function pull() t[1].yes = true end local function is_pulled() return t[1].yes end",
        "local lever = coroutine.wrap(function(now) local ever while true do ever = ever or now now = coroutine.yield(ever) end end)
         local function pull() lever(true) end local function is_pulled() return lever(false) end",
    ];
    for memory in memories {
        for (needed, verdict) in [("is_pulled()", "survivable"), ("is_pulled() and false", "impossible")] {
            let game = format!(
                "{memory} player 'p' {{ hitboxes = {{ box(0, 0, 4, 4) }} }}
                game {{ actions = {{ pull = 'x' }}, on_start = function(world) world:spawn('p') end, on_tick = function(world)
                  if world.tick == 20 and world:held('pull') then pull() end
                  if world.tick == 26 and not ({needed}) then world:game_over() end
                end }}"
            );
            let report = Dir::with(&[("g.lua", &game)]).run("check g.lua --json --ticks 100 --seeds 1").json();
            assert_eq!(report["survival"]["verdict"], verdict, "{game}\n{report}");
        }
    }
}

#[test]
fn history_pays_for_what_changed_whatever_the_size_or_metatable() {
    let writes = ["grid[world.tick] = 'dirt'", "table.insert(grid, {})", "grid['k' .. world.tick] = true"];
    for write in writes {
        let text = format!(
            "local Grid, grid = {{}} Grid.__index = Grid function Grid:get(i) return self[i] end
            game {{ on_start = function() grid = setmetatable({{}}, Grid) for i = 1, 40000 do grid[i] = i end end,
              on_tick = function(world) grid:get(5) {write} end }}"
        );
        let mut session = Session::open(packs(&text), 1);
        play(&mut session, 600);
        let one_copy = session.game().unwrap().snapshot().unwrap().bytes();
        assert!(one_copy > 1_000_000 && session.history_bytes() < 2 * one_copy, "{write}: {}", session.history_bytes());
    }
}

#[test]
fn history_counts_the_versions_that_it_holds() {
    let text = |save: u32| {
        format!("local ballast = ('x'):rep(1e6 + {save}) game {{ on_tick = function() return ballast end }}")
    };
    let dir = Dir::with(&[("g.lua", &text(0))]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    for save in 1..=5 {
        play(&mut session, 1);
        dir.write("g.lua", text(save));
        session.reload();
    }
    assert_eq!(session.history_bytes() / 1_000_000, 5);
}
