//! Packs as they arrive from other people: zipped by any program, unpacked a folder too deep, or with nothing in them.

use crate::common::{Dir, Ran, repo};
use crate::files::zipped;
use crate::for_all;
use moonbox::{Event, Game, Packs, Session, Watch};
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;
use std::io::{Cursor, Write};
use std::time::Duration;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

type Files = Vec<(String, Vec<u8>)>;

const ROCK: &str = "print(require 'lib.word') sprite 'rock' { image = 'art/rock.png' }";

fn image(name: &str) -> Vec<u8> {
    std::fs::read(repo(&format!("assets/runner/{name}.png"))).unwrap()
}

fn texts(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect()
}

/// A mod that needs its own module and image, with `folder` before each path.
fn rock_mod(folder: &str) -> Files {
    let mut files = texts(&[("rock.lua", ROCK), ("lib/word.lua", "return 'rock ran'")]);
    files.push(("art/rock.png".to_owned(), image("cloud")));
    files.into_iter().map(|(path, bytes)| (format!("{folder}{path}"), bytes)).collect()
}

fn zip(files: &[Files]) -> Vec<u8> {
    zipped(&files.iter().flatten().map(|(path, bytes)| (path.as_str(), &bytes[..])).collect::<Vec<_>>())
}

/// Writes the files into the folder `m`, and into `m.zip`.
fn as_folder_and_zip(files: &[Files]) -> Dir {
    let dir = Dir::with(&[("g.lua", "game {}")]);
    for (path, bytes) in files.iter().flatten() {
        dir.write(&format!("m/{path}"), bytes);
    }
    dir.write("m.zip", zip(files));
    dir
}

fn run_zipped_mod(zip: &[u8]) -> Ran {
    let dir = Dir::with(&[("g.lua", "game {}")]);
    dir.write("m.zip", zip);
    dir.run("sim g.lua --mod m.zip --ticks 0")
}

#[track_caller]
fn assert_rock_ran(ran: Ran) {
    let said = ran.succeeded().err;
    assert!(said.contains("rock ran") && !said.contains("warning"), "{said}");
}

#[track_caller]
fn assert_warns(ran: Ran, saying: &[&str]) {
    let ran = ran.failed(0, saying);
    assert!(ran.err.contains("warning"), "{}", ran.err);
}

/// Replaces every run of bytes in a zip by another of the same length, for what no zip writer will write.
fn patched(mut zip: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = zip.windows(old.len()).position(|bytes| bytes == old) {
        zip[at..at + old.len()].copy_from_slice(new);
    }
    zip
}

/// Sets a byte of the last entry in a zip's directory.
fn with_last_entry(mut zip: Vec<u8>, offset: usize, value: u8) -> Vec<u8> {
    let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + offset] = value;
    zip
}

const FLAGS: usize = 8;
const METHOD: usize = 10;
const CHECKSUM: usize = 16;
const HIGHEST_BYTE_OF_SIZE: usize = 27;

#[test]
fn what_systems_and_tools_add_to_a_zip_does_no_harm() {
    let git: Files = (0..10_001).map(|number| (format!("m/.git/objects/{number}"), Vec::new())).collect();
    let additions = [
        texts(&[("cover.png", ""), ("desktop.ini", ""), ("Screenshots/at 12:30.png", "")]),
        texts(&[("__MACOSX/m/._rock.lua", "\0"), (".DS_Store", ""), ("m/Icon\r", "")]),
        texts(&[("m/rock.lua:Zone.Identifier", "[ZoneTransfer]"), ("../notes.txt", ""), ("/", "")]),
        git,
    ];
    for addition in additions {
        assert_rock_ran(run_zipped_mod(&zip(&[rock_mod("m/"), addition])));
    }
    for folder in ["/", "./m/", "m: the mod/", "C:\\mods\\m\\"] {
        assert_rock_ran(run_zipped_mod(&zip(&[rock_mod(folder)])));
    }
    let backslashes = rock_mod("m/").into_iter().map(|(path, bytes)| (path.replace('/', "\\"), bytes)).collect();
    assert_rock_ran(run_zipped_mod(&zip(&[backslashes])));
}

#[test]
fn a_file_that_cannot_be_unpacked_matters_only_if_it_is_used() {
    let flaws = [
        (HIGHEST_BYTE_OF_SIZE, 0x70, "limit of 32 MiB"),
        (METHOD, 93, "Zstandard; zip the pack again"),
        (FLAGS, 1, "needs a password"),
        (CHECKSUM, 1, "the zip is damaged"),
    ];
    for (offset, value, cause) in flaws {
        let unused_last = zip(&[rock_mod(""), texts(&[("drawing.psd", "layers")])]);
        assert_rock_ran(run_zipped_mod(&with_last_entry(unused_last, offset, value)));
        let image_last = zip(&[rock_mod("")]);
        run_zipped_mod(&with_last_entry(image_last, offset, value)).failed(1, &["rock.lua:1", "art/rock.png", cause]);
    }
}

#[test]
fn the_methods_of_windows_and_7_zip_are_read() {
    for method in [CompressionMethod::Stored, CompressionMethod::Bzip2, CompressionMethod::Ppmd] {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in rock_mod("") {
            writer.start_file(path, SimpleFileOptions::default().compression_method(method)).unwrap();
            writer.write_all(&bytes).unwrap();
        }
        assert_rock_ran(run_zipped_mod(&writer.finish().unwrap().into_inner()));
    }
    // Deflate64 differs from Deflate only for long repeats.
    assert_rock_ran(run_zipped_mod(&with_last_entry(zip(&[texts(&[("a.lua", "print 'rock ran'")])]), METHOD, 9)));
}

#[test]
fn names_in_an_old_code_page_lose_no_script() {
    let mut files =
        texts(&[("1111.lua", "print 'menu' sprite 'a' { image = 'bär.png' }"), ("2222.lua", "print 'sky'")]);
    files.push(("b_r.png".to_owned(), image("cloud")));
    let mut bytes = patched(zip(&[files]), b"b_r.png", b"b\x84r.png");
    bytes = patched(bytes, b"1111.lua", b"\xac\xa5\xad\xee.lua");
    bytes = patched(bytes, b"2222.lua", b"\xad\xa5\xa1\xae.lua");
    run_zipped_mod(&bytes).failed(0, &["menu", "sky"]);
    run_zipped_mod(&patched(bytes, b"b\x84r.png", b"b\xa4r.png")).failed(1, &["no file `bär.png`", "UTF-8 names"]);
}

#[test]
fn a_zip_in_a_zip_is_opened() {
    let inner = vec![("rocks.zip".to_owned(), zip(&[rock_mod("")]))];
    let outer = zip(&[inner.clone(), texts(&[("README.txt", ""), ("preview.png", "")])]);
    assert_rock_ran(run_zipped_mod(&outer));

    let dir = as_folder_and_zip(&[texts(&[("game.lua", "game {}")]), vec![("mods/a.zip".to_owned(), outer)]]);
    assert_rock_ran(dir.run("sim m.zip --ticks 0"));

    assert_warns(run_zipped_mod(&zip(&[inner, texts(&[("other.zip", "")])])), &["other.zip, rocks.zip", "take each"]);
    assert_warns(run_zipped_mod(&zip(&[texts(&[("a.zip", "PK")])])), &["`a.zip` is left out", "not a zip file"]);
}

#[test]
fn a_pack_that_lies_deeper_is_found() {
    let preview = texts(&[("preview.png", "")]);
    let mut beside_its_assets = rock_mod("scripts/rocks/");
    beside_its_assets[2].0 = "assets/rocks/art/rock.png".to_owned();
    for files in [rock_mod("rocks/"), rock_mod("rocks-1.2/rocks/"), beside_its_assets] {
        let dir = as_folder_and_zip(&[files, preview.clone()]);
        assert_rock_ran(dir.run("sim g.lua --mod m --ticks 0"));
        assert_rock_ran(dir.run("sim g.lua --mod m.zip --ticks 0"));
    }

    // The game lies deeper too, and the other mod shows that the manifest was read.
    let game = texts(&[
        ("game/game.lua", "game {}"),
        ("game/mods/a/pack.toml", "requires = { rocks = '2' }"),
        ("game/mods/a/a.lua", "require 'rocks:lib.word'"),
        ("game/mods/download/rocks/pack.toml", "version = '2'"),
    ]);
    let dir = as_folder_and_zip(&[game, rock_mod("game/mods/download/rocks/"), preview]);
    assert_rock_ran(dir.run("sim m --ticks 0"));
    assert_rock_ran(dir.run("sim m.zip --ticks 0"));
}

#[test]
fn scripts_in_one_folder_may_still_name_paths_from_the_top() {
    for manifest in [texts(&[]), texts(&[("src/pack.toml", "")])] {
        let mut files = rock_mod("src/");
        files[0].1 = ROCK.replace("lib.word", "src.lib.word").into();
        files[2].0 = "art/rock.png".to_owned();
        let dir = as_folder_and_zip(&[files, manifest]);
        assert_rock_ran(dir.run("sim g.lua --mod m --ticks 0"));
        assert_rock_ran(dir.run("sim g.lua --mod m.zip --ticks 0"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_pass_for_a_deeper_pack() {
    let outside = as_folder_and_zip(&[rock_mod(""), texts(&[("pack.toml", "")])]);
    outside.write("m/rock.lua", "sprite 'rock' { image = 'art/rock.png' }");
    let dir = Dir::with(&[("g.lua", "game {}"), ("m/README", "")]);
    std::os::unix::fs::symlink(outside.path("m"), dir.path("m/inner")).unwrap();
    dir.run("sim g.lua --mod m").failed(1, &["no file `art/rock.png`"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_gets_a_warning_unless_it_is_an_editors_lock() {
    let dir = Dir::with(&[("g/game.lua", "game {}"), ("g/mods/README", "")]);
    std::os::unix::fs::symlink("gone", dir.path("g/.#game.lua")).unwrap();
    assert_eq!(dir.run("sim g --ticks 0").succeeded().err, "");
    for link in ["g/a.lua", "g/mods/m"] {
        std::os::unix::fs::symlink("gone", dir.path(link)).unwrap();
    }
    assert_warns(dir.run("sim g --ticks 0"), &["`a.lua` is left out", "`mods/m` is left out", "leads nowhere"]);
}

#[test]
fn the_libraries_of_a_deeper_pack_are_named_from_its_own_root() {
    let library = texts(&[("m/pack.toml", "libraries = ['lib']"), ("m/lib/demo.lua", "error 'it ran'")]);
    let dir = as_folder_and_zip(&[rock_mod("m/"), library, texts(&[("preview.png", "")])]);
    assert_rock_ran(dir.run("sim g.lua --mod m --ticks 0"));
    assert_rock_ran(dir.run("sim g.lua --mod m.zip --ticks 0"));
}

#[test]
fn a_pack_with_no_scripts_says_so() {
    let dir = as_folder_and_zip(&[texts(&[("rock.lua.txt", ROCK)])]);
    for pack in ["m", "m.zip"] {
        assert_warns(dir.run(&format!("sim g.lua --mod {pack} --ticks 0")), &["`m` has no .lua file", "rock.lua.txt"]);
        dir.run(&format!("sim {pack}")).failed(1, &["`m` has no .lua file"]);
    }
}

#[test]
fn a_folder_of_assets_among_the_mods_needs_no_scripts() {
    let game = texts(&[("game.lua", "game {}"), ("mods/a.lua", "print 'rock ran' sprite 'a' { image = 'art/a.png' }")]);
    let dir = as_folder_and_zip(&[game, vec![("mods/art/a.png".to_owned(), image("cloud"))]]);
    assert_rock_ran(dir.run("sim m --ticks 0"));
    assert_rock_ran(dir.run("sim m.zip --ticks 0"));
}

#[test]
fn what_may_have_been_meant_to_load_is_never_left_out_in_silence() {
    let cases = [
        ("#1 level.lua", "#1 level.lua"),
        ("MY_BASE_stats.lua", "MY_BASE_stats.lua"),
        ("~old/a.lua", "~old"),
        ("other/pack.toml", "other/pack.toml"),
        ("mods/rocks.rar", "only zip archives"),
        ("mods/rocks.lua.txt", "rename it to end in .lua"),
        ("mods/#1/a.lua", "mods/#1"),
    ];
    for (path, words) in cases {
        let dir = as_folder_and_zip(&[texts(&[("game.lua", "game {}"), (path, "not Lua")])]);
        for pack in ["m", "m.zip"] {
            assert_warns(dir.run(&format!("sim {pack} --ticks 0")), &["is left out", words]);
        }
    }
    let quiet = texts(&[(".a.lua", "not Lua"), ("rock_BASE_123.lua", "not Lua"), ("~art/a.png", "")]);
    assert_rock_ran(as_folder_and_zip(&[rock_mod(""), quiet]).run("sim g.lua --mod m --ticks 0"));
}

#[test]
fn links_and_repeated_names_in_a_zip_are_not_left_out_in_silence() {
    let twice = zip(&[texts(&[("a.lua", ""), ("b.lua", ""), ("c/d.lua", ""), ("c\\d.lua", "")])]);
    assert_warns(run_zipped_mod(&patched(twice, b"b.lua", b"a.lua")), &["a file of the zip is left out", "`c/d.lua`"]);

    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.add_symlink("a.lua", "../a.lua", SimpleFileOptions::default()).unwrap();
    assert_warns(run_zipped_mod(&writer.finish().unwrap().into_inner()), &["`a.lua` is left out: it is a link"]);

    let dir = as_folder_and_zip(&[texts(&[("game.lua", "game {}"), ("mods/a.lua", ""), ("mods/a/b.lua", "")])]);
    assert_warns(dir.run("sim m.zip --ticks 0"), &["mods/a is not loaded", "the same name"]);
}

#[test]
fn a_zip_reloads_when_an_image_in_it_changes() {
    let with_image = |name| {
        zip(&[texts(&[("g.lua", "game {} sprite 'a' { image = 'a.png' }")]), vec![("a.png".to_owned(), image(name))]])
    };
    let dir = Dir::new();
    dir.write("g.zip", with_image("cloud"));
    let mut session = Session::open(Packs::new(dir.path("g.zip")), 1);
    session.watch(Watch::EveryFrame);
    for (name, reloads) in [("cloud", 0), ("moon", 1), ("moon", 0)] {
        dir.write("g.zip", with_image(name));
        session.poll(Duration::ZERO);
        let events = session.take_events();
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Reloaded(_))).count(), reloads, "{events:?}");
    }
}

#[test]
fn a_damaged_zip_loads_or_gets_an_error() {
    let mut files = rock_mod("g/");
    files[0].1 = ROCK.replace("print", "game {} assert").into();
    let whole = zip(&[files]);
    for_all(200, vec((any::<Index>(), any::<u8>()), 1..4), |changes| {
        let mut bytes = whole.clone();
        for (place, value) in changes {
            *place.get_mut(&mut bytes) = value;
        }
        if let Err(faults) = Game::load(&Packs::from_zip("g", bytes), 1) {
            assert!(faults.0.iter().all(|fault| fault.file().is_some()), "{faults}");
        }
    });
}

#[cfg(unix)]
#[test]
fn a_replay_from_windows_finds_its_packs() {
    // Here a backslash is part of a name, so the recording holds the paths as Windows writes them.
    let dir = Dir::with(&[("games\\g.lua", "game {}"), ("mods\\m.lua", "print 'rock ran'")]);
    dir.sim("games\\g.lua --mod mods\\m.lua --ticks 5 --record run.replay");
    assert_rock_ran(dir.run("sim --replay run.replay"));
    for name in ["games\\g.lua", "mods\\m.lua"] {
        dir.write(&name.replace('\\', "/"), dir.read(name));
        std::fs::remove_file(dir.path(name)).unwrap();
    }
    assert_rock_ran(dir.run("sim --replay run.replay"));
}
