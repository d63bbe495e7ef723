//! From a save to the end of the first tick under the new code, in a game that runs at 60 frames a second.

use crate::{Report, percentile};
use moonbox::{Clock, Packs, Session, Watch};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const SAVES: u32 = 40;
/// A minute in, when the storm is at its thickest.
const TICKS_BEFORE: u32 = 3600;

/// Copies a bundled game into `folder`, with a patch that lets the player last.
fn copy_out(game: &str, folder: &Path) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moonbox"));
    command.args(["new", "game", "--from", game]).arg(folder);
    assert!(command.output().unwrap().status.success());
    let patch = match game {
        "breakout" => "patch 'game' { state = { lives = 99 } }",
        "shooter" => "patch 'ship' { state = { lives = 99 } }",
        _ => {
            "for _, layer in ipairs { 'obstacle', 'enemy', 'bullet' } do \
             collide('player', layer, { before = function() return false end }) end"
        }
    };
    std::fs::write(folder.join("safe.lua"), patch).unwrap();
}

/// In milliseconds.
fn time_save(session: &mut Session, file: &Path, text: &str, number: u32) -> f64 {
    std::thread::sleep(3 * Clock::TICK);
    std::fs::write(file, format!("-- {number}\n{text}")).unwrap();
    let saved = Instant::now();
    let version = session.version();
    // Saves fall anywhere between two frames.
    let mut next_frame = saved + Clock::TICK * number / SAVES;
    while session.version() == version {
        std::thread::sleep(next_frame.saturating_duration_since(Instant::now()));
        next_frame += Clock::TICK;
        session.poll(Clock::TICK);
        assert!(session.step(0));
    }
    saved.elapsed().as_secs_f64() * 1000.0
}

pub fn run(report: &mut Report) {
    for game in ["runner", "shooter", "breakout", "storm"] {
        let dir = tempfile::tempdir().unwrap();
        copy_out(game, dir.path());
        let mut session = Session::open(Packs::new(dir.path()), 1);
        for _ in 0..TICKS_BEFORE {
            assert!(session.step(0));
        }
        session.watch(Watch::Native);
        let file = dir.path().join("game.lua");
        let text = std::fs::read_to_string(&file).unwrap();
        let times: Vec<f64> = (0..SAVES).map(|number| time_save(&mut session, &file, &text, number)).collect();
        let median = percentile(&times, 0.5);
        let worst = percentile(&times, 1.0);
        report.figure(&format!("From a save to its effect, {game}"), format!("{median:.0} ms, at worst {worst:.0}"));
    }
}

/// Writes a picture of noise, which differs for each `seed`.
fn write_image(file: &Path, seed: u32) {
    const SIDE: u32 = 48;
    let mut encoder = png::Encoder::new(std::fs::File::create(file).unwrap(), SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgba);
    let bytes: Vec<u8> =
        (0..4 * SIDE * SIDE).map(|index| ((index ^ seed).wrapping_mul(2_654_435_761) >> 27) as u8).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
}

pub fn many_images(report: &mut Report) {
    let dir = tempfile::tempdir().unwrap();
    for number in 1..=1000 {
        write_image(&dir.path().join(format!("{number}.png")), number);
    }
    let text = "game {} for i = 1, 1000 do sprite('s' .. i) { image = i .. '.png' } end";
    let file = dir.path().join("game.lua");
    std::fs::write(&file, text).unwrap();
    let mut session = Session::open(Packs::new(dir.path()), 1);
    assert!(session.step(0));
    session.watch(Watch::Native);
    let times: Vec<f64> = (0..SAVES).map(|number| time_save(&mut session, &file, text, number)).collect();
    report.milliseconds("From a save to its effect, with 1,000 images", percentile(&times, 0.5), 50.0);
}
