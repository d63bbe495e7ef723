//! What cannot be seen through the public API: sound, the overlay and replays. The rest is in `tests/headless/app.rs`.

use super::commands::{Command, help_rows};
use super::frame::Request;
use super::*;
use crate::Packs;
use crate::collision::Vec2;
use crate::device::{Keystroke, Modifiers};

const GAME: &str = "sound 'tune' { wave = 'sine', pitch = 440, ticks = 600, fade = false }
    game { actions = { go = { 'space' } }, on_start = function(world) world:music('tune') end,
      on_tick = function(world) if world:held('go') then world.score = world.score + 1 end end }";

fn config() -> Config {
    let mut config = Config::new(Packs::from_files("g", [("game.lua", GAME)]));
    config.shows_start_screen = false;
    config
}

fn frame(app: &mut App, elapsed: Duration, events: &[InputEvent]) -> FrameOutput {
    let mut output = FrameOutput::default();
    app.frame(FrameInput::new(elapsed, events).on_screen(Vec2::new(1280.0, 720.0)), &mut output);
    output
}

fn tap(app: &mut App, name: &'static str) -> FrameOutput {
    frame(app, Clock::TICK, &[true, false].map(|down| InputEvent::Button { name, pad: 0, down }))
}

fn play(app: &mut App, ticks: u32) {
    for _ in 0..ticks {
        frame(app, Clock::TICK, &[]);
    }
}

fn peak(app: &App) -> f32 {
    let mut samples = [0.0; 2000];
    app.stage.listen(&mut samples);
    samples.into_iter().fold(0.0, f32::max)
}

#[test]
fn music_is_heard_only_while_time_runs_and_at_the_chosen_volume() {
    let mut app = App::new(config(), Host::in_memory());
    play(&mut app, 1);
    let usual = peak(&app);
    assert!(usual > 0.0);
    for key in ["escape", "f8", "m"] {
        tap(&mut app, key);
        assert_eq!(peak(&app), 0.0, "{key}");
        tap(&mut app, key);
        assert!(peak(&app) > 0.0, "{key}");
    }
    tap(&mut app, "minus");
    assert!((peak(&app) / usual - 0.36 / 0.49).abs() < 0.01);
}

#[test]
fn a_notice_goes_away_by_the_time_that_is_passed_in() {
    let mut app = App::new(config(), Host::in_memory());
    tap(&mut app, "m");
    let mut shows_something_after =
        |ms| !frame(&mut app, Duration::from_millis(ms), &[]).layers.unwrap().overlay.quads.is_empty();
    assert!(shows_something_after(1600));
    assert!(!shows_something_after(200));
}

#[test]
fn full_screen_is_asked_of_the_window_in_any_mode() {
    for opener in ["space", "escape", "f10"] {
        let mut app = App::new(config(), Host::in_memory());
        assert_eq!(tap(&mut app, opener).requests, [Request::Title("g".to_owned())]);
        let mode = app.mode();
        assert_eq!(tap(&mut app, "f11").requests, [Request::ToggleFullscreen]);
        assert_eq!(app.mode(), mode);
    }
}

#[test]
fn a_replay_ignores_the_keys_freezes_at_its_end_and_then_lets_the_player_take_over() {
    let score = |app: &App| app.session().game().unwrap().score();
    let mut recorded = App::new(config(), Host::in_memory());
    tap(&mut recorded, "space");
    play(&mut recorded, 9);

    let mut config = config();
    config.input = InputSource::replay_or_live(recorded.session().recording());
    let mut app = App::new(config, Host::in_memory());
    play(&mut app, 3);
    tap(&mut app, "space");
    frame(&mut app, Clock::TICK, &[InputEvent::LostFocus]);
    play(&mut app, 20);
    assert_eq!((app.session().tick(), score(&app)), (10, 1.0));
    assert_eq!(app.stage.config.input.differs_at(), None);

    tap(&mut app, "f8");
    tap(&mut app, "space");
    app.finish().unwrap();
    assert_eq!((app.session().tick(), score(&app), app.high_score()), (12, 2.0, 0.0));
}

#[test]
fn the_manual_lists_every_key_of_the_help_page() {
    let manual = include_str!("../../docs/tools.md").replace("`` ` ``", "grave").replace('`', "").replace("grave", "`");
    let first_cells = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" |").next());
    let listed: Vec<&str> = first_cells.flat_map(|cell| [cell].into_iter().chain(cell.split(", "))).collect();
    for row in help_rows(crate::content::Release::EVERYTHING).iter().filter(|row| !row.left.starts_with("In F")) {
        assert!(listed.contains(&row.left.as_str()), "{}", row.left);
    }
}

#[test]
fn a_lost_focus_ends_a_drag() {
    let mut app = App::new(config(), Host::in_memory());
    frame(&mut app, Clock::TICK, &[InputEvent::Button { name: "mouse_left", pad: 0, down: true }]);
    assert!(app.pointer.held);
    frame(&mut app, Clock::TICK, &[InputEvent::LostFocus]);
    assert!(!app.pointer.held);
}

/// Windows and macOS count a modifier as held in the event of its own press.
#[test]
fn alt_can_be_given_to_an_action() {
    let mut app = App::new(config(), Host::in_memory());
    for key in ["escape", "up", "up", "up", "enter", "enter"] {
        tap(&mut app, key);
    }
    let modifiers = Modifiers { alt: true, ..Modifiers::default() };
    frame(&mut app, Clock::TICK, &[InputEvent::Key(Keystroke { modifiers, ..Keystroke::plain("left_alt") })]);
    assert_eq!(app.stage.records.settings().keys["go"], ["left_alt"]);
}

#[test]
fn a_menu_that_waits_for_a_key_keeps_the_tools_keys_to_itself() {
    assert_eq!(Command::of_key("f5", Mode::Menu, false), Some(Command::Restart));
    assert_eq!(Command::of_key("f5", Mode::Menu, true), None);
    assert_eq!(Command::of_key("m", Mode::Menu, false), None);
}
