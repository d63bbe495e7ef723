//! The bundled games against their rule sheets, and the Lua API against its own tests.

use crate::common::{Dir, repo};
use std::collections::BTreeMap;

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(repo(file)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

#[test]
fn every_pack_passes_its_own_tests() {
    for pack in ["runner", "shooter", "breakout", "storm", "@tests/packs/lab"] {
        Dir::new().run(&format!("test {pack}")).passed();
    }
}

#[test]
fn the_example_mods_do_what_they_say() {
    Dir::new()
        .run("test runner --mod boulder --mod shield --mod trap --mod @tests/packs/runner_mods_test.lua")
        .passed();
    Dir::new().run("test shooter --mod spinner --mod @tests/packs/spinner_test.lua").passed();
}

#[test]
fn the_runner_hits_in_all_4000_placements_where_the_classic_game_does() {
    let case = |row: &Vec<String>| {
        format!("case('{}', {}, {}, '{}', {})\n", row[0], row[1], row[2], row[3], row[4..].join(", "))
    };
    let script = "local function case(pose, x, y, kind, size, ox, oy, hit)
      test(('%s %d %s %d %d %d'):format(pose, y, kind, size, ox, oy), function(t)
        local dino = t.world:first('dino')
        t.world.speed, dino.pose, dino.x, dino.y = 0, pose, x, y
        t.world:spawn(kind, { x = ox, y = oy, size = size > 1 and size or nil })
        t:step()
        assert(t.world.over == (hit == 1))
      end)
    end\n";
    let dir = Dir::with(&[(
        "csv_test.lua",
        &(script.to_owned() + &rows("tests/data/runner_collisions.csv").iter().map(case).collect::<String>()),
    )]);
    assert!(dir.run("test runner --mod csv_test.lua").succeeded().out.ends_with("4005 passed, 0 failed\n"));
}

#[test]
fn the_runner_jumps_on_all_621_ticks_as_the_classic_game_does() {
    let mut traces = BTreeMap::<(String, String), Vec<String>>::new();
    rows("tests/data/runner_jumps.csv")
        .into_iter()
        .for_each(|row| traces.entry((row[0].clone(), row[1].clone())).or_default().push(row[3].clone()));
    assert_eq!((traces.len(), traces.values().map(Vec::len).sum()), (21, 621));
    let script = "local function case(speed, scenario, heights)
      test(speed .. scenario, function(t)
        local dino = t.world:first('dino')
        t.world.speed = speed
        t:press('jump')
        for tick = 0, #heights - 1 do
          assert(dino.y == heights[tick + 1], ('tick %d: %s'):format(tick, dino.y))
          assert((dino.pose == 'jumping') == (tick > 0 and tick < #heights - 1), 'it must land on the last tick')
          if scenario == 'release_' .. tick then t:release('jump') end
          if scenario == 'down_' .. tick then t:press('duck') end
          t:step()
        end
      end)
    end\n";
    let cases: String = traces
        .iter()
        .map(|((speed, scenario), heights)| format!("case({speed}, '{scenario}', {{ {} }})\n", heights.join(", ")))
        .collect();
    let dir = Dir::with(&[("csv_test.lua", &(script.to_owned() + &cases))]);
    assert!(dir.run("test runner --mod csv_test.lua").succeeded().out.ends_with("26 passed, 0 failed\n"));
}

#[test]
fn the_runner_spawns_by_the_rule_sheet_over_many_seeds() {
    for seed in 1..=25 {
        Dir::new()
            .run(&format!("test runner --mod @tests/packs/runner_spawns_test.lua --only spawns --seed {seed}"))
            .passed();
    }
}

#[test]
fn the_benchmark_scenes_have_the_contacts_that_their_peers_count() {
    for (scene, contacts) in [("storm", 297_327), ("crowd", 478_941)] {
        assert_eq!(Dir::new().sim(&format!("@benches/scenes/bench_{scene}.lua --ticks 200"))["contacts"], contacts);
    }
}

#[test]
fn the_engine_names_no_game() {
    for entry in walkdir::WalkDir::new(repo("src")).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        assert!(
            code.all(|line| ["cactus", "dino", "ptero", "boss", "paddle"].iter().all(|word| !line.contains(word))),
            "{entry:?}"
        );
    }
}
