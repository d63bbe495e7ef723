//! Scripts that would crash the process, differ between runs, or fail late. CI also runs these under a memory checker.

use crate::common::{Dir, Ran, repo};
use moonbox::{FaultKind, Game, Packs};
use serde_json::json;
use std::collections::BTreeSet;

fn sim(case: &str, options: &str) -> Ran {
    Dir::new().run(&format!("sim @tests/packs/safety/{case}.lua {options}"))
}

fn sim_script(script: &str, options: &str) -> Ran {
    Dir::with(&[("g.lua", script)]).run(&format!("sim g.lua {options}"))
}

#[test]
fn text_that_only_a_weak_table_holds_is_not_read_after_it_is_freed() {
    sim("weak_key", "--ticks 1").failed(1, &["weak_key.lua:11", "keys that are names"]);
    // The same through the other readers of tables: the survey of constants, snapshots, `pairs`, queries and `spawn`.
    let weak = "local function weak()
        local meta = {} local t = setmetatable({}, meta) meta.__mode = 'v'
        for i = 1, 300 do t[('k'):rep(150) .. i] = { i } end
        return t
      end";
    let uses = [
        "KEPT = weak() game {}",
        "game { state = { t = false }, on_tick = function(world) world.t = weak() end }",
        "game { on_tick = function() for key in pairs(weak()) do local _ = key:rep(9) end end }",
        "entity 'a' {} game { on_tick = function(world) pcall(world.query, world, weak(), 'a') end }",
        "entity 'a' {} game { on_tick = function(world) pcall(world.spawn, world, 'a', weak()) end }",
    ];
    for code in uses {
        sim_script(&format!("{weak} {code}"), "--ticks 20").succeeded();
    }
}

#[test]
fn a_script_is_stopped_at_the_bottom_of_a_deep_recursion() {
    let ran = Dir::new().run_with_time_limit("sim @tests/packs/safety/deep_timeout.lua --ticks 1", 100);
    ran.failed(1, &["deep_timeout.lua", "script stopped"]);
}

#[test]
fn a_script_is_stopped_after_the_same_work_in_every_run() {
    let script = "game { on_tick = function()
          for i = 1, math.huge do local _ = { i .. 'x', ('a'):rep(i % 99):find('b') } if i % 997 == 0 then print(i) end end
        end }";
    let dir = Dir::with(&[("g.lua", script)]);
    let run = |threads: &str| {
        let mut command = dir.command("sim g.lua --ticks 1");
        let ran = Ran::of(command.env("MOONBOX_THREADS", threads).env("MOONBOX_TIME_LIMIT_MS", "20"));
        ran.failed(1, &["g.lua:2", "script stopped", "9970"]).err
    };
    assert_eq!(run("1"), run("2"));
}

#[test]
fn a_spawn_with_a_wrong_field_leaves_no_entity_and_names_the_same_field_every_time() {
    assert_eq!(sim("pcall_spawn", "--ticks 1").succeeded().json()["counts"], json!({}));
    let script = "entity 'a' { state = { own = 0 } } entity 'gun' {}
        game { state = { said = {} }, on_tick = function(world)
          local gun = world:spawn('gun', { x = 9, y = 9 })
          local function wrong() return { x = 5, own = 1, zeta = 1, vx = 'fast', alpha = {}, mu = 2, beta = 3 } end
          local function note(_, message) table.insert(world.said, message) end
          note(pcall(world.spawn, world, 'a', wrong()))
          note(pcall(gun.fire, gun, 'a', wrong()))
          note(pcall(world.spawn, world, 'a', { x = 5, pose = 'none' }))
          note(pcall(function() gun.motion = { speed = 3, turn = 'x', spin = 'y', gravity = 'z', accel = {} } end))
          note(nil, gun.motion.speed)
        end }";
    let runs: BTreeSet<String> = (0..6).map(|_| sim_script(script, "--ticks 1").succeeded().out).collect();
    assert_eq!(runs.len(), 1, "{runs:#?}");
    let result: serde_json::Value = serde_json::from_str(runs.first().unwrap()).unwrap();
    assert_eq!(result["counts"], json!({ "gun": 1 }));
    for (said, field) in result["state"]["said"].as_array().unwrap().iter().zip(["alpha", "alpha", "none", "accel"]) {
        assert!(said.as_str().unwrap().contains(&format!("`{field}`")), "{said}");
    }
    assert_eq!(result["state"]["said"][4], 0);
}

#[test]
fn a_chain_of_attachments_is_refused_at_the_limit_from_either_end() {
    sim("attach_deep", "--ticks 2").failed(1, &["attach_deep.lua:9", "more than 64 deep"]);
    let longest = std::fs::read_to_string(repo("tests/packs/safety/attach_deep.lua")).unwrap().replace("1000", "64");
    assert_eq!(sim_script(&longest, "--ticks 2").succeeded().json()["counts"], json!({}));
}

#[test]
fn the_stated_number_of_types_loads_and_one_more_names_the_limit() {
    sim("types_2000", "--ticks 1").succeeded();
    sim_script("for i = 1, 2001 do entity('e' .. i) {} end game {}", "").failed(1, &["g.lua:1", "more than 2000"]);
}

#[test]
fn the_stated_number_of_declared_values_loads_within_the_limit_of_work() {
    sim("declared_values", "--ticks 1").succeeded();
    let shared = "local row = { ('x'):rep(900):byte(1, -1) } local rows = {} for i = 1, 1000 do rows[i] = row end
        game { state = { rows = rows } }";
    sim_script(shared, "--ticks 1").succeeded();
}

#[test]
fn a_slip_in_a_step_is_found_at_load() {
    let ran = Dir::new().run("sim runner --mod @tests/packs/safety/settypo.lua --ticks 1");
    ran.failed(1, &["settypo.lua:2", "unknown field `sped`", "did you mean `speed`?"]);
    let steps = [
        ("set { hp = 'many' }", "`hp`: expected"),
        ("set { pose = 'none' }", "unknown pose `none`"),
        ("emit('a', { colour = '#fff' })", "did you mean `color`?"),
        ("fire('a', { count = -1 })", "`count`: expected"),
        ("fire('a', { aim = 'playr' })", "did you mean `player`?"),
        ("fire('a', { motion = { wave = { amplitud = 1 } } })", "did you mean `amplitude`?"),
    ];
    for (step, cause) in steps {
        let script = format!("game {{}}\nentity 'a' {{ timeline = {{ wait(3000), {step} }} }}");
        sim_script(&script, "--ticks 1").failed(1, &["g.lua:2", cause]);
    }
}

#[test]
fn an_option_that_a_method_does_not_take_is_named() {
    sim("play_ignores_options", "--ticks 1").failed(1, &["play_ignores_options.lua:2", "unknown option `nonsense`"]);
    let script = "sound 'a' { pitch = 440 } game { on_tick = function(world) world:freeze(3, { fade = 30 }) end }";
    sim_script(script, "--ticks 1").failed(1, &["g.lua:1", "unknown option `fade`"]);
}

#[test]
fn a_scripts_own_message_is_left_as_it_is() {
    for call in ["error(MESSAGE)", "assert(false, MESSAGE)"] {
        for message in ["crate stack overflow in level 3", "not enough memory for a userdata value"] {
            let script =
                format!("game {{ on_tick = function() {} end }}", call.replace("MESSAGE", &format!("{message:?}")));
            let ran = sim_script(&script, "--ticks 1").failed(1, &[&format!("error: {message}\n")]);
            assert!(!ran.err.contains("help:"), "{}", ran.err);
        }
    }
}

fn kind_of(script: &str) -> FaultKind {
    let dir = Dir::with(&[("g.lua", script)]);
    match Game::load(&Packs::new(dir.path("g.lua")), 1) {
        Ok(mut game) => game.step(0).unwrap_err().kind(),
        Err(faults) => faults.0[0].kind(),
    }
}

#[test]
fn running_out_of_time_is_a_kind_of_fault() {
    assert_eq!(kind_of("game { on_tick = function() while true do end end }"), FaultKind::Time);
}

#[test]
fn a_fault_has_a_kind() {
    let in_a_tick =
        |code: &str| kind_of(&format!("game {{ state = {{ t = {{}} }}, on_tick = function(w) {code} end }}"));
    assert_eq!(kind_of("game {"), FaultKind::Declaration);
    assert_eq!(kind_of("game { size = 3 }"), FaultKind::Declaration);
    assert_eq!(in_a_tick("error('script stopped: out of memory')"), FaultKind::Script);
    assert_eq!(kind_of("for i = 1, 2001 do entity('e' .. i) {} end game {}"), FaultKind::Limit);
    let missing = Game::load(&Packs::new(Dir::new().path("nothing.lua")), 1).err().unwrap();
    assert_eq!(missing.0[0].kind(), FaultKind::File);
}
