//! `moonbox export` for this system, and the program that it makes. `tests/elsewhere` has the other systems.
#![cfg(target_os = "linux")]

use crate::common::{Dir, Ran, repo};
use std::fs;
use std::process::Command;

/// Another test's child may hold a copy of the descriptor that wrote a program, but only `moonbox` itself writes these.
fn run_exported(dir: &Dir, program: &str, arguments: &str) -> Ran {
    let mut command = Command::new(dir.path(program));
    command.args(arguments.split_whitespace()).current_dir(dir.path(""));
    Ran::of(command.env("MOONBOX_DATA_DIR", dir.path(".data")).env("MOONBOX_TIME_LIMIT_MS", "600000"))
}

/// What an export has beyond the `moonbox` program.
fn bundle_of(dir: &Dir, program: &str) -> Vec<u8> {
    let own_bytes = fs::metadata(env!("CARGO_BIN_EXE_moonbox")).unwrap().len();
    fs::read(dir.path(program)).unwrap().split_off(own_bytes as usize)
}

fn has(bytes: &[u8], text: &str) -> bool {
    memchr::memmem::find(bytes, text.as_bytes()).is_some()
}

fn picture() -> Vec<u8> {
    fs::read(repo("assets/runner/dino.png")).unwrap()
}

#[test]
fn an_export_plays_as_its_game_did_once_the_files_are_gone() {
    let game = "local step = require 'src.step'
      player 'hero' { sprite = { image = 'art/../Art/Hero.PNG' } }
      game { icon = 'art/hero.png', on_start = function(w) w:spawn('hero') end,
        on_tick = function(w) w.score = w.score + step end }";
    let dir = Dir::with(&[
        ("download/src/pack.toml", "\u{feff}name = 'quest'\r\nlibraries = ['empty']\r\n"),
        ("download/src/empty/.keep", ""),
        ("download/src/game.lua", game),
        ("download/src/step.lua", "return 3"),
        ("download/src/mods/inner.lua", "enemy 'twin' { sprite = { image = 'quest:art/hero.png' } }"),
        ("outer.lua", "patch 'game' { on_start = function(w) w:spawn('twin') end }"),
    ]);
    dir.write("download/art/hero.png", picture());
    dir.sim("download --mod outer.lua --ticks 100 --record run.replay");
    let expected = dir.sim("--replay run.replay");
    assert!(dir.run("export download --mod outer.lua").succeeded().out.starts_with("wrote export/quest ("));
    fs::remove_dir_all(dir.path("download")).unwrap();
    fs::remove_file(dir.path("outer.lua")).unwrap();

    let verified = run_exported(&dir, "export/quest", "--verify run.replay").succeeded();
    assert_eq!((verified.json(), verified.err.as_str()), (expected.clone(), ""));
    assert!(expected["score"] == 300 && expected["counts"]["twin"] == 1);
}

#[test]
fn only_what_the_game_uses_is_packed() {
    let dir = Dir::with(&[
        ("g/game.lua", "-- the script\ngame {}"),
        ("g/game_test.lua", "-- the test"),
        ("g/notes.txt", "the notes"),
        ("g/.git/config", "the repository"),
    ]);
    dir.write("g/unused.png", picture());
    dir.run(&format!("export {} --out out", dir.path("g").display())).succeeded();
    let bundle = bundle_of(&dir, "out/g");
    assert!(has(&bundle, "the script") && bundle.len() < 400, "{}", String::from_utf8_lossy(&bundle));
    assert!(!has(&bundle, dir.path("").to_str().unwrap()));
}

#[test]
fn of_a_library_only_what_can_be_required_is_packed() {
    let game = "local kit = require 'kit'
      game { on_tick = function(w)
        if w.tick == 2 then w.score = require('lib.late').n + kit.part('bolt') + require('levels.' .. w.tick) end
      end }";
    let dir = Dir::with(&[
        ("g/pack.toml", "libraries = ['lib']"),
        ("g/game.lua", game),
        ("g/lib/kit/kit.lua", "return { part = function(name) return require('lib.kit.parts.' .. name) end }"),
        ("g/lib/kit/parts/bolt.lua", "local here = ... return require(here:gsub('parts.bolt', '') .. 'nut')"),
        ("g/lib/kit/nut.lua", "return 20"),
        ("g/lib/kit/examples/deploy.lua", "return 'PRIVATE'"),
        ("g/lib/kit/kit_spec.lua", "require 'lib.kit.examples.deploy' -- PRIVATE"),
        ("g/lib/late.lua", "return { n = 1 }"),
        ("g/lib/levels/2.lua", "return 300"),
    ]);
    assert_eq!(dir.sim("g --ticks 5 --record run.replay")["score"], 321);
    dir.run("export g").succeeded();
    assert!(!has(&bundle_of(&dir, "export/g"), "PRIVATE"));
    assert_eq!(run_exported(&dir, "export/g", "--verify run.replay").succeeded().err, "");
}

#[test]
fn an_export_names_no_folder_of_its_builder_and_carries_its_licences() {
    let dir = Dir::new();
    dir.run("export runner").succeeded();
    let program = fs::read(dir.path("export/runner")).unwrap();
    let own = fs::read(env!("CARGO_BIN_EXE_moonbox")).unwrap();
    let libraries = std::env::var("CARGO_HOME").unwrap();
    for folder in [env!("CARGO_MANIFEST_DIR"), &libraries].into_iter().filter(|folder| folder.len() >= 8) {
        assert!(has(&own, folder) && !has(&program, folder), "{folder}");
    }
    let notices = run_exported(&dir, "export/runner", "--licenses").succeeded().out;
    for words in
        ["PUC-Rio", "Mozilla Public License", "Apache License", "\nfull_moon ", "\nminiquad ", "can be had from"]
    {
        assert!(notices.contains(words), "{words}");
    }
}

#[test]
fn bytes_after_the_bundle_do_no_harm_and_a_file_that_is_cut_short_says_so() {
    let dir = Dir::with(&[("g.lua", "game {}")]);
    dir.sim("g.lua --ticks 5 --record run.replay");
    dir.run("export g.lua").failed(0, &["goes by its name and title"]);
    let shell = |line| Ran::of(Command::new("sh").args(["-c", line]).current_dir(dir.path(""))).succeeded();
    shell("head -c 3000000 /dev/zero >>export/g");
    run_exported(&dir, "export/g", "--verify run.replay").succeeded();
    dir.run("export g.lua").succeeded();
    shell("truncate -s -50 export/g");
    run_exported(&dir, "export/g", "--verify run.replay").failed(1, &["this copy of the game is damaged"]);
}

#[test]
fn the_export_of_another_game_of_the_same_name_is_not_replaced() {
    let dir = Dir::with(&[("alice/game/game.lua", "game {} -- alice"), ("bob/game/game.lua", "game {}")]);
    dir.run("export alice/game").succeeded();
    dir.run("export bob/game").failed(1, &["another game"]);
    assert!(has(&bundle_of(&dir, "export/game"), "alice") && !dir.path("bob/game/pack.toml").exists());
    dir.write("alice/game/game.lua", "game { title = 'New' }");
    dir.run("export alice/game").succeeded();
}

#[test]
fn a_game_that_does_not_load_start_or_draw_is_refused() {
    for (game, words) in [
        ("game {", "g.lua:1"),
        ("game { on_start = function()\n error('at the start') end }", "g.lua:2"),
        ("game { on_draw = function()\n error('in drawing') end }", "g.lua:2"),
        ("game { icon = 'gone.png' }", "there is no file `gone.png`"),
        ("sprite 'logo' { pixels = '#' } game { icon = 'lgoo' }", "did you mean `logo`?"),
        ("game { release = { rewnid = true } }", "did you mean `rewind`?"),
    ] {
        let dir = Dir::with(&[("g.lua", game)]);
        dir.run("export g.lua --out out").failed(1, &[words]);
        assert!(!dir.path("out").exists());
    }
    Dir::new().run("export").failed(2, &["name a game"]);
    Dir::new().run("export runner --for amiga").failed(2, &["expected linux, windows, web or studio"]);
}

#[test]
fn only_an_earlier_export_is_replaced() {
    let dir = Dir::with(&[("g/game.lua", "game {} -- first"), ("file/g", "precious"), ("link/.keep", "")]);
    std::os::unix::fs::symlink("../nowhere", dir.path("link/g")).unwrap();
    for folder in [".", "file", "link"] {
        dir.run(&format!("export g --out {folder}")).failed(1, &["is not an earlier export"]);
    }
    assert_eq!(dir.read("file/g"), "precious");
    dir.run("export g --out file/g").failed(1, &["cannot write file/g/g"]);

    for _ in 0..2 {
        dir.run("export runner --out .").succeeded();
    }
    dir.run("export g").succeeded();
    dir.write("g/game.lua", "game {} -- second");
    dir.run("export g").succeeded();
    assert!(has(&bundle_of(&dir, "export/g"), "second"));
    assert_eq!(dir.path("export").read_dir().unwrap().count(), 1);
}

#[test]
fn any_name_of_a_pack_gives_a_plain_file_in_the_folder() {
    for (name, file) in [("../up", "_up"), ("Höhle 2?", "Höhle 2_"), ("nul.x", "game-nul.x"), ("..", "game")] {
        let dir = Dir::with(&[("g/game.lua", "game {}"), ("g/pack.toml", &format!("name = '{name}'"))]);
        dir.run("export g --out out").succeeded();
        assert!(dir.path("out").join(file).is_file(), "{name}");
    }
}

#[test]
fn a_missing_or_outdated_player_is_named_with_the_command_that_builds_it() {
    let dir = Dir::with(&[("players/windows/moonbox.exe", "moonbox build 0000000000000000")]);
    let run = |arguments| Ran::of(dir.command(arguments).env("MOONBOX_PLAYERS", "players"));
    run("export runner --for Web").failed(1, &["there is no player for web in players", "tools/build-players web"]);
    run("serve runner --port 0").failed(1, &["tools/build-players web"]);
    run("export runner --for windows").failed(1, &["is outdated", "tools/build-players windows"]);
    assert!(!dir.path("export").exists());
}

#[test]
fn mods_beside_the_program_count_only_if_the_game_takes_mods() {
    for (takes_mods, score, status) in [(true, 5, 1), (false, 0, 0)] {
        let dir = Dir::with(&[
            ("g.lua", &format!("game {{ release = {{ mods = {takes_mods} }} }}")),
            ("export/mods/bonus.lua", "patch 'game' { on_start = function(w) w.score = 5 end }"),
        ]);
        dir.sim("g.lua --ticks 10 --record run.replay");
        dir.run("export g.lua").succeeded();
        let ran = run_exported(&dir, "export/g", "--verify run.replay");
        assert_eq!((ran.status, ran.json()["score"].clone()), (Some(status), score.into()));
        assert_eq!(ran.json()["differs_at"].is_null(), !takes_mods);
    }
}

#[test]
fn an_export_has_no_commands_and_says_when_it_is_damaged() {
    let dir = Dir::with(&[("g.lua", "game {}"), ("not.replay", "words")]);
    dir.run("export g.lua").succeeded();
    run_exported(&dir, "export/g", "sim runner").failed(2, &["unexpected argument"]);
    run_exported(&dir, "export/g", "--verify gone.replay").failed(2, &["there is no file"]);
    run_exported(&dir, "export/g", "--verify not.replay").failed(1, &["cannot play not.replay"]);

    // The shell writes it, for the reason that `run_exported` gives.
    let at = dir.path("export/g").metadata().unwrap().len() - 48;
    let damage = format!("printf '\\377' | dd of=export/g bs=1 seek={at} conv=notrunc");
    Ran::of(Command::new("sh").args(["-c", &damage]).current_dir(dir.path(""))).succeeded();
    run_exported(&dir, "export/g", "--verify not.replay").failed(1, &["this copy of the game is damaged"]);
}

#[test]
fn the_build_of_the_players_names_each_missing_tool_and_how_to_get_it() {
    let dir = Dir::with(&[("tools/build-players", &fs::read_to_string(repo("tools/build-players")).unwrap())]);
    fs::create_dir(dir.path("bin")).unwrap();
    std::os::unix::fs::symlink("/usr/bin/dirname", dir.path("bin/dirname")).unwrap();
    let mut command = Command::new("/bin/bash");
    command.arg(dir.path("tools/build-players")).env("PATH", dir.path("bin")).env("WASI_LIB", dir.path("none"));
    let ways = ["rustup component add rust-src", "clang 20", "apt install wasi-libc", "apt install gcc-mingw-w64"];
    Ran::of(&mut command).failed(1, &ways);
}
