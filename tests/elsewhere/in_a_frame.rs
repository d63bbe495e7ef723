//! The game as a guest in another page.

use crate::common::Dir;
use crate::visit::{OUTSIDE, Visit};
use serde_json::json;

/// Counts clicks.
const GAME: &str = "scene 'play' {}
  game { size = { 200, 100 }, first = 'play', background = '#08f', actions = { click = { 'mouse_left' } },
    on_tick = function(w) if w:pressed('click') then w.score = w.score + 1 end end,
    on_draw = function(w) print(('%d clicks at %d'):format(w.score, w.tick)) end }";

fn is_running(visit: &mut Visit) -> bool {
    visit.soon_printed() != visit.soon_printed()
}

#[test]
fn the_page_around_keeps_its_keys_and_its_scrolling_until_the_game_is_clicked() {
    let mut visit = Visit::not_yet_open(Dir::with(&[("g.lua", GAME)]), "g.lua", "");
    visit.open(&visit.outer_host.address("index.html"));
    assert!(!is_running(&mut visit));
    assert_eq!(visit.tab.value("document.hasFocus()"), false);
    let wheel = json!({ "type": "mouseWheel", "x": 300, "y": 200, "deltaX": 0, "deltaY": 20 });
    visit.tab.call("Input.dispatchMouseEvent", wheel);
    crate::common::eventually("the wheel scrolled", || visit.scrolled() == 20);
    visit.press("ArrowDown");
    crate::common::eventually("the key scrolled", || visit.scrolled() == 60);

    for _ in 0..2 {
        visit.click([300.0, 100.0]);
        assert!(is_running(&mut visit) && visit.soon_printed().starts_with("0 clicks"));
        visit.click(OUTSIDE);
        assert!(!is_running(&mut visit));
    }
    visit.click([300.0, 100.0]);
    visit.frames_pass(3);
    visit.prints_after("1 clicks", |visit| visit.click([300.0, 100.0]));
    visit.press("Tab");
    visit.tab.until("Tab left the game", |tab| tab.value("document.hasFocus()") == false);
}

#[test]
fn the_browser_keeps_the_shortcuts_that_the_game_has_no_use_for() {
    let mut visit = Visit::of_script(GAME);
    let mut is_cancelled = |fields: &str| {
        visit
            .tab
            .value(&format!("!dispatchEvent(new KeyboardEvent('keydown', {{ key: '', cancelable: true, {fields} }}))"))
    };
    for fields in ["code: 'KeyF', ctrlKey: true", "code: 'ArrowLeft', altKey: true", "code: 'F12'", "code: 'Tab'"] {
        assert_eq!(is_cancelled(fields), false, "{fields}");
    }
    assert_eq!(is_cancelled("code: 'ArrowLeft'"), true);
}

#[test]
fn a_lost_graphics_context_pauses_the_game_and_the_picture_comes_back() {
    let mut visit = Visit::of_script(GAME);
    visit.tab.value("window.loser = gl.getExtension('WEBGL_lose_context'); loser.loseContext()");
    visit.tab.until("the page said so", |tab| tab.value("notice.hidden") == false);
    assert!(!is_running(&mut visit));

    visit.tab.value("loser.restoreContext()");
    visit.tab.until("the message went", |tab| tab.value("notice.hidden") == true);
    visit.press("KeyQ");
    assert!(is_running(&mut visit));
    assert_eq!(visit.shot().at(300, 150), [0, 0x88, 0xff]);
    assert_eq!(visit.tab.console("error"), [""; 0]);
}
