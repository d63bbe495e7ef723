//! The bundled games against their rule sheets, and the Lua API against its own tests.

use crate::common::{Dir, Image, repo};
use std::collections::BTreeMap;

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(repo(file)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

/// Runs a test file as a mod of the runner, and counts its tests that pass. Their names must begin with "classic: ".
#[track_caller]
fn classic_cases_passed(script: &str) -> usize {
    let out = Dir::with(&[("csv_test.lua", script)]).run("test runner --mod csv_test.lua").succeeded().out;
    out.lines().filter(|line| line.starts_with("ok") && line.contains(" classic: ")).count()
}

#[test]
fn every_pack_passes_its_own_tests() {
    for pack in [
        "runner",
        "shooter",
        "breakout",
        "storm",
        "cavern",
        "swarm",
        "ember",
        "@tests/packs/lab",
        "@tests/packs/worlds",
        "@tests/packs/whole",
        "@tests/packs/adventure",
    ] {
        Dir::new().run(&format!("test {pack}")).passed();
    }
}

#[test]
fn the_obstacles_of_several_mods_all_join_the_track() {
    Dir::new()
        .run("test runner --mod boulder --mod shield --mod trap --mod @tests/packs/runner_mods_test.lua")
        .passed();
}

/// Every example mod, with the game that its first line names.
fn example_mods() -> Vec<(String, String)> {
    let read = |entry: std::fs::DirEntry| {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let game = text.split("moonbox play ").nth(1).unwrap().split(' ').next().unwrap();
        (entry.path().file_stem().unwrap().to_str().unwrap().to_owned(), game.to_owned())
    };
    std::fs::read_dir(repo("scripts/mods")).unwrap().flatten().map(read).collect()
}

#[test]
fn every_example_mod_passes_its_tests_alone_and_with_any_other_in_either_order() {
    let mods = example_mods();
    assert!(mods.len() >= 10);
    let with_tests = |name: &str| format!("--mod {name} --mod @tests/packs/mods/{name}_test.lua");
    for (first, game) in &mods {
        for (second, _) in mods.iter().filter(|(_, other_game)| other_game == game) {
            // Naming a mod twice loads it once, which tries it alone.
            for tested in [first, second] {
                let call = format!("test {game} {} {} --pack {tested}_test", with_tests(first), with_tests(second));
                let ran = Dir::new().run(&call);
                assert_eq!(ran.err, "", "{call}");
                ran.passed();
            }
        }
    }
}

#[test]
fn a_mod_on_the_wrong_game_is_told_so() {
    let dir = Dir::new();
    for (name, game) in example_mods() {
        let other = if game == "breakout" { "runner" } else { "breakout" };
        dir.run(&format!("sim {other} --mod {name}")).failed(1, &[&format!("`{name}` is a mod for the game `{game}`")]);
    }
    dir.run("new game mine").succeeded();
    for game in ["runner", "shooter", "storm", "breakout", "cavern", "swarm", "ember", "mine"] {
        dir.run(&format!("new mod for-{game} --for {game}")).succeeded();
        dir.run(&format!("test {game} --mod for-{game} --pack for-{game}")).passed();
        let other = if game == "storm" { "runner" } else { "storm" };
        let told = if game == "mine" { "this is the wrong one".to_owned() } else { format!("for the game `{game}`") };
        dir.run(&format!("sim {other} --mod for-{game}")).failed(1, &["pack.toml:3", &told]);
    }
}

#[test]
fn the_runner_hits_in_all_4000_placements_where_the_classic_game_does() {
    let case = |row: &Vec<String>| {
        format!("case('{}', {}, {}, '{}', {})\n", row[0], row[1], row[2], row[3], row[4..].join(", "))
    };
    let script = "local function case(pose, x, y, kind, size, ox, oy, hit)
      test(('classic: %s %d %s %d %d %d'):format(pose, y, kind, size, ox, oy), function(t)
        local dino = t.world:first('dino')
        t.world.speed, dino.pose, dino.x, dino.y = 0, pose, x, y
        t.world:spawn(kind, { x = ox, y = oy, size = size > 1 and size or nil })
        t:step()
        assert(t.world.over == (hit == 1))
      end)
    end\n";
    let cases: String = rows("tests/data/runner_collisions.csv").iter().map(case).collect();
    assert_eq!(classic_cases_passed(&format!("{script}{cases}")), 4000);
}

#[test]
fn the_runner_jumps_on_all_621_ticks_as_the_classic_game_does() {
    let mut traces = BTreeMap::<(String, String), Vec<String>>::new();
    for row in rows("tests/data/runner_jumps.csv") {
        traces.entry((row[0].clone(), row[1].clone())).or_default().push(row[3].clone());
    }
    assert_eq!((traces.len(), traces.values().map(Vec::len).sum()), (21, 621));
    let script = "local function case(speed, scenario, heights)
      test('classic: ' .. speed .. ' ' .. scenario, function(t)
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
    assert_eq!(classic_cases_passed(&format!("{script}{cases}")), traces.len());
}

#[test]
fn the_runner_spawns_by_the_rule_sheet_over_many_seeds() {
    for seed in 1..=25 {
        Dir::new()
            .run(&format!("test runner --mod @tests/packs/runner_spawns_test.lua --only spawns --seed {seed}"))
            .passed();
    }
}

/// The contacts that the hand-written twin of a benchmark scene counts, run in stock Lua.
fn contacts_of_peer(scene: &str, ticks: u32) -> u64 {
    let peer = std::fs::read_to_string(repo("benches/peers/scenes.lua")).unwrap();
    let program = format!(
        "local arg, contacts = {{ '{scene}', '{ticks}' }}, nil
         local function print(_, _, check_value) contacts = check_value end
         {peer}
         io.write(contacts)"
    );
    crate::stock_lua::run(&program).parse().unwrap()
}

#[test]
fn the_benchmark_scenes_have_the_contacts_that_their_peers_count() {
    const TICKS: u32 = 30;
    for scene in ["storm", "crowd"] {
        let expected = contacts_of_peer(scene, TICKS);
        assert!(expected > 10_000, "{scene} has only {expected} contacts");
        let result = Dir::new().sim(&format!("@benches/scenes/bench_{scene}.lua --ticks {TICKS}"));
        assert_eq!(result["contacts"], expected, "{scene}");
    }
}

/// The names in declarations such as `enemy "scout"` and `bullet("seed" .. hue)`.
fn declared_types(script: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in script.lines() {
        let mut parts = line.split('"');
        let keyword = parts.next().unwrap().trim_matches([' ', '(']);
        if ["entity", "player", "obstacle", "enemy", "bullet", "pickup"].contains(&keyword) {
            names.extend(parts.next().map(str::to_owned));
        }
    }
    names
}

/// Spells each of the names backward, wherever it is not part of a longer word.
fn disguise(text: &str, names: &[String]) -> String {
    let mut text = text.to_owned();
    for name in names {
        let backward: String = name.chars().rev().collect();
        let starts: Vec<usize> = text.match_indices(name).map(|(start, _)| start).collect();
        for start in starts {
            let end = start + name.len();
            if !text[..start].ends_with(char::is_alphabetic) && !text[end..].starts_with(char::is_alphabetic) {
                text.replace_range(start..end, &backward);
            }
        }
    }
    text
}

/// Copies a bundled game to the folder `copy`, with other names for the pack, its types and their images.
fn copy_in_disguise(dir: &Dir, game: &str) {
    dir.run(&format!("new game copy --from {game}")).succeeded();
    let entries = walkdir::WalkDir::new(dir.path("copy")).into_iter().map(Result::unwrap);
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
    let mut names = vec![game.to_owned()];
    for script in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "lua")) {
        names.extend(declared_types(&std::fs::read_to_string(script).unwrap()));
    }
    names.sort();
    names.dedup();
    assert!(names.len() >= 5, "{names:?}");
    for file in &files {
        // Scripts keep their file names, which decide the order in which they load.
        if let Ok(text) = std::fs::read_to_string(file) {
            let change = |line: &str| if line.contains("require ") { line.to_owned() } else { disguise(line, &names) };
            std::fs::write(file, text.split_inclusive('\n').map(change).collect::<String>()).unwrap();
        } else {
            let name = disguise(file.file_name().unwrap().to_str().unwrap(), &names);
            std::fs::rename(file, file.with_file_name(name)).unwrap();
        }
    }
}

#[test]
fn the_engine_knows_no_bundled_game_or_type_by_its_name() {
    let runs = [
        ("runner", "--press jump@40-60 --press duck@100-140"),
        ("shooter", "--press fire@1- --press left@100-110"),
        ("breakout", "--press serve@1- --press left@100-110"),
        ("storm", "--press left@100-130"),
    ];
    for (game, presses) in runs {
        let dir = Dir::new();
        copy_in_disguise(&dir, game);
        let [bundled, copy] =
            [game, "copy"].map(|pack| dir.sim(&format!("{pack} {presses} --ticks 1500 --screenshot {pack}.png")));
        assert_ne!(bundled["counts"], copy["counts"], "the types of {game} must have other names");
        for field in ["ticks", "over", "score", "contacts"] {
            assert!(!bundled[field].is_null() && bundled[field] == copy[field], "{field}: {bundled} and {copy}");
        }
        let [bundled, copy] = [game, "copy"].map(|pack| Image::open(&dir.path(&format!("{pack}.png"))).pixels);
        assert!(bundled == copy, "{game} looks different under other names");
    }
}
