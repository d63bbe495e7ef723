//! What a designer does: save, rewind, edit hitboxes and scrub.

use crate::common::screen::{ACCENT, Area, ERROR_RED, Point, RUNNER_SKY, TEXT};
use crate::common::{Image, eventually};
use crate::desk::{Desk, PROBE, Seen, probe_without_danger};

#[test]
fn a_save_changes_what_is_on_screen_and_an_error_leaves_it_playing() {
    let desk = Desk::runner("");
    desk.act("key F8");
    desk.step_to(220);
    let before = desk.seen();
    desk.dir.write("probe.lua", PROBE.replace("box(0, 0, 20, 20)", "box(0, -300, 33, 20)"));
    desk.until("the rock changed", |seen| *seen == Seen { rock_width: 33, ..before.clone() });
    desk.act("key F8");
    desk.dir.write("probe.lua", PROBE.replace("y = 120,", "y = = 120,"));
    desk.until_shown(ERROR_RED, true);
    let broken = desk.seen();
    desk.until("the old version played on", |seen| seen.tick > broken.tick + 20);
    assert!(desk.dir.read("log").contains("probe.lua:2"));
    desk.dir.write("probe.lua", probe_without_danger());
    desk.until_shown(ERROR_RED, false);
    assert!(desk.seen().score > before.score);
}

#[test]
fn crash_rewind_jump_survive_and_the_recording_replays_to_the_same_hash() {
    let mut desk = Desk::runner("--start --record run.replay");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    let crash = desk.stands_still().tick;
    let best = desk.stored();
    desk.act("key F2 keydown BackSpace");
    desk.until("the game went back", |seen| seen.tick < crash - 30);
    desk.act("keyup BackSpace");
    desk.step_to(crash - 10);
    desk.act("keydown space key F8");
    desk.until("the dino got past", |seen| seen.tick > crash + 60);
    desk.act("keyup space key F8 F12 F9");
    let end = desk.stands_still().tick;
    desk.quit();

    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["ticks"] == end && replayed["over"] == false && replayed["differs_at"].is_null(), "{replayed}");
    let past = crash + 60;
    let pressed = desk.dir.sim(&format!("runner --mod probe.lua --ticks {past} --press jump@{}-{past}", crash - 9));
    assert_eq!(desk.dir.sim(&format!("--replay run.replay --ticks {past}"))["hash"], pressed["hash"]);
    assert_eq!(desk.stored(), best, "a rewound run sets no high score");
    assert_eq!(Image::open(&desk.dir.path("moonbox-1.png")).width, 600);
    let clip = gif::Decoder::new(std::fs::File::open(desk.dir.path("moonbox-1.gif")).unwrap()).unwrap();
    assert!(clip.into_iter().count() > 100);
}

#[test]
fn dragging_a_hitbox_changes_that_one_line_and_the_loop_shows_the_effect() {
    let desk = Desk::runner("--start");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    let crash = desk.stands_still().tick;
    // The editor opens on what was hit, and shows it on the game's background.
    desk.act("key F3");
    desk.in_panel("rock");
    let backdrop = Area::around(&desk.shot().points_of(RUNNER_SKY)).unwrap();
    let in_backdrop = |color| {
        let mut points = desk.shot().points_of(color);
        points.retain(|point| point.x <= backdrop.max.x);
        Area::around(&points)
    };
    let rock = in_backdrop(TEXT).unwrap();
    desk.point_at(rock.center(), "click 1");
    eventually("the box was selected", || in_backdrop(ACCENT).is_some());
    desk.point_at(rock.max, "mousedown 1");
    desk.point_at(Point { x: rock.max.x - rock.width() / 4, ..rock.max }, "");
    desk.act("mouseup 1");
    desk.act("key ctrl+s");
    desk.until("the game reloaded the box", |seen| seen.rock_width == 15);
    assert_eq!(desk.dir.read("probe.lua"), PROBE.replace("box(0, 0, 20, 20)", "box(0, 0, 15, 20)"));

    let mut frame = desk.frames().len();
    desk.act("key Escape F6");
    for _ in 0..2 {
        frame = desk.until_frame(frame, "the loop began", |seen| seen.tick < crash - 30);
        frame = desk.until_frame(frame, "the dino crashed again", |seen| seen.pose == "crashed");
    }
    desk.dir.write("probe.lua", PROBE.replace("y = 120", "y = 20"));
    desk.until_frame(frame, "the same moment went well", |seen| seen.tick > crash + 10);
}

#[test]
fn the_scrub_bar_the_spawn_button_and_the_unhurtable_key() {
    let mut desk = Desk::runner("--record run.replay");
    desk.act("key F8 F2 F4 F8");
    desk.until("the dino ran through the rock", |seen| seen.tick > 320);
    desk.act("key F8");
    let end = desk.stands_still().tick;
    let bar = desk.time_bar();
    desk.point_at(Point { x: bar.min.x + bar.width() * 100 / end as usize, ..bar.center() }, "click 1");
    let scrubbed = desk.stands_still();
    assert!((90..110).contains(&scrubbed.tick) && scrubbed.rock_width == 0, "{scrubbed:?}");
    desk.click_in_panel("Spawn");
    desk.click_in_panel("rock");
    desk.until("a rock was spawned", |seen| seen.rock_width == 20);
    desk.quit();
    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["counts"]["rock"] == 1 && replayed["differs_at"].is_null());
}
