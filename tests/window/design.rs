//! Design mode: the inspector, the buttons of phases, the lists and the outlines.

use crate::common::{Dir, eventually, repo};
use crate::desk::{Desk, Setup};
use crate::screen::{ACCENT, Area, DIM, ERROR_RED, GOOD, OUTLINE, Point};

/// Prints the witch's phase in the place of a pose, and the count of markers in the place of a score.
const WITCH_PROBE: &str = "entity 'marker' { edges = 'none' }
patch 'game' { on_draw = function(w)
  print(('at %d %s %d 0;'):format(w.tick, w:first('witch').phase or 'none', w:count('marker')))
end }";

/// A game with this `state` that prints its field `size` in the place of a score.
fn game_with(state: &str, more: &str) -> Desk {
    let code = format!(
        "game {{ size = {{ 320, 180 }}, state = {{ size = 3, {state} }}, {more}
           on_draw = function(w) print(('at %d - %d 0;'):format(w.tick, w.size)) end }}
         entity 'tile' {{ edges = 'none', color = '#802020', hitboxes = {{ box(0, 0, 40, 40) }} }}
         entity 'bare' {{ x = 9, y = 9, sprite = {{ pixels = '#', scale = 20 }} }}"
    );
    let desk = Desk::open(Dir::with(&[("g.lua", &code)]), "g.lua --start --record run.replay", Setup::default());
    desk.wait_frames(1);
    desk
}

#[test]
fn the_witch_stays_in_her_third_phase_through_saves_and_a_loop() {
    let witch = std::fs::read_to_string(repo("scripts/mods/witch.lua")).unwrap();
    let with_markers = |count: usize| {
        let steps = "function(_, world) world:spawn('marker') end, ".repeat(count);
        witch.replace("gather(1),", &format!("{steps}gather(1),"))
    };
    let dir = Dir::with(&[("witch.lua", &witch), ("probe.lua", WITCH_PROBE)]);
    let desk = Desk::open(dir, "storm --mod witch.lua --mod probe.lua --start", Setup::default());
    desk.until("the witch began", |seen| seen.pose == "petals");
    desk.act("key F4 F2 F8");
    desk.click_text("witch");
    desk.click_text("starfall");
    desk.act("key F8");
    let jumped = desk.seen().tick;
    desk.until("she was in her third phase", |seen| seen.pose == "starfall" && seen.tick > jumped + 5);

    let third_phase = desk.frames().len();
    desk.dir.write("witch.lua", with_markers(1));
    desk.until("the new step ran", |seen| seen.score == 1);

    desk.act("key F6");
    let start = desk.seen().tick;
    desk.until("a stretch was played", |seen| seen.tick > start + 30);
    desk.act("key F6");
    desk.dir.write("witch.lua", with_markers(3));
    let frame = desk.until_frame(third_phase, "the newer steps ran in the loop", |seen| seen.score >= 3);
    let frame = desk.until_frame(frame, "the round went on", |seen| seen.tick > start + 20);
    let frame = desk.until_frame(frame, "the next round began", |seen| seen.tick < start + 20);
    desk.until_frame(frame, "the steps ran again", |seen| seen.score >= 3);
    assert!(desk.frames()[third_phase..].iter().all(|seen| seen.pose == "starfall"));
}

#[test]
fn a_typed_value_is_checked_written_and_kept_in_the_replay() {
    let mut desk = game_with("", "");
    desk.act("key F2");
    desk.point_at(desk.find_text("score", DIM).center(), "click 1");
    desk.act("type many");
    desk.act("key Return");
    desk.until_shown(ERROR_RED, true);
    desk.act("key Escape");
    desk.until_shown(ERROR_RED, false);

    desk.point_at(desk.find_text("size", GOOD).center(), "click 1");
    desk.act("type 42");
    assert_eq!(desk.stands_still().score, 3);
    desk.act("key Return");
    let typed = desk.seen().tick;
    desk.until("play went on with the value", |seen| seen.score == 42 && seen.tick > typed + 2);
    desk.quit();
    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["state"]["size"] == 42 && replayed["differs_at"].is_null(), "{replayed}");
}

#[test]
fn long_values_and_many_fields_push_nothing_out_of_reach() {
    let many: String = (10..90).map(|number| format!("field_{number} = 0, ")).collect();
    let desk = game_with(&format!("a_map = ('#...'):rep(400), {many} zenith = 1"), "");
    desk.act("key F2");
    desk.find_text("Microseconds a tick", ACCENT);
    desk.point_at(desk.find_text("field_10", GOOD).center(), "click --repeat 40 --delay 5 5");
    desk.find_text("zenith", GOOD);
}

#[test]
fn game_over_shows_in_design_mode() {
    let desk = Desk::runner("--start");
    desk.act("key F2");
    desk.find_text("pterodactyl: waits for speed", DIM);
    desk.find_text("GAME OVER", ACCENT);
}

#[test]
fn f1_outlines_the_entity_on_screen_however_many_are_off_it() {
    let spawns = "on_start = function(w)
        for i = 1, 400 do w:spawn('tile', { x = 1000 + 40 * i }) end
        w:spawn('tile', { x = 140.4, y = 70.6 })
      end,";
    let desk = game_with("", spawns);
    let tile_color = [0x80, 0x20, 0x20];
    desk.until_shown(tile_color, true);
    let tile = Area::around(&desk.shot().points_of(tile_color)).unwrap();
    desk.act("key F1");
    desk.until_shown(OUTLINE, true);
    let outline = Area::around(&desk.shot().points_of(OUTLINE)).unwrap();
    assert_eq!(outline.center(), tile.center());
    assert!(outline.width().abs_diff(tile.width()) <= 2, "{outline:?} {tile:?}");
}

#[test]
fn the_editor_writes_a_first_hitbox() {
    let desk = game_with("", "on_start = function(w) w:spawn('bare') end,");
    desk.act("key F2");
    desk.click_text("bare");
    desk.act("key F3");
    desk.click_text("capsule");
    desk.point_at(Point { x: 0, y: 0 }, "key ctrl+s");
    eventually("the file had the capsule", || desk.dir.read("g.lua").contains("scale = 20 }, hitboxes = { capsule("));
    desk.dir.sim("g.lua --ticks 1");
}
