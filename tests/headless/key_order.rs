//! `pairs` and `next` go in one order, whatever the keys are, and whatever has been restored.

use crate::common::Dir;
use crate::{for_all, play, report};
use moonbox::{Packs, Session};
use proptest::prelude::*;

#[test]
fn tables_and_functions_as_keys_go_in_the_order_of_their_making() {
    let walk = "local function walk()
          local keys, set, found = {}, {}, {}
          for i = 1, 50 do keys[i] = i % 2 == 0 and {} or function() end end
          for i = 50, 1, -1 do set[keys[i]] = i end
          for _, i in pairs(set) do found[#found + 1] = i end
          for _, i in next, set do found[#found + 1] = i end
          return found
        end
        game { state = { loading = walk(), playing = false }, on_tick = function(world) world.playing = walk() end }";
    let state = &Dir::with(&[("g.lua", walk)]).sim("g.lua --ticks 1")["state"];
    let twice: serde_json::Value = (1..=50).chain(1..=50).collect();
    assert_eq!((&state["loading"], &state["playing"]), (&twice, &twice));
}

#[test]
fn that_order_outlasts_a_snapshot_and_holds_for_drawing() {
    // The list is shuffled, so a snapshot meets the tables in another order than that of their making.
    let game = "game { state = { list = {}, set = {}, trace = 0 },
        on_tick = function(world)
          local item = { born = world.tick }
          table.insert(world.list, math.random(#world.list + 1), item)
          world.set[item] = true
          for key in pairs(world.set) do world.trace = (world.trace * 31 + key.born) % 1000003 end
        end,
        on_draw = function(world)
          local last = 0
          for key in pairs(world.set) do assert(key.born == last + 1) last = key.born end
        end }";
    let dir = Dir::with(&[("g.lua", game)]);
    assert_eq!(dir.run("sim g.lua --ticks 40 --screenshot s.png").succeeded().err, "");

    let mut straight = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut straight, 40);
    let mut restored = moonbox::Game::load(&Packs::new(dir.path("g.lua")), 1).unwrap();
    for _ in 0..40 {
        restored.step(0).unwrap();
        restored.restore(&restored.snapshot().unwrap()).unwrap();
    }
    let restored: serde_json::Value = serde_json::from_str(&restored.report(true).unwrap()).unwrap();
    assert_eq!(restored, report(&straight));
    assert_eq!(restored["state"]["set"].as_object().unwrap().len(), 40);
}

#[test]
fn a_change_to_what_only_a_table_key_holds_is_rewound() {
    let game = "local items = { [{}] = { hits = 0 } }
        game { on_tick = function(w) for _, it in pairs(items) do it.hits = it.hits + 1 w.score = it.hits end end }";
    let mut session = Session::open(Packs::from_files("g", [("game.lua", game)]), 1);
    play(&mut session, 9);
    session.seek(2);
    assert_eq!(report(&session)["score"], 2);
}

#[test]
fn a_built_in_function_has_no_order() {
    let game = "game { on_tick = function() for _ in pairs { [type] = 1, [pcall] = 2 } do end end }";
    Dir::with(&[("g.lua", game)]).run("sim g.lua --ticks 1").failed(1, &["g.lua:1", "no order"]);
}

#[test]
fn next_gives_what_pairs_gives_first_whatever_is_done_to_a_large_table() {
    let key = prop_oneof![
        (-20..80).prop_map(|number: i32| number.to_string()),
        (-20..80).prop_map(|number: i32| format!("{number} / 2")),
        "'[a-c]{1,2}'",
        (1..9).prop_map(|at: i32| format!("objects[{at}]")),
    ];
    let change = (key, 0..40).prop_map(|(key, which): (String, i32)| match which {
        0 => "setmetatable(t, {})".to_owned(),
        1..3 => "setmetatable(t, nil)".to_owned(),
        3..7 => format!("rawset(t, {key}, 1)"),
        7..16 => format!("t[{key}] = 1"),
        16..22 => format!("t[{key}] = nil"),
        22 => "for key in pairs(t) do if math.random(3) > 1 then t[key] = nil end end".to_owned(),
        23 => "table.insert(t, 1)".to_owned(),
        _ => "t[next(t) or 1] = nil".to_owned(),
    });
    for_all(40, prop::collection::vec(change, 1..300), |changes| {
        let game = format!(
            "local function try(t, objects)
               for i = 1, 60 do t[i] = 1 end
               local function check() assert(next(t) == (pairs(t)())) assert(next(getmetatable(t) or {{}}) == nil) end
               check() {} check()
             end
             local t, objects = {{}}, {{ {{}}, {{}}, {{}}, {{}}, {{}}, {{}}, {{}}, {{}} }}
             try(t, objects)
             game {{ on_tick = function() try(t, objects) end }}",
            changes.join(" check()\n")
        );
        Dir::with(&[("g.lua", &game)]).sim("g.lua --ticks 1");
    });
}
