use super::{Controls, InputEvent, Mixer, Saved, Storage, Store};
use crate::content::{Cue, Sound};
use crate::pack::Sources;
use crate::{Game, Packs};
use std::path::Path;

fn sound(fields: &str) -> Sound {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("game.lua"), format!("game {{}} sound 's' {{ {fields} }}")).unwrap();
    std::fs::copy("tests/data/tone_440hz_half_second.ogg", dir.path().join("tone.ogg")).unwrap();
    std::fs::copy("tests/data/sounds/tone_500hz_8_bits.wav", dir.path().join("tone.wav")).unwrap();
    Game::load(&Packs::new(dir.path()), 1).unwrap().content.sounds[0].clone()
}

/// The left side of the next second.
fn second(mixer: &mut Mixer) -> Vec<f32> {
    let mut out = vec![0.0; 2 * Mixer::RATE];
    mixer.render(&mut out);
    out.into_iter().step_by(2).collect()
}

fn loud() -> Mixer {
    let mut mixer = Mixer::default();
    mixer.volume = 1.0;
    mixer
}

/// Hertz and seconds, up to the last sample that is not silent.
fn measure(samples: &[f32]) -> (f64, f64) {
    let seconds =
        samples.iter().rposition(|&sample| sample != 0.0).map_or(0, |last| last + 1) as f64 / Mixer::RATE as f64;
    (samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count() as f64 / seconds, seconds)
}

#[test]
fn a_sound_has_its_declared_pitch_and_length() {
    let cases = [
        ("wave = 'sine', pitch = 440, ticks = 30", 440.0, 0.5),
        ("wave = 'square', pitch = 'A5', ticks = 15", 880.0, 0.25),
        ("wave = 'triangle', notes = 'C4 C4 C4', ticks = 12, fade = false", 261.6, 0.6),
        ("wave = 'saw', pitch = 200, to = 1000, ticks = 45", 600.0, 0.75),
        ("file = 'tone.ogg'", 440.0, 0.5),
        ("file = 'TONE.wav'", 500.0, 0.25),
    ];
    for (fields, hertz, seconds) in cases {
        let mut mixer = loud();
        mixer.play(&sound(fields), Cue::plain(0));
        let heard = measure(&second(&mut mixer));
        assert!((heard.0 / hertz - 1.0).abs() < 0.015 && (heard.1 - seconds).abs() < 0.001, "{fields}: {heard:?}");
    }
}

#[test]
fn a_script_chooses_the_pitch_volume_and_side_of_a_sound() {
    let dir = tempfile::tempdir().unwrap();
    let script = "sound 's' { wave = 'sine', pitch = 440, ticks = 30, fade = false, volume = 1 }
        game { on_tick = function(world) world:play('s', { pitch = 2, volume = 0.5, pan = -0.75 }) end }";
    std::fs::write(dir.path().join("game.lua"), script).unwrap();
    let mut game = Game::load(&Packs::new(dir.path()), 1).unwrap();
    game.step(0).unwrap();
    let mut mixer = loud();
    mixer.play(&game.content.sounds[0], game.take_sounds()[0]);
    let mut out = vec![0.0; 2 * Mixer::RATE];
    mixer.render(&mut out);
    let [left, right] = [0, 1].map(|side| out[side..].iter().step_by(2).copied().collect::<Vec<f32>>());
    let (hertz, seconds) = measure(&left);
    assert!((hertz - 880.0).abs() < 10.0 && (seconds - 0.25).abs() < 0.001, "{hertz} Hz for {seconds} s");
    let [left, right] = [left, right].map(|side| side.into_iter().fold(0.0, f32::max));
    assert!((left - 0.5).abs() < 0.01 && (right - 0.125).abs() < 0.01, "{left} and {right}");
}

#[test]
fn music_loops_keeps_its_place_across_a_reload_and_obeys_the_volume() {
    let mut mixer = loud();
    let fields = "wave = 'sine', notes = 'A4 -', ticks = 40, fade = false, volume = 1";
    mixer.set_music(Some(&sound(fields)));
    assert!((measure(&second(&mut mixer)).1 - 2.0 / 3.0).abs() < 0.001);
    mixer.set_music(Some(&sound(fields)));
    mixer.volume = 0.25;
    let next = second(&mut mixer);
    assert!(next[..14_000].iter().all(|&sample| sample == 0.0), "it is still in its rest");
    assert!((next.iter().fold(0.0, |peak, &sample| sample.max(peak)) - 0.25).abs() < 0.01);
    mixer.music_paused = true;
    assert_eq!(measure(&second(&mut mixer)).1, 0.0);
}

#[test]
fn the_pointer_is_an_action_and_a_player_can_choose_other_keys() {
    let game = Game::load(&Packs::new("runner"), 1).unwrap();
    let mut controls = Controls::default();
    let mut saved = Saved::default();
    let mut tap = |saved: &Saved, name| {
        controls.bind(&game, saved);
        for down in [true, false] {
            controls.feed(InputEvent::Button { name, pad: 0, down });
        }
        [controls.take_input().buttons, controls.take_input().buttons]
    };
    let jump = [game.action("jump", 1).unwrap(), 0];
    assert_eq!([tap(&saved, "mouse_left"), tap(&saved, "touch"), tap(&saved, "j")], [jump, jump, [0, 0]]);
    saved.keys.insert("jump".to_owned(), vec!["J".to_owned()]);
    assert_eq!([tap(&saved, "j"), tap(&saved, "space")], [jump, [0, 0]]);
}

fn store(folder: &Path, packs: Packs) -> Store {
    Store::open(&Storage::in_folder(folder), &Sources::read(&packs).unwrap())
}

fn only_file(folder: &Path, extension: &str) -> std::path::PathBuf {
    let mut files = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|found| found == extension));
    files.next().filter(|_| files.next().is_none()).unwrap()
}

#[test]
fn scores_are_kept_per_set_of_mods_and_running_copies_lose_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let runner = || Packs::new("runner");
    std::thread::scope(|scope| {
        for copy in 0..4 {
            let mut store = store(dir.path(), runner().with_mod("trap").with_mod("boulder"));
            scope.spawn(move || {
                for round in 0..10 {
                    store.update(|saved| saved.high_score = saved.high_score.max(f64::from(4 * round + copy + 1)));
                    store.update(|saved| _ = saved.keys.insert(format!("action{copy}-{round}"), Vec::new()));
                }
                // On a busy machine, a copy may have run out of patience with the lock.
                for _ in 0..60_000 {
                    if store.has_unsaved_changes() {
                        std::thread::sleep(std::time::Duration::from_millis(1));
                        store.retry();
                    }
                }
            });
        }
    });
    let saved = store(dir.path(), runner().with_mod("boulder").with_mod("trap")).saved;
    assert_eq!((saved.high_score, saved.keys.len()), (40.0, 40));
    assert_eq!(store(dir.path(), runner()).saved.high_score, 0.0);
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    for damage in [&b"high_score = 12\nversi"[..], b"", b"\xff\x00\x01", b"version = 1\n[keys]\njump = ['spcae']"] {
        let dir = tempfile::tempdir().unwrap();
        store(dir.path(), Packs::new("runner")).update(|saved| saved.high_score = 5.0);
        std::fs::write(only_file(dir.path(), "toml"), damage).unwrap();
        let mut opened = store(dir.path(), Packs::new("runner"));
        opened.update(|saved| saved.high_score = 7.0);
        assert!(opened.troubles.len() == 1 && opened.troubles[0].to_string().contains("set aside"));
        assert_eq!(std::fs::read(only_file(dir.path(), "damaged-1")).unwrap(), damage);
        assert_eq!(store(dir.path(), Packs::new("runner")).saved.high_score, 7.0);

        std::fs::write(only_file(dir.path(), "toml"), "version = 3\nmedals = 3").unwrap();
        opened.update(|saved| saved.high_score = 9.0);
        assert!(opened.troubles[1].message().contains("newer"));
        assert_eq!(std::fs::read_to_string(only_file(dir.path(), "toml")).unwrap(), "version = 3\nmedals = 3");
    }
}

#[test]
fn settings_of_format_1_open_whole() {
    let dir = tempfile::tempdir().unwrap();
    let stored = only_file(Path::new("tests/data/format-1"), "toml");
    std::fs::copy(&stored, dir.path().join(stored.file_name().unwrap())).unwrap();
    let saved = store(dir.path(), Packs::new("runner")).saved;
    assert_eq!(
        (saved.high_score, saved.volume, saved.muted, &saved.keys["jump"][..]),
        (1234.0, 40, true, &["j".to_owned()][..])
    );
}

#[test]
fn what_could_not_be_written_is_merged_later_with_what_another_copy_wrote() {
    let dir = tempfile::tempdir().unwrap();
    let lock = dir.path().join("lock");
    let mut ours = store(dir.path(), Packs::new("runner"));
    std::fs::create_dir(&lock).unwrap();
    ours.update(|saved| saved.high_score = 5.0);
    ours.update(|saved| saved.volume = 20);
    ours.update(|saved| _ = saved.keys.insert("jump".to_owned(), vec!["j".to_owned()]));
    ours.retry();
    assert_eq!(ours.troubles.len(), 1, "{:?}", ours.troubles);

    std::fs::remove_dir(&lock).unwrap();
    store(dir.path(), Packs::new("runner")).update(|saved| {
        saved.high_score = 9.0;
        saved.muted = true;
        saved.keys.insert("duck".to_owned(), vec!["k".to_owned()]);
    });
    ours.retry();
    let saved = store(dir.path(), Packs::new("runner")).saved;
    assert_eq!((saved.high_score, saved.volume, saved.muted, saved.keys.len()), (9.0, 20, true, 2));
    assert_eq!(ours.saved, saved);
}
