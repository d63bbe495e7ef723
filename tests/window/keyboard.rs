//! Layouts and modifiers. xdotool takes a number of two digits for a key's code, which is its place on the keyboard.

use crate::common::screen::{ACCENT, Point, TEXT};
use crate::common::{Dir, eventually};
use crate::desk::{Desk, Setup};

/// The keys that a user of one layout would press for Moonbox's shortcuts.
struct Marks {
    layout: &'static str,
    z: &'static str,
    /// A key that is Z in another layout.
    not_z: &'static str,
    m: &'static str,
    comma: &'static str,
    period: &'static str,
    minus: &'static str,
    equal: &'static str,
}

const US: Marks =
    Marks { layout: "us", z: "52", not_z: "29", m: "58", comma: "59", period: "60", minus: "20", equal: "21" };

const LAYOUTS: [Marks; 6] = [
    Marks { layout: "ru", ..US },
    Marks { layout: "gr", ..US },
    Marks { layout: "fr", z: "25", not_z: "52", m: "47", comma: "58", period: "shift+59", minus: "15", equal: "21" },
    Marks { layout: "de", z: "29", not_z: "52", minus: "61", equal: "shift+19", ..US },
    // xdotool switches to the second layout to type these characters.
    Marks {
        layout: "fr,ru",
        z: "Cyrillic_ya",
        m: "Cyrillic_softsign",
        comma: "Cyrillic_be",
        period: "Cyrillic_yu",
        ..US
    },
    US,
];

/// The same places in all of these layouts.
const S: &str = "39";
const P: &str = "33";
const ALT_GR: &str = "108";

#[track_caller]
fn until_stored(desk: &Desk, text: &str) {
    eventually(&format!("`{text}` was stored"), || desk.stored().contains(text));
}

fn until_rock_is_at(desk: &Desk, x: u32) {
    let shape = format!("box({x}, 0, 20, 20)");
    eventually(&format!("`{shape}` was saved"), || desk.dir.read("probe.lua").contains(&shape));
}

/// With the editor open on the rock.
fn editing_the_rock() -> Desk {
    let desk = Desk::runner("--start");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    desk.act("key F3");
    desk.in_panel("rock");
    desk
}

#[test]
fn wasd_and_the_digits_are_the_same_places_in_every_layout() {
    let desk = Desk::keys();
    let mut expected = Vec::new();
    for layout in ["ru", "gr", "fr", "de", "us -variant dvorak"] {
        desk.set_layout(layout);
        desk.act("key 25 38 39 40 10 11 12 13 14 15 16 17 18 19");
        desk.until_holding("nothing");
        expected.extend("w a s d 1 2 3 4 5 6 7 8 9 0".split(' '));
        // Keys that go down in one tick are printed in the game's order.
        let mut presses = desk.presses();
        presses.sort();
        expected.sort();
        assert_eq!(presses, expected, "{layout}");
    }
}

#[test]
fn a_key_that_is_held_while_the_layout_changes_comes_up() {
    let desk = Desk::keys();
    desk.act("keydown 25");
    desk.until_holding("w");
    desk.set_layout("fr");
    desk.act("keyup 25");
    desk.until_holding("nothing");
}

#[test]
fn a_key_that_the_user_has_made_another_is_that_other() {
    let desk = Desk::keys_under(Setup { layout: Some("us -option ctrl:nocaps"), ..Setup::default() }, "--start");
    desk.act("keydown 66");
    desk.until_holding("left_ctrl");
}

#[test]
fn volume_steps_and_pause_follow_the_marks_on_the_keys() {
    let desk = Desk::endless_runner("--start");
    desk.until("there was a past", |seen| seen.tick > 10);
    desk.act("key F8");
    let tick = desk.stands_still().tick;
    for marks in LAYOUTS {
        desk.set_layout(marks.layout);
        for (key, stored) in [(marks.m, "muted = true"), (marks.minus, "volume = 60"), (marks.equal, "volume = 70")] {
            desk.act(&format!("key {key}"));
            until_stored(&desk, stored);
        }
        desk.act(&format!("key {}", marks.comma));
        desk.until("the game went a tick back", |seen| seen.tick == tick - 1);
        desk.act(&format!("key {}", marks.period));
        desk.until("the game went a tick on", |seen| seen.tick == tick);
        desk.act(&format!("key {P}"));
        desk.find_text("Paused", ACCENT);
        desk.act(&format!("key {P}"));
    }
}

#[test]
fn undo_and_save_follow_the_marks_on_the_keys() {
    let desk = editing_the_rock();
    for (x, marks) in (1..).zip(LAYOUTS) {
        desk.set_layout(marks.layout);
        // Two steps to the right, of which exactly one is undone.
        desk.act(&format!("key Tab Right Right ctrl+{} ctrl+{} ctrl+{S}", marks.z, marks.not_z));
        until_rock_is_at(&desk, x);
        eventually("the save was reloaded", || desk.dir.read("log").matches("reloaded").count() >= x as usize);
    }
}

#[test]
fn cmd_does_for_ctrl_in_the_editor_and_alt_does_nothing() {
    let desk = editing_the_rock();
    desk.act("key Tab Right Right alt+Right super+Right super+Delete ctrl+alt+z super+z super+s");
    until_rock_is_at(&desk, 1);
}

#[test]
fn alt_and_cmd_work_no_tool_and_the_score_is_kept() {
    let mut desk = Desk::keys_under(Setup { layout: Some("de"), ..Setup::default() }, "--start");
    for modifier in ["Alt_L", ALT_GR, "Super_L"] {
        desk.act(&format!("keydown {modifier} key F4 F8 m minus comma Escape BackSpace space keyup {modifier}"));
        desk.until_holding("nothing");
    }
    assert_eq!(desk.presses(), ["space"; 3]);
    desk.quit();
    let stored = desk.stored();
    assert!(stored.contains(&format!("high_score = {}.0\nvolume = 70\nmuted = false", desk.seen().score)), "{stored}");
}

#[test]
fn the_screens_and_the_settings_name_a_key_by_its_mark() {
    let game = "game { actions = { go = { 'w', 'a', '1' } },
      on_tick = function(w) if w:pressed('go') then print('pressed go;') end end,
      on_draw = function(w) print(('at %d - 0 0;'):format(w.tick)) end }";
    let desk = Desk::open(Dir::with(&[("g.lua", game)]), "g.lua", Setup { layout: Some("fr"), ..Setup::default() });
    desk.act("key F10");
    desk.find_text("Z, Q, 1", TEXT);
    desk.point_at(Point { x: 0, y: 0 }, "key Escape Escape Up Up Up Return Return 47");
    until_stored(&desk, "go = [\"us_semicolon\"]");
    desk.act("key Escape Escape 47");
    eventually("the chosen key worked", || desk.presses() == ["go"]);
}
