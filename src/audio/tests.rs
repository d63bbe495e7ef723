use super::mixer::Mixer;
use crate::content::{Cue, Sound};
use crate::{Game, Packs};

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
    mixer.sound_volume = 1.0;
    mixer.music_volume = 1.0;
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
    mixer.set_music(Some(&sound(fields)), 1.0, 0.0);
    assert!((measure(&second(&mut mixer)).1 - 2.0 / 3.0).abs() < 0.001);
    mixer.set_music(Some(&sound(fields)), 1.0, 0.0);
    mixer.music_volume = 0.25;
    let next = second(&mut mixer);
    assert!(next[..14_000].iter().all(|&sample| sample == 0.0), "it is still in its rest");
    assert!((next.iter().fold(0.0, |peak, &sample| sample.max(peak)) - 0.25).abs() < 0.01);
    mixer.music_paused = true;
    assert_eq!(measure(&second(&mut mixer)).1, 0.0);
}

#[test]
fn music_cross_fades_and_the_same_song_only_changes_its_volume() {
    let song =
        |note: &str| sound(&format!("wave = 'square', notes = '{note}', ticks = 600, fade = false, volume = 0.5"));
    let level =
        |samples: &[f32], at: usize| samples[at..][..200].iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let (tune, rest) = (song("A4"), song("-"));
    let mut mixer = loud();
    mixer.set_music(Some(&tune), 1.0, 0.0);
    let full = level(&second(&mut mixer), 1000);
    for (next, volume, shares) in [(&tune, 0.5, [1.0, 0.75]), (&rest, 1.0, [0.5, 0.25]), (&tune, 1.0, [0.0, 0.5])] {
        mixer.set_music(Some(next), volume, 60.0);
        let samples = second(&mut mixer);
        for (at, share) in [0, Mixer::RATE / 2].into_iter().zip(shares) {
            assert!((level(&samples, at) / full - share).abs() < 0.01, "{volume} at {at}");
        }
    }
}

#[test]
fn voices_sound_together_and_the_volume_of_music_leaves_sounds_alone() {
    let played = |fields: &str| {
        let mut mixer = loud();
        mixer.music_volume = 0.0;
        mixer.play(&sound(fields), Cue::plain(0));
        second(&mut mixer)
    };
    let [low, high] = ["wave = 'sine', pitch = 200, ticks = 30", "wave = 'saw', pitch = 700"];
    let both = played(&format!("voices = {{ {{ {low} }}, {{ {high} }} }}"));
    let sum = played(low).into_iter().zip(played(high)).map(|(low, high)| low + high);
    assert!(both.iter().any(|&sample| sample > 0.5) && both.iter().zip(sum).all(|(a, b)| (a - b).abs() < 1e-6));
}
