//! Functions that wait: their rules, and what becomes of them in a rewind and a save.

use crate::common::Dir;
use crate::{notices, play, report};
use moonbox::{Packs, Session};
use serde_json::{Value as Json, json};

#[test]
fn their_rules() {
    Dir::new().run("test @tests/packs/tasks_test.lua").passed();
}

#[test]
fn a_tween_that_the_games_timeline_waits_for_outlasts_a_scene() {
    let game = "scene 'a' {} scene 'b' {} game { first = 'a', state = { n = 0 },
        timeline = function(w) w:go('b') wait(w:tween({ n = 10 }, 20)) w.score = w.tick end }";
    let result = Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 30");
    assert_eq!([&result["score"], &result["state"]["n"]], [21, 10]);
}

#[test]
fn an_error_in_a_task_names_its_line() {
    let owners = [
        "game { timeline = BODY }",
        "game { on_start = function(world) world:start(BODY) end }",
        "entity 'a' {} game { on_start = function(world) world:spawn('a'):after(1, BODY) end }",
    ];
    for owner in owners {
        let dir = Dir::with(&[("g.lua", &owner.replace("BODY", "function()\nwait(2)\nlocal _ = {} + 1\nend"))]);
        dir.run("sim g.lua --ticks 9").failed(1, &["g.lua:3", "arithmetic on a table"]);
    }
    let dir = Dir::with(&[("g.lua", "game { on_tick = function()\nwait(2) end }")]);
    dir.run("sim g.lua --ticks 9").failed(1, &["g.lua:2", "only in a task", "self:start("]);
}

/// Ten ticks in, it is at the wait in `pause`, with `i` at 2.
const DANCER: &str = "local function pause(ticks) --[[in helper]] wait(ticks) end
local function dance(self)
  local gain, steps = 1, self.steps
  --[[before loop]]
  for i = 1, 3 do
    --[[before]]
    steps[#steps + 1] = i * gain
    pause(6)
    --[[after]]
    gain = gain + 1
  end
  steps[#steps + 1] = 'end'
end
entity 'dancer' { state = { steps = {} }, OWNER }
game { on_start = function(world) world:spawn('dancer') end }";

fn steps_after_saving(owner: &str, (old, new): (&str, &str)) -> (Json, String) {
    let text = DANCER.replace("OWNER", owner);
    assert!(text.contains(old), "{old}");
    let dir = Dir::with(&[("g.lua", &text)]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut session, 10);
    dir.write("g.lua", text.replace(old, new));
    session.reload();
    play(&mut session, 40);
    (report(&session)["entities"][0]["steps"].take(), notices(&mut session).join("\n"))
}

const OWNERS: [&str; 3] = [
    "timeline = dance",
    "timeline = { phase('waltz', dance) }",
    "on_spawn = function(self) self:start(dance, self) end",
];

#[test]
fn a_waiting_task_goes_on_in_the_new_code_with_its_locals() {
    let edits = [
        (("--[[before]]", "\n\n-- A remark.\n"), json!([1, 4, 9, "end"])),
        (("gain + 1", "gain + 10"), json!([1, 4, 36, "end"])),
        (("pause(6)", "pause(2)"), json!([1, 4, 9, "end"])),
        (("= 1, self", "= 50, self"), json!([1, 4, 9, "end"])),
        (("'end'", "'stop'"), json!([1, 4, 9, "stop"])),
        (("--[[before]]", "table.insert(steps, 'b')"), json!([1, 4, "b", 9, "end"])),
        (("--[[after]]", "table.insert(steps, 'a')"), json!([1, 4, "a", 9, "a", "end"])),
        (("--[[after]]", "local twice = 2 * gain gain = twice"), json!([1, 4, 15, "end"])),
        (("--[[after]]", "wait(1) if i == 2 then break end"), json!([1, 4, "end"])),
        (("--[[after]]", "pause(1) steps[#steps + 1] = 'p'"), json!([1, 4, "p", 9, "p", "end"])),
        (("--[[before loop]]", "wait(1)"), json!([1, 4, 9, "end"])),
        (("--[[in helper]]", "assert(ticks > 0)"), json!([1, 4, 9, "end"])),
        (("gain, steps = 1, self.steps", "steps, gain = self.steps, 1"), json!([1, 4, 9, "end"])),
        (("steps[#steps + 1] = i * gain", ""), json!([1, 4, "end"])),
        (("--[[after]]", "self:start(function() gain = gain + 5 end)"), json!([1, 4, 24, "end"])),
        (("local function dance", "local function other() wait(6) end local function dance"), json!([1, 4, 9, "end"])),
    ];
    for owner in OWNERS {
        for (edit, steps) in &edits {
            assert_eq!(steps_after_saving(owner, *edit), (steps.clone(), String::new()), "{edit:?} in {owner}");
        }
    }
}

#[test]
fn where_its_wait_cannot_be_told_it_starts_again_or_ends_and_says_so() {
    let edits = [
        ("pause(6)", ""),
        ("pause(6)", "pause(6) pause(6)"),
        ("gain", "factor"),
        ("--[[before loop]]", "local extra = 1"),
        ("for i = 1, 3 do", "for _, i in ipairs { 1, 2, 3 } do"),
        ("wait(ticks)", "for _ = 1, ticks do wait(1) end"),
    ];
    let outcomes = [
        ("the timeline of `dancer` starts again", json!([1, 4, 1, 4, 9, "end"])),
        ("the phase `waltz` of `dancer` starts again", json!([1, 4, 1, 4, 9, "end"])),
        ("a task of `dancer` has ended", json!([1, 4])),
    ];
    for (owner, (notice, wanted)) in OWNERS.into_iter().zip(outcomes) {
        for edit in edits {
            let (steps, notices) = steps_after_saving(owner, edit);
            assert!(notices.starts_with(notice) && notices.contains("g.lua:"), "{edit:?} in {owner}: {notices}");
            assert_eq!((&steps, notices.lines().count()), (&wanted, 1), "{edit:?} in {owner}: {notices}");
        }
    }
}

#[test]
fn a_timeline_that_is_given_another_function_starts_again() {
    let rest = "timeline = function(self) table.insert(self.steps, 'rest') wait(6) end";
    for owner in ["timeline = dance", "on_death = function(self) dance(self) end, timeline = dance"] {
        let (steps, notices) = steps_after_saving(owner, ("timeline = dance", rest));
        assert!(notices.contains("starts again: another function has taken the place"), "{notices}");
        assert_eq!(steps, json!([1, 4, "rest"]));
    }
}

const BUSY: &str = "local hits = 0
    scene 'pause' { timeline = function(world) wait(4) world:pop() end }
    entity 'imp' { state = { n = 0 }, edges = 'none',
      on_spawn = function(self) self:after(range(20, 60), self.remove) end,
      timeline = function(self, world)
        for i = 1, math.huge do
          local glow = self:tween({ n = i, alpha = math.random() }, 9)
          wait(self:move_to(math.random(300), range(0, 100), 3 + i, 'out'))
          wait_until(function() return glow.done end)
          world:after(2, function() hits = hits + i world.score = hits end)
        end
      end }
    game { timeline = function(world)
      while true do world:spawn('imp') wait(5) if math.random(9) == 1 then world:push('pause') end end
    end }";

#[test]
fn a_run_with_tasks_is_the_same_after_any_rewind_and_save() {
    let dir = Dir::with(&[("g.lua", BUSY)]);
    let [mut straight, mut session] = [(); 2].map(|()| Session::open(Packs::new(dir.path("g.lua")), 1));
    for round in 0..25 {
        play(&mut straight, 7);
        play(&mut session, 40);
        session.seek(straight.tick());
        assert_eq!(report(&session), report(&straight));
        dir.write("g.lua", format!("{}entity 'unused{round}' {{}} {BUSY}", "\n".repeat(round)));
        session.reload();
    }
    assert!(report(&session)["score"].as_u64() > Some(50) && notices(&mut session).is_empty());
    let recorded = dir.sim("g.lua --ticks 200 --record run.replay");
    let replayed = dir.sim("g.lua --replay run.replay");
    assert!(replayed["differs_at"].is_null() && replayed["hash"] == recorded["hash"]);
}

#[test]
fn check_waits_for_a_task_and_finds_what_it_throws() {
    let game = "player 'p' { x = 50, y = 50, hitboxes = { box(0, 0, 4, 4) }, on_hit = function(_, _, w) w:game_over() end }
        obstacle 'wall' { hitboxes = { box(0, 0, 320, 180) } }
        collide('player', 'obstacle')
        game { on_start = function(world) world:spawn('p') world:after(DELAY, function() world:spawn('wall') end) end }";
    for (delay, verdict) in [("80", "impossible"), ("900", "survivable")] {
        let dir = Dir::with(&[("g.lua", &game.replace("DELAY", delay))]);
        let report = dir.run("check g.lua --json --ticks 200 --seeds 1").json();
        assert_eq!(report["survival"]["verdict"], verdict, "{report}");
    }
}
