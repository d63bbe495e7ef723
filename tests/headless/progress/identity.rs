//! Which game stored progress belongs to, and taking over what the last release stored.

use super::{open_packs, saved, tap};
use crate::common::{Dir, repo};
use moonbox::Packs;
use serde_json::json;
use std::fs;

const RELEASED: &str = "tests/data/released/6fb5084";

const COUNTER: &str = "game { saved = { runs = 0 },
  on_start = function(world) print('runs ' .. world.saved.runs) world.saved.runs = world.saved.runs + 1 end }";

/// How often a game has been played before.
#[track_caller]
fn runs(dir: &Dir, game: &str) -> u32 {
    let said = dir.run(&format!("play {game} --no-window --ticks 1")).succeeded().err;
    said.split_once("runs ").unwrap().1.split(['\n', ';']).next().unwrap().parse().unwrap()
}

fn copy_files(from: &str, dir: &Dir, to: &str) {
    for entry in fs::read_dir(repo(&format!("{RELEASED}/{from}"))).unwrap().map(Result::unwrap) {
        dir.write(&format!("{to}/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
}

#[test]
fn two_new_games_of_one_name_are_apart_and_each_may_move() {
    let dir = Dir::new();
    dir.run("new game alice/game").succeeded();
    dir.run("new game bob/game --from cavern").succeeded();
    fs::remove_dir_all(dir.path("bob/game/things")).unwrap();
    fs::rename(dir.path("bob/game/pack.toml"), dir.path("bob/pack.toml")).unwrap();
    fs::remove_dir_all(dir.path("bob/game")).unwrap();
    dir.write("bob/game/pack.toml", dir.read("bob/pack.toml"));
    for author in ["alice", "bob"] {
        dir.write(&format!("{author}/game/game.lua"), COUNTER);
    }
    assert_eq!([runs(&dir, "alice/game"), runs(&dir, "alice/game"), runs(&dir, "bob/game")], [0, 1, 0]);
    fs::rename(dir.path("alice/game"), dir.path("quest")).unwrap();
    assert_eq!(runs(&dir, "quest"), 2);
}

#[test]
fn without_an_id_a_game_is_known_by_its_written_name_or_else_by_its_path() {
    for (manifest, expected) in [("api = 1", 0), ("name = 'quest'", 1)] {
        let dir = Dir::new();
        for author in ["alice", "bob"] {
            dir.write(&format!("{author}/game/game.lua"), COUNTER);
            dir.write(&format!("{author}/game/pack.toml"), manifest);
        }
        assert_eq!([runs(&dir, "alice/game"), runs(&dir, "bob/game")], [0, expected]);
    }
    Dir::with(&[("g/g.lua", COUNTER), ("g/pack.toml", "id = ' '")]).run("sim g").failed(1, &["pack.toml:1", "empty"]);
}

#[cfg(target_os = "linux")]
#[test]
fn export_adds_an_id_and_the_authors_progress_then_follows_the_game() {
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for manifest in [None, Some(utf_16("\u{feff}# Mine\r\n[requires]\r\n"))] {
        let dir = Dir::with(&[("g/game.lua", COUNTER)]);
        if let Some(bytes) = &manifest {
            dir.write("g/pack.toml", bytes);
        }
        runs(&dir, "g");
        dir.run("export g").failed(0, &["added an id to g/pack.toml"]);
        let written = fs::read(dir.path("g/pack.toml")).unwrap();
        assert!(
            manifest.is_none_or(|old| written.ends_with(&old[2..]) && written.starts_with(&utf_16("\u{feff}id = ")))
        );
        assert!(!dir.run("export g").succeeded().err.contains("id"));
        fs::rename(dir.path("g"), dir.path("moved")).unwrap();
        assert_eq!(runs(&dir, "moved"), 1);
    }
}

#[test]
fn what_the_last_release_stored_is_taken_over() {
    for id in ["", "id = 'mine'\n"] {
        let dir = Dir::new();
        copy_files("stored/moonbox", &dir, ".data");
        copy_files("extra/diary", &dir, "diary");
        dir.write("diary/pack.toml", format!("{id}{}", dir.read("diary/pack.toml")));
        let diary = Packs::new(dir.path("diary"));
        let with_margin = diary.clone().with_mod(repo(&format!("{RELEASED}/extra/margin.lua")));
        for (packs, runs) in [(diary, 2), (with_margin, 1)] {
            let app = open_packs(&dir, packs);
            let bag = json!({ "notes": ["é", 2, 0.5, true], "rope": 1 });
            assert_eq!(saved(&app), json!({ "runs": runs, "untouched": 7, "bag": bag, "times": { "[3]": 41.0 } }));
            assert_eq!(app.high_score(), 100.0 * f64::from(runs));
        }
        let files = dir.path(".data").read_dir().unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()));
        let settings = files.flatten().find(|text| text.starts_with("version = 3")).unwrap();
        for line in ["volume = 50", "muted = true", "write = [\"k\"]", "margin = 100.0"] {
            assert!(settings.contains(line), "{settings}");
        }
    }
}

#[test]
fn a_new_game_takes_over_nothing_of_an_older_one_of_its_name() {
    let dir = Dir::new();
    copy_files("stored/moonbox", &dir, ".data");
    dir.run("new game diary").succeeded();
    dir.write("diary/game.lua", COUNTER);
    assert_eq!(runs(&dir, "diary"), 0);
}

#[test]
fn cavern_continues_from_what_the_last_release_stored() {
    let dir = Dir::new();
    copy_files("stored/moonbox", &dir, ".data");
    let mut app = open_packs(&dir, Packs::new("cavern"));
    tap(&mut app, &["enter"]);
    assert_eq!((crate::report(app.session())["scene"].take(), app.high_score()), (json!("mine"), 100.0));
}
