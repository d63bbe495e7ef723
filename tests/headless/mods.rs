//! Manifests, load order and the `mods` folder.

use crate::common::{Dir, repo};

fn packs(manifests: [&str; 2]) -> Dir {
    let add =
        |name: &str| format!("patch 'game' {{ on_start = function(world) world.order = world.order .. '{name}' end }}");
    Dir::with(&[
        ("g/game.lua", "game { state = { order = '' } } entity 'rock' { hp = 1 }"),
        ("a/a.lua", &add("a")),
        ("a/pack.toml", manifests[0]),
        ("b/b.lua", &add("b")),
        ("b/lib/n.lua", "return 7"),
        ("b/pack.toml", manifests[1]),
    ])
}

#[test]
fn mods_load_as_given_but_after_what_they_require() {
    assert_eq!(packs(["", ""]).sim("g --mod a --mod b --ticks 0")["state"]["order"], "ab");
    let dir = packs(["\u{feff}requires = { lib = '1.2' }\r\n", "name = 'lib'\nversion = '1.4'\napi = 1"]);
    dir.write("a/more.lua", "assert(require 'lib:lib.n' == 7)");
    assert_eq!(dir.sim("g --mod a --mod b --ticks 0")["state"]["order"], "ba");
}

#[test]
fn a_requirement_that_cannot_be_met_is_explained() {
    let cases = [
        (["requires = { c = '1' }", ""], "`a` requires `c` 1, which is missing"),
        (["requires = { b = '1.2' }", "version = '1.1'"], "but version 1.1.0 is loaded"),
        (["requires = { b = '1.2' }", "version = '2.0'"], "but version 2.0.0 is loaded"),
        (["requires = { b = '*' }", "requires = { a = '*' }"], "circular requirement: a -> b -> a"),
        (["api = 2", ""], "needs api 2"),
        (["verison = '1'", ""], "unknown field `verison`"),
    ];
    for (manifests, cause) in cases {
        packs(manifests).run("sim g --mod a --mod b").failed(1, &["pack.toml:1", cause]);
    }
}

#[test]
fn two_mods_that_patch_one_field_get_a_warning() {
    let dir = packs(["", ""]);
    dir.write("a/hp.lua", "patch 'rock' { hp = 2 }");
    dir.write("b/hp.lua", "patch 'rock' { hp = 3 }");
    dir.run("sim g --mod a --mod b --ticks 1").failed(0, &["`a` and `b` both patch `hp`", "a/hp.lua:1", "b/hp.lua:1"]);
}

#[test]
fn an_example_mod_also_works_in_the_folder_of_the_game_and_in_its_mods_folder() {
    for (name, ticks) in [("boulder", 190), ("shield", 40)] {
        let script = std::fs::read(repo(&format!("scripts/mods/{name}.lua"))).unwrap();
        for folder in ["g", "g/mods"] {
            let dir = Dir::new();
            dir.run("new game g --from runner").succeeded();
            dir.write(&format!("{folder}/{name}.lua"), &script);
            let has_spawned = |seed| dir.sim(&format!("g --ticks {ticks} --seed {seed}"))["counts"][name] == 1;
            assert!((1..9).any(has_spawned), "{folder}/{name}.lua");
        }
    }
}
