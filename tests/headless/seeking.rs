//! Going back in a game whose ticks take long, and saving pictures of it.

use crate::common::Dir;
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent, Mode};
use moonbox::{Clock, Game, Packs};
use std::cell::Cell;
use std::time::Duration;

const GAME: &str = "game { size = { 8, 8 }, on_tick = function(world) world.score = world.score + math.random(9) end }";

thread_local! {
    static READINGS: Cell<u32> = const { Cell::new(0) };
}

/// A journey reads it after each tick, so each seems to take 11 ms, and a frame has time for three.
fn slow_stopwatch() -> Duration {
    READINGS.set(READINGS.get() + 1);
    Duration::from_millis(11) * READINGS.get()
}

fn packs() -> Packs {
    Packs::from_files("g", [("game.lua", GAME)])
}

fn frame(app: &mut App, keys: &[(&'static str, bool)]) {
    let events: Vec<_> = keys.iter().map(|&(name, down)| InputEvent::Button { name, pad: 0, down }).collect();
    app.frame(FrameInput::new(Clock::TICK, &events), &mut FrameOutput::default());
}

fn at_tick(tick: u32, mut host: Host) -> App {
    let mut config = Config::new(packs());
    config.shows_start_screen = false;
    host.stopwatch = slow_stopwatch;
    let mut app = App::new(config, host);
    for _ in 0..tick {
        frame(&mut app, &[]);
    }
    app
}

#[track_caller]
fn assert_is_the_true_world(app: &App) {
    let mut game = Game::load(&packs(), 1).unwrap();
    while game.tick() < app.session().tick() {
        game.step(0).unwrap();
    }
    assert_eq!(app.session().game().unwrap().hash(), game.hash());
}

#[test]
fn a_late_frame_catches_up_only_while_that_is_quick() {
    let catch_up = |app: &mut App| {
        let mut output = FrameOutput::default();
        app.frame(FrameInput::new(Clock::TICK * 5, &[]), &mut output);
        assert_is_the_true_world(app);
        app.session().tick()
    };
    let mut config = Config::new(packs());
    config.shows_start_screen = false;
    assert_eq!(catch_up(&mut App::new(config, Host::in_memory())), 5);
    assert_eq!(catch_up(&mut at_tick(0, Host::in_memory())), 1);
}

#[test]
fn a_rewind_keeps_its_speed_with_little_work_in_each_frame() {
    let mut app = at_tick(600, Host::in_memory());
    frame(&mut app, &[("backspace", true)]);
    for _ in 0..200 {
        let (before, readings) = (app.session().tick(), READINGS.get());
        frame(&mut app, &[]);
        assert!(app.session().tick() <= before && READINGS.get() - readings < 12);
        assert_is_the_true_world(&app);
    }
    assert!((196..=230).contains(&app.session().tick()), "{}", app.session().tick());
}

#[test]
fn a_jump_takes_its_time_and_can_be_given_up() {
    let step_back = [("comma", true), ("comma", false)];
    let mut app = at_tick(89, Host::in_memory());
    frame(&mut app, &step_back);
    frame(&mut app, &[]);
    assert_eq!(app.session().tick(), 89);
    for _ in 0..10 {
        frame(&mut app, &[]);
    }
    assert_eq!(app.session().tick(), 88);
    assert_is_the_true_world(&app);

    let mut app = at_tick(89, Host::in_memory());
    frame(&mut app, &step_back);
    frame(&mut app, &[("escape", true), ("escape", false)]);
    for _ in 0..10 {
        frame(&mut app, &[]);
    }
    assert_eq!((app.session().tick(), app.mode()), (89, Mode::Playing));
    frame(&mut app, &[("f8", true)]);
    frame(&mut app, &[]);
    assert_eq!(app.session().tick(), 91);
    assert_is_the_true_world(&app);
}

#[test]
fn a_clip_is_played_in_a_game_of_its_own() {
    let dir = Dir::new();
    let mut app = at_tick(100, Host::in_memory().saving_pictures_in(dir.path("")));
    frame(&mut app, &[("f9", true), ("f12", true)]);
    assert_eq!(app.session().tick(), 101);
    assert_is_the_true_world(&app);
    app.finish().unwrap();

    let mut clip = gif::Decoder::new(std::fs::File::open(dir.path("moonbox-1.gif")).unwrap()).unwrap();
    let frames = std::iter::from_fn(|| clip.read_next_frame().unwrap().map(drop)).count();
    assert_eq!(frames, 34);
    assert!(dir.path("moonbox-1.png").exists());
}
