//! No press is lost and nothing sticks, when the focus goes or the pointer leaves the window.

use crate::common::screen::{ACCENT, Point};
use crate::desk::Desk;

const INSIDE: Point = Point { x: 300, y: 300 };
const OUTSIDE: Point = Point { x: 1350, y: 300 };

fn leave(desk: &Desk) {
    desk.act(&desk.focus_elsewhere());
    desk.find_text("paused: any key goes on", ACCENT);
}

#[test]
fn a_key_that_came_up_in_another_window_works_at_its_next_press() {
    let desk = Desk::keys();
    desk.point_at(OUTSIDE, "keydown space");
    desk.until_holding("space");
    leave(&desk);
    desk.act("keyup space windowfocus --sync WINDOW key q");
    desk.until_holding("nothing");
    desk.act("key --delay 0 space");
    desk.until_holding("nothing");
    assert_eq!(desk.presses(), ["space", "space"]);
}

#[test]
fn a_key_that_is_down_when_the_focus_returns_is_held_but_works_no_tool() {
    let desk = Desk::keys();
    desk.point_at(OUTSIDE, "");
    leave(&desk);
    // Ctrl does not repeat, so nothing but the return of the focus can tell of it. F8 would freeze the game.
    desk.act("keydown F8 keydown Control_L windowfocus --sync WINDOW");
    desk.act("keyup F8 key q");
    desk.until_holding("left_ctrl");
    desk.act("keyup Control_L");
    desk.until_holding("nothing");
}

#[test]
fn a_key_does_not_stick_if_the_focus_is_back_before_the_next_frame() {
    let desk = Desk::keys();
    desk.point_at(OUTSIDE, "keydown w keydown d");
    desk.until_holding("w+d");
    desk.signal("STOP");
    desk.send(&format!("{} keyup w windowfocus --sync WINDOW", desk.focus_elsewhere()));
    desk.signal("CONT");
    desk.until_holding("d");
    assert_eq!(desk.presses(), ["w", "d"]);
}

#[test]
fn a_mouse_button_is_held_until_it_comes_up_wherever_the_pointer_is() {
    let desk = Desk::keys();
    desk.point_at(INSIDE, "mousedown 1 mousedown 3");
    for place in [OUTSIDE, INSIDE, OUTSIDE] {
        desk.point_at(place, "");
        desk.until_holding("mouse_left+mouse_right");
    }
    desk.act("mouseup 1");
    desk.until_holding("mouse_right");
    desk.act("mouseup 3");
    desk.until_holding("nothing");

    // A press that began elsewhere is not the game's.
    desk.act("mousedown 3");
    desk.point_at(INSIDE, "");
    desk.act("mouseup 3 click 1");
    desk.until_holding("nothing");
    assert_eq!(desk.presses(), ["mouse_left", "mouse_right", "mouse_left"]);
}

#[test]
fn a_drag_of_the_scrub_bar_goes_on_outside_the_window_and_ends_there() {
    let desk = Desk::keys();
    desk.until("there was a past", |seen| seen.tick > 60);
    desk.act("key F8 F2");
    let end = desk.stands_still().tick;
    let middle = desk.time_bar().center();

    desk.point_at(middle, "mousedown 1");
    desk.until("the bar was taken", |seen| seen.tick < end);
    desk.point_at(OUTSIDE, "");
    desk.until("the bar was dragged to its end", |seen| seen.tick == end);
    desk.act("mouseup 1");
    desk.point_at(middle, "");
    assert_eq!(desk.stands_still().tick, end);
}
