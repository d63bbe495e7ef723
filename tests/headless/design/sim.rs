//! `--watch`, `--stop-when` and `--why`.

use crate::common::Dir;
use proptest::prelude::*;
use serde_json::json;

const GAME: &str = "local kills = 0
game { on_tick = function(world)
  if world.tick == 3 then world:spawn('bat') end
  if world.tick % 4 == 0 then kills = kills + 1 end
end }
enemy 'bat' { edges = 'none', vx = 2, state = { bag = { 'a' } } }";

#[test]
fn a_watch_lists_each_change_from_tick_0_and_alters_no_run() {
    let dir = Dir::with(&[("g.lua", GAME)]);
    let watched = dir.sim("g.lua --ticks 9 --watch kills --watch world:first('bat').bag --watch math.random(2)*0");
    let change = |tick: u32, value| json!({ "tick": tick, "value": value });
    let expected = json!([
        { "expression": "kills", "changes": [change(0, json!(0)), change(4, json!(1)), change(8, json!(2))] },
        { "expression": "world:first('bat').bag", "changes": [change(0, json!(null)), change(3, json!(["a"]))] },
        { "expression": "math.random(2)*0", "changes": [change(0, json!(0))] },
    ]);
    assert_eq!(watched["watch"], expected);
    assert_eq!(watched["hash"], dir.sim("g.lua --ticks 9")["hash"]);
}

#[test]
fn stop_when_ends_after_that_tick() {
    let dir = Dir::with(&[("g.lua", GAME)]);
    for (code, ticks, has_stopped) in
        [("kills>1", 8, true), ("world:first('bat').x>9", 8, true), ("true", 0, true), ("kills<0", 50, false)]
    {
        let run = dir.sim(&format!("g.lua --ticks 50 --stop-when {code}"));
        assert_eq!((&run["ticks"], &run["stopped"]), (&ticks.into(), &has_stopped.into()), "{code}");
    }
}

#[test]
fn a_question_that_is_wrong_is_refused_with_its_cause() {
    let dir = Dir::with(&[
        ("g/a.lua", GAME),
        ("g/b.lua", "local kills = 1 entity 'b' { on_tick = function() return kills end }"),
    ]);
    let cases = [
        ("--watch 1+", "syntax error"),
        ("--watch wrld.tick", "unknown global `wrld`"),
        ("--watch kills", "`kills` is a local of g/a.lua and of g/b.lua"),
        ("--stop-when world:game_over()", "a watch cannot change the world"),
        ("--why bat", "expected TYPE.FIELD"),
        ("--why bot.x", "did you mean `bat`?"),
        ("--why bat.vxx", "did you mean `vx`?"),
        ("--why b.x", "no `b` is alive"),
    ];
    for (flags, cause) in cases {
        dir.run(&format!("sim g --ticks 9 {flags}")).failed(2, &[cause]);
    }
    let endless = "sim g --ticks 5000 --watch (function()while(1)do;end;end)()";
    dir.run_with_time_limit(endless, 20).failed(2, &["script stopped"]);
}

/// Each changes the field in tick `T`, on the line that has `--!`. With a rule, the engine does it.
const WAYS: [(&str, &str, Option<&str>); 16] = [
    (
        "fuel",
        "on_tick = function(self, world)\n if world.tick == T then\n self.fuel = 1 --!\n end\n self.z = world.tick end",
        None,
    ),
    (
        "fuel",
        "on_tick = function(self, world) if world.tick == T then\n self.fuel = 5\n self.fuel = 0\n self.fuel = 1 --!\n self.fuel = 1\n end end",
        None,
    ),
    (
        "fuel",
        "on_tick = function(self, world) local function one()\n return 1\n end if world.tick == T then\n self.fuel = one() --!\n end end",
        None,
    ),
    (
        "fuel",
        "on_tick = function(self, world) if world.tick == T then pcall(function()\n self.fuel = 1 --!\n error('x') end) end end",
        None,
    ),
    ("fuel", "timeline = function(self) wait(T - 1)\n self.fuel = 1 --!\n wait(9) end", None),
    (
        "fuel",
        "on_spawn = function(self) self:after(T, function() coroutine.wrap(function()\n self.fuel = 1 --!\n end)() end) end",
        None,
    ),
    ("x", "on_tick = function(self, world) if world.tick == T then\n self:teleport(5, 5) --!\n end end", None),
    (
        "bag",
        "on_tick = function(self, world) if world.tick == T then\n table.insert(self.bag.keys, 1) --!\n end end",
        None,
    ),
    (
        "bag.keys[1]",
        "on_tick = function(self, world) if world.tick == T then\n self.bag.keys[1] = 1 --!\n end end",
        None,
    ),
    (
        "phase",
        "timeline = { phase('a', { wait(999) }), phase('b', { wait(999) }) }, on_tick = function(self, world)\n if world.tick == T then self.phase = 'b' end --!\n end",
        None,
    ),
    ("fuel", "timeline = { wait(T - 1),\n set { fuel = 1 }, --!\n wait(9) }", Some("a step of a timeline")),
    (
        "fuel",
        "timeline = { function() wait(T - 1) end,\n set { fuel = 1 }, --!\n function() wait(9) end }",
        Some("a step of a timeline"),
    ),
    ("alpha", "timeline = { wait(T - 1),\n tween({ alpha = 0 }, 1), --!\n }", Some("a step of a timeline")),
    (
        "alpha",
        "on_spawn = function(self) self:start(function() wait(T - 2)\n wait(self:tween({ alpha = 0 }, 3)) --!\n end) end",
        Some("a `tween`"),
    ),
    ("x", "--!\n on_tick = function(self, world) self.vx = world.tick == T and 1 or 0 end", Some("movement")),
    (
        "hp",
        "hp = 9, hitboxes = { box(0, 0, 4, 4) }, on_tick = function(self, world) self.y = world.tick == T and 50 or 0 end }\n collide('bat', 'thorn') --!\n entity 'x' {",
        Some("the `damage`"),
    ),
];

#[test]
fn why_finds_the_tick_and_the_line_however_a_field_is_changed() {
    for (field, way, rule) in WAYS {
        crate::for_all(2, (3..200u32, 0..100u32, prop::sample::select(vec![1, 20])), |(tick, later, count)| {
            let script = format!(
                "local T = {tick}
                 game {{ on_start = function(world) for _ = 1, {count} do world:spawn('bat') end world:spawn('thorn') end }}
                 entity 'thorn' {{ y = 50, damage = 1, pierce = true, hitboxes = {{ box(0, 0, 4, 4) }} }}
                 enemy 'bat' {{ edges = 'none', state = {{ fuel = 0, bag = {{ keys = {{}} }} }}, {way} }}"
            );
            let line = 1 + script.lines().position(|line| line.ends_with("--!")).unwrap();
            let why = &Dir::with(&[("g.lua", &script)])
                .sim(&format!("g.lua --ticks {} --why bat.{field}", tick + later))["why"];
            assert_eq!((&why["tick"], &why["at"]), (&tick.into(), &format!("g.lua:{line}").into()), "{way}: {why}");
            assert!(
                rule.map_or(why["rule"].is_null(), |rule| why["rule"].as_str().unwrap().starts_with(rule)),
                "{why}"
            );
        });
    }
}

#[test]
fn why_tells_of_spawns_of_the_start_and_of_the_world() {
    let script = "local function give(world)
          world.lives = 3
        end
        game { state = { lives = 0, level = 1 }, on_start = function(world)
          give(world) end, on_tick = function(world)
          if world.tick == 7 then world:spawn('bat') end end }
        enemy 'bat' { edges = 'none', hp = 2 }";
    let dir = Dir::with(&[("g.lua", script)]);
    let why = |what: &str| dir.sim(&format!("g.lua --ticks 99 --why {what}"))["why"].clone();
    let lives = json!({ "tick": 0, "at": "g.lua:2", "callers": ["g.lua:5"], "rule": null, "before": null, "value": 3 });
    assert_eq!(why("world.lives"), lives);
    assert_eq!((&why("game.level")["rule"], &why("game.level")["at"]), (&"its declaration".into(), &"g.lua:4".into()));
    assert_eq!((&why("bat.hp")["tick"], &why("bat.hp")["at"]), (&7.into(), &"g.lua:6".into()));
}
