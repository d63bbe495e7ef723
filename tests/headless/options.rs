//! Options, key names and quitting from a game's own menu.

use crate::player::{Player, from_text, key};
use moonbox::Clock;
use moonbox::app::{FrameInput, Mode};

const GAME: &str = "game { first = 'options', actions = { use = 'e' }, labels = { use = 'Swing the sword' } }
scene 'options' { menu = {
  { 'Level', left = function(w) w.score = w.score - 1 end, right = function(w) w.score = w.score + 10 end },
  { 'Sound', function(w) w:open_menu('sound') end },
  { 'Keys', function(w) w:open_menu('keys') end },
  { 'Quit', function(w) w:quit() end },
} }";

fn after(keys: &[&'static str]) -> Player {
    let mut player = Player::at_start_screen(from_text(GAME));
    player.wait(1);
    for name in keys {
        player.hold(name, 1);
        player.wait(1);
    }
    player
}

#[test]
fn left_and_right_work_the_item_under_the_cursor() {
    assert_eq!(after(&["right", "right", "left", "enter", "down", "left"]).game().score(), 29.0);
}

#[test]
fn a_page_of_our_menu_opens_closes_straight_into_the_game_and_is_not_opened_by_a_rewind() {
    let mut player = after(&["down", "enter"]);
    assert_eq!(player.app.mode(), Mode::Menu);
    player.move_to("Music");
    player.tap("left");
    player.sees("90%");
    player.tap("escape");
    player.wait(10);
    player.hold("backspace", 2);
    player.wait(10);
    assert_eq!(player.app.mode(), Mode::Playing);
}

#[test]
fn the_keys_are_listed_by_their_labels() {
    after(&["down", "down", "enter"]).sees("Swing the sword");
}

#[test]
fn the_game_can_quit() {
    let mut player = after(&["up"]);
    let events = [key("enter", true)];
    let frames =
        [&events[..], &[]].map(|events| player.app.frame(FrameInput::new(Clock::TICK, events), &mut player.output));
    assert!(frames.contains(&false));
}
