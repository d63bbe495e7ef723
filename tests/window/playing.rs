//! What a player does: start, pause, crash, and work the menu.

use crate::common::eventually;
use crate::common::screen::{ACCENT, HIT_RED, Point, TEXT};
use crate::desk::Desk;

#[test]
fn start_jump_duck_and_pause() {
    let desk = Desk::endless_runner("");
    desk.in_panel("Press Enter to start");
    assert_eq!(desk.stands_still().tick, 0);
    desk.act("key Return");
    desk.until("the game started", |seen| seen.tick > 0);
    desk.act("key --delay 0 space");
    desk.until_frame(0, "a tap made the dino jump", |seen| seen.pose == "jumping");
    desk.act("keydown Down");
    desk.until("the dino ducked", |seen| seen.pose == "ducking");
    desk.act("keyup Down");

    desk.act(&desk.focus_elsewhere());
    desk.find_text("paused: any key goes on", ACCENT);
    let paused = desk.stands_still();
    desk.act("windowfocus --sync WINDOW key Return");
    desk.until("the game went on", |seen| seen.tick > paused.tick);
}

#[test]
fn crash_keep_the_score_and_restart() {
    let desk = Desk::runner("--start");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    desk.find_text("GAME OVER", ACCENT);
    eventually("the score was kept", || desk.stored().contains(&format!("probe = {}.0", desk.seen().score)));
    desk.until_shown(HIT_RED, false);
    desk.act("key F1");
    desk.until_shown(HIT_RED, true);
    let crashed = desk.frames().len();
    desk.act("key Return");
    desk.until_frame(crashed, "the game restarted", |seen| seen.pose == "running" && (1..200).contains(&seen.tick));
}

#[test]
fn a_lost_display_keeps_the_score_and_the_replay() {
    let mut desk = Desk::endless_runner("--start --record run.replay");
    desk.until("there was a score", |seen| seen.score > 2);
    desk.server.0.kill().unwrap();
    assert_eq!(desk.exit_status(), Some(1));
    assert!(desk.dir.read("log").contains("error: the display was lost"));
    let last = desk.seen();
    assert!(desk.stored().contains(&format!("probe = {}.0", last.score)), "{}", desk.stored());
    for file in ["run.replay", ".data/last-run.replay"] {
        let replayed = desk.dir.sim(&format!("--replay {file}"));
        assert!(replayed["ticks"] == last.tick && replayed["differs_at"].is_null(), "{replayed}");
    }
}

#[test]
fn the_menu_rebinds_a_key_switches_a_mod_and_changes_the_game() {
    let desk = Desk::endless_runner("");
    desk.act("key Escape");
    desk.click_text("Keys");
    desk.point_at(Point { x: 0, y: 0 }, "");
    desk.point_at(desk.find_text("Jump", ACCENT).center(), "click 1");
    desk.point_at(Point { x: 0, y: 0 }, "key j Escape Escape j");
    desk.until_frame(0, "the new key jumped", |seen| seen.pose == "jumping");
    assert!(desk.stored().contains(r#"jump = ["j", "mouse_left", "touch", "pad_a"]"#));

    desk.act("key Escape");
    desk.click_text("Mods");
    desk.point_at(Point { x: 0, y: 0 }, "");
    desk.click_text("boulder");
    desk.find_text("End this run?", ACCENT);
    desk.point_at(Point { x: 0, y: 0 }, "key Down Return Escape");
    desk.point_at(desk.find_text("Volume", TEXT).center(), "");
    desk.find_text("Volume", ACCENT);
    desk.act("key Left");
    eventually("the volume was kept", || desk.stored().contains("volume = 60"));
    // The probe does not come along to another game, so there are no frames to wait for.
    desk.click_text("Games");
    let Point { x, y } = desk.in_panel("Shooter").center();
    desk.send(&format!("mousemove --window WINDOW {x} {y} click 1"));
    desk.in_panel("Player 2");
}
