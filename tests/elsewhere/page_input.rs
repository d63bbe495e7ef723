//! Keys, pointer, touch, pads, sound and the size of the page.

use crate::common::Dir;
use crate::common::screen::TEXT;
use crate::visit::{OUTSIDE, Visit};
use serde_json::json;

/// Each frame prints what is held, the pointer and an axis.
const GAME: &str = "local names = { 'fire', 'left', 'right', 'up', 'quote', 'shoot' }
sound 'beep' { wave = 'square', pitch = 440, ticks = 20 }
scene 'play' {}
game {
  size = { 200, 100 },
  first = 'play',
  pointer = true,
  actions = { fire = { 'pad_a', 'space' }, left = { 'left' }, right = { 'right' }, up = { 'up' },
     quote = { 'apostrophe' }, shoot = { 'mouse_left' } },
  axes = { aim = { stick = 'right' } },
  state = { line = '' },
  on_tick = function(w)
    local held = {}
    for _, name in ipairs(names) do
      if w:held(name) then held[#held + 1] = name end
    end
    if w:pressed('fire') then w:play('beep') end
    local x, y = w:pointer()
    w.line = ('[%s] at %.0f,%.0f aim %.1f,%.1f'):format(table.concat(held, '+'), x, y, w:axis('aim'))
  end,
  on_draw = function(w) print(w.line) end,
}";

fn visit_with(script: &str) -> Visit {
    Visit::prepared(Dir::with(&[("g.lua", GAME)]), "g.lua", script)
}

#[test]
fn keys_go_by_their_place_and_the_pointer_is_right_at_any_size() {
    let mut visit = visit_with("");
    visit.prints_after("[quote]", |visit| visit.key("Quote", true));
    visit.prints_after("[]", |visit| visit.key("Quote", false));
    visit.prints_after("[shoot] at 50,20", |visit| visit.mouse("mousePressed", [151.0, 61.0]));
    visit.mouse("mouseMoved", OUTSIDE);
    visit.prints_after("[]", |visit| visit.mouse("mouseReleased", OUTSIDE));

    visit.press("Escape");
    let button = visit.middle_of_text("Full screen", TEXT);
    visit.click(button);
    visit
        .tab
        .until("it filled the screen", |tab| tab.value("!!document.fullscreenElement && canvas.width == 800") == true);
    let screen = json!({ "width": 400, "height": 200, "deviceScaleFactor": 2, "mobile": false });
    visit.tab.call("Emulation.setDeviceMetricsOverride", screen);
    visit.tab.until("it was resized", |tab| tab.value("innerWidth == 400") == true);
    visit.press("Escape");
    visit.soon_printed();
    visit.prints_after("at 150,80", |visit| visit.click([300.5, 160.5]));
}

#[test]
fn a_touch_brings_buttons_and_sticks_for_the_games_actions() {
    let mut visit = visit_with("");
    assert_eq!(visit.tab.value("touch.hidden"), true);
    visit.tab.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 }));
    visit.prints_after("[shoot]", |visit| visit.touch(&[[301.0, 91.0]]));
    visit.touch(&[]);
    let labels =
        visit.tab.value("[...touch.querySelectorAll('[role=button]')].map(it => it.ariaLabel ?? it.textContent)");
    let labels: Vec<String> = serde_json::from_value(labels).unwrap();
    assert!(["left", "right", "up", "fire", "quote", "Menu"].iter().all(|label| labels.iter().any(|it| it == label)));

    let fire = visit.middle_of(".control", "fire");
    let [x, y] = visit.middle_of(".stick", "aim");
    let line = visit.prints_after("aim -1.0,0.0", |visit| visit.touch(&[fire, [x - 50.0, y]]));
    assert!(line.starts_with("[fire]"), "{line}");
    visit.prints_after("aim 0.0,0.0", |visit| visit.touch(&[]));

    let [left, right, up] =
        ["\u{25c0}\u{fe0e}", "\u{25b6}\u{fe0e}", "\u{25b2}"].map(|arrow| visit.middle_of(".arm", arrow));
    visit.prints_after("[left]", |visit| visit.touch(&[left]));
    visit.prints_after("[right]", |visit| visit.slide(right));
    visit.prints_after("[right+up]", |visit| visit.slide([right[0], up[1]]));
    visit.prints_after("[]", |visit| visit.touch(&[]));
    visit.press("Space");
    assert_eq!(visit.tab.value("touch.hidden"), true);
}

#[test]
fn the_picture_is_touched_until_the_last_finger_lifts_and_cmd_leaves_no_key_held() {
    let mut visit = visit_with("");
    visit.tab.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 }));
    visit.prints_after("[shoot]", |visit| visit.touch(&[[280.0, 120.0], [320.0, 150.0]]));
    let second = json!({ "type": "touchEnd", "touchPoints": [{ "id": 1, "x": 320, "y": 150 }] });
    visit.tab.call("Input.dispatchTouchEvent", second);
    assert!(visit.soon_printed().starts_with("[shoot]"));
    visit.prints_after("[]", |visit| visit.touch(&[]));

    visit.prints_after("[quote]", |visit| visit.key("Quote", true));
    visit.prints_after("[]", |visit| visit.key("Meta", false));
}

#[test]
fn a_pad_presses_and_tilts_until_it_is_unplugged() {
    let mut visit = visit_with("window.pad = null; navigator.getGamepads = () => [null, window.pad]");
    let plug_in = "pad = { index: 1, mapping: 'standard', buttons: [{ pressed: true }], axes: [0, 0, 0, 1] }";
    let line = visit.prints_after("aim 0.0,1.0", |visit| _ = visit.tab.value(plug_in));
    assert!(line.starts_with("[fire]"), "{line}");
    let line = visit.prints_after("aim 0.0,0.0", |visit| _ = visit.tab.value("pad = null"));
    assert!(line.starts_with("[]"), "{line}");
}

#[test]
fn the_triggers_of_an_unmapped_pad_do_not_aim() {
    let mut visit = visit_with("window.pad = null; navigator.getGamepads = () => [window.pad]");
    let plug_in = "pad = { index: 0, mapping: '', buttons: [{ pressed: true }], axes: [0, 0, -1, 0, 0, -1] }";
    let line = visit.prints_after("[fire]", |visit| _ = visit.tab.value(plug_in));
    assert!(line.ends_with("aim 0.0,0.0"), "{line}");
}

#[test]
fn a_sound_reaches_the_browser_at_its_pitch() {
    let listen = "window.heard = [];
      const start = AudioBufferSourceNode.prototype.start;
      AudioBufferSourceNode.prototype.start = function (when) {
        heard.push(...this.buffer.getChannelData(0));
        start.call(this, when);
      }";
    let mut visit = visit_with(listen);
    visit.press("KeyZ");
    visit.soon_printed();
    assert_eq!(visit.tab.value("heard.length"), 0);
    visit.tab.until("a tenth of a second was queued", |tab| {
        let event = |kind| json!({ "type": kind, "code": "Space", "key": " " });
        if tab.value("heard.length") == 0 {
            tab.call("Input.dispatchKeyEvent", event("keyDown"));
            tab.call("Input.dispatchKeyEvent", event("keyUp"));
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        tab.value("heard.length >= 4410") == true
    });
    let rises = visit.tab.value("heard.slice(0, 4410).filter((sample, at) => sample > 0 && heard[at - 1] <= 0).length");
    assert!((43..=45).contains(&rises.as_u64().unwrap()), "{rises}");
}
