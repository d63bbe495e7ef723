//! A game with a title, levels and the mouse, from one start to the next.

use crate::common::screen::{ACCENT, GOOD, Point, TEXT};
use crate::common::{Dir, eventually};
use crate::desk::{Desk, Setup};

/// Puts the door in the hero's way, and tells the test the scene.
const SHORT_CUT: &str = "
patch 'door' { on_tick = function(self, w) if self.age == 1 and w.scene == 'cave' then self:teleport(80, 160) end end }
patch 'game' { on_draw = function(w) print(('at %d %s 0 0;'):format(w.tick, w.scene)) end }";

#[test]
fn finish_a_level_quit_and_continue() {
    let arguments = "cavern --mod cut.lua --record run.replay";
    let mut desk = Desk::open(Dir::with(&[("cut.lua", SHORT_CUT)]), arguments, Setup::default());
    desk.until("the title came", |seen| seen.pose == "title" && seen.tick > 0);
    assert_eq!(desk.tool("xdotool", "getwindowname WINDOW").out.trim(), "Cavern");
    desk.point_at(desk.find_text("New game", ACCENT).center(), "click 1");
    desk.until("the first level came", |seen| seen.pose == "cave");
    desk.act("key p");
    desk.find_text("Resume", ACCENT);
    desk.act("key Return keydown Right");
    desk.until("the second level came", |seen| seen.pose == "mine");
    desk.act("keyup Right mousemove 0 0");

    desk.start_again(arguments);
    desk.find_text("Continue", ACCENT);
    desk.act("key Return");
    desk.until("the game continued", |seen| seen.pose == "mine");
    desk.quit();
    std::fs::remove_dir_all(desk.dir.path(".data")).unwrap();
    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["scene"] == "mine" && replayed["differs_at"].is_null(), "{replayed}");
}

#[test]
fn design_mode_jumps_to_a_scene_and_a_win_is_told() {
    let desk = Desk::open(Dir::with(&[("cut.lua", SHORT_CUT)]), "cavern --mod cut.lua", Setup::default());
    desk.act("key F2");
    desk.click_in_panel("Spawn");
    desk.click_in_panel("ending");
    desk.until("the scene changed", |seen| seen.pose == "ending");
    desk.find_text("You found the way out!", GOOD);
}

#[test]
fn the_mouse_aims_in_a_window_that_the_picture_fills_or_not() {
    let probe = "patch 'ship' { state = { safe_until = 1e9 } }
        patch 'game' { on_draw = function(w) print(('at %d %d 0 0;'):format(w.tick, w:pointer('screen'))) end }";
    let desk = Desk::open(Dir::with(&[("probe.lua", probe)]), "swarm --mod probe.lua --start", Setup::default());
    desk.send("windowsize WINDOW 1200 700");
    eventually("the window changed its size", || desk.shot().width == 1200);
    desk.point_at(Point { x: 301, y: 300 }, "");
    desk.until("the pointer was scaled by 2.5", |seen| seen.pose == "120");

    desk.act("key Escape");
    desk.point_at(desk.find_text("Picture", TEXT).center(), "click 1");
    desk.point_at(Point { x: 301, y: 300 }, "key Escape");
    desk.until("the pointer was scaled by 2", |seen| seen.pose == "90");
    assert!(desk.stored().contains("version = 3") && desk.stored().contains("whole_pixels = true"));
}
