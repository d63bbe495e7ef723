//! What users are told about their sound files. The samples are tested beside the decoder.

use crate::common::{Dir, repo};
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::{Index, select};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repo(&format!("tests/data/sounds/{name}"))).unwrap()
}

fn game_with(name: &str, bytes: &[u8]) -> Dir {
    let dir = Dir::with(&[("g/game.lua", &format!("game {{}}\nsound 's' {{ file = '{name}' }}"))]);
    dir.write(&format!("g/{name}"), bytes);
    dir
}

#[test]
fn a_file_plays_whatever_it_is_called() {
    for (name, real) in [("a.mp3", "tone.mp3"), ("a.FLAC", "tone.flac"), ("a.wav", "tone.ogg"), ("a", "a_law.wav")] {
        assert_eq!(game_with(name, &fixture(real)).run("sim g --ticks 1").succeeded().err, "");
    }
}

#[test]
fn another_format_is_named_with_what_to_do() {
    let mut gsm = fixture("a_law.wav");
    gsm[20] = 0x31;
    let cases = [
        ("a.ogg", fixture("opus.ogg"), "Opus"),
        ("a.mp3", fixture("tone.m4a"), "M4A"),
        ("a.aac", b"\xff\xf1\x50\x80\x01\x7f\xfc".repeat(9), "AAC"),
        ("a.mid", b"MThd\0\0\0\x06\0\0\0\x01\0\x60".to_vec(), "MIDI"),
        ("a.xm", b"Extended Module: a song".to_vec(), "XM"),
        ("a.mod", [&[0; 1080][..], b"M.K."].concat(), "MOD"),
        ("a.wav", gsm, "GSM"),
        ("a.wav", b"some words".to_vec(), "not a WAV, Ogg, MP3 or FLAC file"),
    ];
    for (name, bytes, format) in cases {
        game_with(name, &bytes).run("sim g").failed(1, &["game.lua:2", name, format, "export it as Ogg Vorbis"]);
    }
}

#[test]
fn a_damaged_file_gets_a_warning_if_part_of_it_plays_and_else_an_error() {
    let ran = game_with("a.wav", &fixture("a_law.wav")[..1000]).run("sim g --ticks 1").succeeded();
    assert!(ran.err.contains("warning: `a.wav` is damaged or cut short") && ran.err.contains("game.lua:2"));
    game_with("a.wav", b"").run("sim g").failed(1, &["game.lua:2", "the file is empty"]);
    for name in ["a_law.wav", "tone.ogg", "tone.flac"] {
        game_with(name, &fixture(name)[..36]).run("sim g").failed(1, &["game.lua:2", name, "it is damaged"]);
    }
}

#[test]
fn no_damage_makes_the_decoder_panic() {
    let names = ["tone.mp3", "tone.flac", "flac.ogg", "cover.ogg", "ms_adpcm.wav", "ima_adpcm.wav", "mu_law.wav"];
    // Headers are where damage matters most.
    let changes = vec((any::<Index>(), select(&[64, 400, usize::MAX][..]), any::<u8>()), 0..6);
    for_all(300, (select(names.to_vec()), changes, any::<Option<Index>>()), |(name, changes, cut)| {
        let mut bytes = fixture(name);
        for (place, reach, value) in changes {
            let at = place.index(bytes.len().min(reach));
            bytes[at] = value;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }
        let files = [("g.lua", &b"game {} sound 's' { file = 'a' }"[..]), ("a", &bytes)];
        if let Err(faults) = Game::load(&Packs::from_files("g", files), 1) {
            let message = faults.to_string();
            assert!(message.contains("cannot play `a`") && !message.contains("gave up"), "{message}");
        }
    });
}
