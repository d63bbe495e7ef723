//! Scenes: going from one to another, and starting in one.

use crate::common::Dir;
use crate::{play, report};
use moonbox::{Packs, Session};
use serde_json::json;

const GAME: &str = "
local function note(text) return function(world) world.log = world.log .. text end end
tilemap 'b' { rows = '#.r', legend = { ['#'] = { solid = true }, r = 'rock' } }
game { first = 'a', state = { log = '' }, on_start = note('S'),
  on_tick = function(world) if world.tick == 2 then world:go('b') end end }
scene 'a' { on_tick = note('t'), on_leave = note('L'),
  on_enter = function(world) world:spawn('hat'):attach(world:spawn('hero')) world:spawn('rock', { x = 99 }) end }
scene 'b' { map = 'b', on_enter = function(world) world.log = world.log .. 'E' .. world:count('rock') end }
player 'hero' { persistent = true }
entity 'hat' {}
entity 'rock' { on_remove = function(_, world, reason) world.log = world.log .. reason end }";

#[test]
fn go_keeps_what_is_persistent_and_a_rewind_crosses_it() {
    let mut session = Session::open(Packs::from_files("g", [("game.lua", GAME)]), 1);
    play(&mut session, 1);
    let before = report(&session);
    play(&mut session, 2);
    let after = report(&session);
    assert_eq!((&after["scene"], &after["state"]["log"]), (&json!("b"), &json!("SttLsceneE1")));
    assert_eq!(after["counts"], json!({ "hero": 1, "hat": 1, "rock": 1 }));
    assert_eq!(after["entities"][2]["x"], 32);
    session.seek(1);
    assert_eq!(report(&session), before);
}

#[test]
fn a_run_can_start_in_any_scene_and_its_replay_does_too() {
    let dir = Dir::with(&[("g.lua", GAME)]);
    let run = dir.sim("g.lua --scene b --ticks 1 --record r.replay");
    assert_eq!(run["state"]["log"], "SE1");
    assert_eq!(dir.sim("--replay r.replay")["hash"], run["hash"]);
    dir.run("sim g.lua --scene c --ticks 1").failed(2, &["unknown scene `c`"]);
}

#[test]
fn scenes_that_go_to_each_other_for_ever_are_an_error() {
    let game = "game { first = 'a' }\nscene 'a' { on_enter = function(world) world:go('a') end }";
    Dir::with(&[("g.lua", game)]).run("sim g.lua --ticks 1").failed(1, &["more than 16 times in one tick", "g.lua:2"]);
}

#[test]
fn a_save_keeps_the_scene_although_others_are_declared_before_it() {
    let dir = Dir::with(&[("g/game.lua", GAME)]);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    play(&mut session, 3);
    dir.write("g/game.lua", format!("scene 'new' {{}} {GAME}"));
    session.reload();
    assert_eq!(report(&session)["scene"], "b");
}
