//! Particles and lights.

use crate::ticks::{TICKS, changed_scene, ours, race, scene, timed};
use crate::{Report, Run};
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host};
use moonbox::collision::Vec2;
use moonbox::{Clock, Packs};

/// One tick and one frame, once the air is full.
fn playing(packs: Packs) -> Run {
    let mut config = Config::new(packs);
    config.shows_start_screen = false;
    let mut app = App::new(config, Host::in_memory());
    let mut output = FrameOutput::default();
    let input = FrameInput::new(Clock::TICK, &[]).on_screen(Vec2::new(1280.0, 720.0));
    let mut frames = |count| timed(count, || assert!(app.frame(input, &mut output)));
    frames(100);
    let ms = frames(TICKS);
    assert_eq!(app.session().faults(), None);
    Run { ms, count: 0 }
}

pub fn particles(report: &mut Report) {
    let as_bullets = changed_scene("sparks", &[("AS_PARTICLES = true", "AS_PARTICLES = false")]);
    let [particles, bullets] =
        race([&|| playing(Packs::new(scene("sparks"))), &|| playing(Packs::new(as_bullets.path()))]);
    report.compare("50,000 particles, a tick and a frame", particles.ms, "Moonbox, as many bullets", bullets.ms);
}

pub fn lights(report: &mut Report) {
    let [lit, storm] = race([&|| playing(Packs::new(scene("lights"))), &|| ours(&Packs::new(scene("bench_storm")))]);
    report.compare("50 lights with shadows, a tick and a frame", lit.ms, "Moonbox, storm", storm.ms).target(2.0);
}
