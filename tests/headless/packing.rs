//! `moonbox pack`, and a mod in the place of a game.

use crate::common::{Dir, png_of};

fn temple() -> Dir {
    let dir = Dir::with(&[
        ("temple/pack.toml", "version = '1.2'\nrequires = { runner = '1' }\npicture = 'cover.png'"),
        ("temple/idol.lua", "entity 'idol' { sprite = { image = 'art/idol.png' } } require 'lib.place'"),
        ("temple/lib/place.lua", "patch 'game' { on_start = function(world) world:spawn('idol') end }"),
        ("temple/LICENSE", "ours"),
        ("temple/notes.txt", "private"),
        ("temple/.git/config", "private"),
    ]);
    for name in ["art/idol.png", "art/unused.png", "cover.png"] {
        dir.write(&format!("temple/{name}"), png_of(4, 4, |_, _| [9, 9, 9]));
    }
    dir
}

#[test]
fn the_zip_has_only_what_the_mod_uses_and_plays_as_the_folder_does() {
    let dir = temple();
    for _ in 0..2 {
        assert!(dir.run("pack temple").succeeded().out.starts_with("wrote temple-1.2.zip"));
    }
    let zip = zip::ZipArchive::new(std::fs::File::open(dir.path("temple-1.2.zip")).unwrap()).unwrap();
    let mut names: Vec<String> = zip.file_names().map(|name| name.unwrap().replace("temple/", "")).collect();
    names.sort();
    assert_eq!(names, ["LICENSE", "art/idol.png", "cover.png", "idol.lua", "lib/place.lua", "pack.toml"]);

    let expected = dir.sim("runner --mod temple --ticks 50 --seed 1");
    assert_eq!(expected["counts"]["idol"], 1);
    for game in ["temple", "temple-1.2.zip"] {
        assert_eq!(dir.sim(&format!("{game} --ticks 50 --seed 1"))["hash"], expected["hash"], "{game}");
    }
}

#[test]
fn a_mod_that_does_not_load_is_not_packed_and_another_file_is_not_replaced() {
    let dir = temple();
    dir.write("temple-1.2.zip", "mine");
    dir.run("pack temple").failed(1, &["is there already"]);
    assert_eq!(dir.read("temple-1.2.zip"), "mine");

    dir.write("temple/slip.lua", "entity 'x' { hp = 'many' }");
    dir.run("pack temple --out zips").failed(1, &["slip.lua:1"]);
    assert!(!dir.path("zips").exists());
}

#[test]
fn a_mod_in_the_place_of_a_game_brings_the_game_and_the_mods_that_it_requires() {
    let dir = Dir::with(&[
        ("mine/pack.toml", "version = '1.0'"),
        ("mine/game.lua", "game { state = { order = '' } }"),
        ("base/pack.toml", "version = '1.0'\nrequires = { mine = '1' }"),
        ("base/a.lua", "patch 'game' { on_start = function(world) world.order = world.order .. 'base ' end }"),
        ("top/pack.toml", "requires = { base = '1' }"),
        ("top/a.lua", "patch 'game' { on_start = function(world) world.order = world.order .. 'top' end }"),
        ("top/a_test.lua", "test('it is on', function(t) assert(t.world.order == 'base top') end)"),
        ("lost/pack.toml", "requires = { gone = '1' }"),
        ("lost/a.lua", ""),
    ]);
    assert_eq!(dir.sim("top --ticks 0")["state"]["order"], "base top");
    dir.run("test top").passed();
    dir.run("sim lost").failed(1, &["is a mod for `gone`, which is neither bundled nor beside it"]);
}
