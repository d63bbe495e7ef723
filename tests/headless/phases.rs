//! Phases across a save, and starting in one from the command line.

use crate::common::Dir;
use crate::{play, report};
use moonbox::{Event, Packs, Session};

#[test]
fn phases_steps_and_formations_pass_their_tests_in_lua() {
    Dir::new().run("test @tests/packs/steps_test.lua").passed();
}

const BOSS: &str = "local function count(name) return function(self) self[name] = self[name] + 1 end end
    game { state = { level = 1, name = '', list = false }, timeline = { phase('calm', wait(5)), phase('storm', wait(900)) },
      on_start = function(world) if world.level > 0 then world:spawn('boss') end end }
    entity 'late' { state = { level = 0 }, on_spawn = function(self, world) self.level = world.level end,
      timeline = { phase('x', wait(99)), phase('y', wait(99)) } }
    entity 'boss' { state = { starts = 0, beats = 0, beside = 0 }, timeline = together {
      { wait(1), --[[before]]
        phase('one', { wait(5), --[[one]] }),
        phase('two', { count 'starts', --[[two]] loop { wait(10), count 'beats' } }), --[[after]] },
      { count 'beside', wait(900) } } }";

/// Saves a change while the boss is in its second phase. Gives how often that phase and the branch beside it have
/// started, the beats of its loop, and the notices.
fn after_saving(place: &str, step: &str) -> ([u64; 3], String) {
    let dir = Dir::with(&[("g.lua", BOSS)]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut session, 25);
    dir.write("g.lua", BOSS.replace(place, step));
    session.reload();
    play(&mut session, 3);
    let boss = &report(&session)["entities"][0];
    assert_eq!(boss["phase"], "two", "{step}");
    let notices = session.take_events().into_iter().filter_map(|event| match event {
        Event::Notice(text) => Some(text),
        _ => None,
    });
    (["starts", "beside", "beats"].map(|field| boss[field].as_u64().unwrap()), notices.collect())
}

#[test]
fn a_save_restarts_only_the_current_phase_and_only_if_it_changed() {
    assert_eq!(after_saving("--[[one]]", "wait(1), loop(2, { wait(1) })"), ([1, 1, 2], String::new()));
    assert_eq!(after_saving("wait(5),", "wait(50),"), ([1, 1, 2], String::new()));
    let restarted = "the phase `two` of `boss` starts again: its steps changed".to_owned();
    assert_eq!(after_saving("--[[two]]", "wait(0),"), ([2, 1, 1], restarted));
    for place in ["--[[before]]", "--[[after]]"] {
        let beside = "the steps beside the phase of `boss` start again".to_owned();
        assert_eq!(after_saving(place, "phase('new', wait(1)),"), ([1, 2, 2], beside));
    }
}

#[test]
fn any_timeline_that_restarts_says_so() {
    let game = "game { timeline = { wait(3), loop { wait(70) } }, on_start = function(world) world:spawn('a') end }
        entity 'a' { timeline = { phase('old', loop { wait(70) }) } } entity 'unborn' { timeline = loop { wait(70) } }";
    let dir = Dir::with(&[("g.lua", game)]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut session, 9);
    dir.write("g.lua", game.replace("wait(70)", "wait(70), wait(1)").replace("old", "new"));
    session.reload();
    let notice = |whose: &str| Event::Notice(format!("the timeline of {whose} starts again: its steps changed"));
    assert_eq!(session.take_events()[1..], [notice("the game"), notice("`a`")]);
}

#[test]
fn at_and_set_act_after_on_start_and_are_kept_in_a_replay() {
    let dir = Dir::with(&[("g.lua", BOSS)]);
    let flags = "--at boss:two --at late:y --at game:storm --set level=0 --set name=Zoë --set list=[1,{\"a\":2.5}] --set score=7";
    let start = dir.sim(&format!("g.lua {flags} --ticks 0 --entities"));
    assert_eq!(start["state"], serde_json::json!({ "level": 0, "name": "Zoë", "list": [1, { "a": 2.5 }] }));
    assert_eq!((&start["phase"], &start["score"]), (&"storm".into(), &7.into()));
    let entities = start["entities"].as_array().unwrap();
    assert_eq!(entities.iter().map(|entity| entity["phase"].as_str().unwrap()).collect::<Vec<_>>(), ["two", "y"]);
    assert_eq!(entities[1]["level"], 0);

    let recorded = dir.sim(&format!("g.lua {flags} --ticks 70 --record r.replay"));
    for call in ["--replay r.replay", "g.lua --replay r.replay"] {
        let replayed = dir.sim(call);
        assert_eq!((&replayed["hash"], replayed["differs_at"].is_null()), (&recorded["hash"], true));
    }
}

#[test]
fn a_run_that_was_set_up_sets_no_high_score() {
    let game =
        "game { state = { bonus = 0 }, on_tick = function(world) world.score = 5 + world.bonus world:game_over() end,
        on_draw = function(_, draw) print('best ' .. draw.high_score) end }";
    let dir = Dir::with(&[("g.lua", game)]);
    let stored = || {
        let files = std::fs::read_dir(dir.path(".data")).unwrap().flatten().map(|entry| entry.path());
        let settings = files.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
        settings.map(|path| std::fs::read_to_string(path).unwrap()).collect::<String>()
    };
    dir.run("play g.lua --no-window --ticks 2").succeeded();
    dir.run("play g.lua --no-window --ticks 2 --set bonus=100").succeeded();
    assert!(stored().contains("high_score = 5"), "{}", stored());
}

#[test]
fn a_wrong_flag_is_a_wrong_call() {
    let dir = Dir::with(&[("g.lua", BOSS)]);
    let cases = [
        ("--at boss:tow", "did you mean `two`"),
        ("--at bos:two", "did you mean `boss`"),
        ("--at boss", "TYPE:PHASE"),
        ("--set levle=2", "did you mean `level`"),
        ("--set level=fast", "expected a finite number"),
        ("--set level", "FIELD=VALUE"),
    ];
    for (flag, cause) in cases {
        for command in ["sim", "check", "play --no-window --ticks 1"] {
            dir.run(&format!("{command} g.lua {flag}")).failed(2, &[cause]);
        }
    }
}

#[test]
fn mistakes_in_the_new_declarations_are_found_at_load() {
    let cases = [
        ("entity 'a' { timeline = { phase('p', {}), phase('p', {}) } }", "two phases named `p`"),
        ("entity 'a' { timeline = phase('p', phase('q', {})) }", "do not nest"),
        ("entity 'a' { timeline = phase { wait(1) } }", "write phase("),
        ("entity 'a' { timeline = { phase('rain', set { phase = 'rian' }) } }", "did you mean `rain`"),
        ("entity 'a' { timeline = set { phase = 'p' } }", "has no phases"),
        ("entity 'a' { timeline = aim('playr') }", "did you mean `player`"),
        ("entity 'a' { timeline = aim('player', { sped = 1 }) }", "did you mean `speed`"),
        ("entity 'a' { timeline = wait(range(-1, 4)) }", "-1"),
        ("entity 'a' { timeline = wait(range(4, 1)) }", "found 1"),
        ("entity 'a' { timeline = set { color = range(1, 4) } }", "colour"),
        ("entity 'a' { motion = { drag = 2 } }", "drag"),
        ("patch 'game' { timeline = vanish() }", "nothing to remove"),
        ("formation 'f' {}", "needs `members`"),
        ("formation 'f' { members = { 'f' } }", "cannot be a member"),
        ("entity 'rock' {} formation 'f' { members = { { 'rok' } } }", "did you mean `rock`"),
        ("entity 'a' {} formation 'f' { members = { { 'a', z = 'up' } } }", "expected a finite number"),
    ];
    for (code, cause) in cases {
        Dir::with(&[("g.lua", &format!("game {{}}\n{code}"))])
            .run("sim g.lua --ticks 0")
            .failed(1, &["g.lua:2", cause]);
    }
}

#[test]
fn a_packs_own_phase_stays_its_own() {
    let game = "function aim() return 3 end
        game { state = { phase = 1 }, on_start = function(world) world:spawn('a') world:spawn('b') end }
        entity 'a' { state = { phase = 0 }, timeline = set { phase = 2 } }
        entity 'b' { on_tick = function(self, world) assert(self.phase == nil) world.phase = aim() end }";
    let result = Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 1 --entities");
    assert_eq!((&result["state"]["phase"], &result["entities"][0]["phase"]), (&3.into(), &2.into()));
}
