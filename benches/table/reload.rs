//! From a save to the end of the first tick under the new code, in a game that runs at 60 frames a second.

use crate::{percentile, row};
use moonbox::Packs;
use moonbox::internal::{Clock, Session};
use std::process::Command;
use std::time::Instant;

const SAVES: u32 = 40;

pub fn run() {
    for game in ["runner", "shooter", "breakout", "storm"] {
        let dir = tempfile::tempdir().unwrap();
        assert!(
            Command::new(env!("CARGO_BIN_EXE_moonbox"))
                .args(["new", "game", "--from", game])
                .arg(dir.path())
                .output()
                .unwrap()
                .status
                .success()
        );
        let safe = "for _, layer in ipairs { 'obstacle', 'enemy', 'bullet' } do \
            collide('player', layer, { before = function() return false end }) end";
        let lives = match game {
            "breakout" => "patch 'game' { state = { lives = 99 } }",
            "shooter" => "patch 'ship' { state = { lives = 99 } }",
            _ => safe,
        };
        std::fs::write(dir.path().join("safe.lua"), lives).unwrap();
        let (file, mut session) = (dir.path().join("game.lua"), Session::open(Packs::new(dir.path()), 1));
        // A minute in, when the storm is at its thickest.
        (0..3600).for_each(|_| assert!(session.step(0)));
        session.watch(false);
        let text = std::fs::read_to_string(&file).unwrap();
        let save = |number: u32| {
            std::thread::sleep(3 * Clock::TICK);
            std::fs::write(&file, format!("-- {number}\n{text}")).unwrap();
            let (saved, version) = (Instant::now(), session.version());
            // Saves fall anywhere between two frames.
            let mut frame = saved + Clock::TICK * number / SAVES;
            while session.version() == version {
                std::thread::sleep(frame.saturating_duration_since(Instant::now()));
                frame += Clock::TICK;
                session.poll();
                assert!(session.step(0));
            }
            saved.elapsed().as_secs_f64() * 1000.0
        };
        let times: Vec<f64> = (0..SAVES).map(save).collect();
        let [median, worst] = [0.5, 1.0].map(|share| percentile(&times, share));
        row(
            &format!("save to effect, {game}"),
            format!("{median:.0} ms, at worst {worst:.0}"),
            String::new(),
            "50 and 150 ms",
            Some(median < 50.0 && worst < 150.0),
        );
    }
}
