//! Design mode: tuning, "why?", the inspector, the buttons of phases and the outlines.

use crate::common::screen::{ACCENT, Area, HIT_RED, OUTLINE, Point};
use crate::common::{Dir, eventually, repo};
use crate::desk::{Desk, PROBE, Setup};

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
    desk.click_in_panel("witch");
    desk.click_in_panel("starfall");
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
fn a_typed_or_pasted_value_is_checked_written_and_kept_in_the_replay() {
    let mut desk = game_with("", "");
    desk.act("key F2");
    desk.click_beside("score", "0");
    desk.act("type many");
    desk.act("key Return");
    desk.in_panel("`score`: expected a finite number");
    desk.act("key ctrl+a type 4");
    desk.act("key ctrl+a ctrl+x Escape");

    desk.click_beside("size", "3");
    desk.act("key ctrl+v");
    desk.act("type 2");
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
    desk.point_at(desk.in_panel("field_10").center(), "click --repeat 40 --delay 5 5");
    desk.in_panel("zenith");
}

#[test]
fn game_over_shows_in_design_mode() {
    let desk = Desk::runner("--start");
    desk.act("key F2");
    desk.click_in_panel("Spawn");
    desk.in_panel("pterodactyl: waits for speed");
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
    desk.click_in_panel("bare");
    desk.act("key F3");
    desk.click_in_panel("capsule");
    desk.point_at(Point { x: 0, y: 0 }, "key ctrl+s");
    eventually("the file had the capsule", || desk.dir.read("g.lua").contains("scale = 20 }, hitboxes = { capsule("));
    desk.dir.sim("g.lua --ticks 1");
}

#[test]
fn the_editor_shows_what_on_draw_draws() {
    let ghost = "on_start = function(w) w:spawn('ghost') end }
        entity 'ghost' { x = 90, y = 50, hitboxes = { box(0, 0, 20, 20) },
          on_draw = function(self, _, draw) draw:rect(self.x + 10, self.y, 10, 20, { color = '#12ab34' }) end } patch 'game' {";
    let desk = game_with("", ghost);
    desk.act("key F2");
    desk.click_in_panel("ghost");
    desk.click_in_panel("Hitboxes");
    desk.in_panel("box(0, 0, 20, 20)");
    let picture = desk.shot();
    let mut outline = picture.points_of(crate::common::screen::TEXT);
    outline.retain(|point| point.x < 940);
    let [hitbox, drawn] = [outline, picture.points_of([0x12, 0xab, 0x34])].map(|points| Area::around(&points).unwrap());
    assert!(
        drawn.min.x.abs_diff(hitbox.center().x) < 4 && drawn.max.x.abs_diff(hitbox.max.x) < 6,
        "{drawn:?} {hitbox:?}"
    );
}

/// The dino jumps once, and comes down on the rock unless that is faster.
const EARLY_JUMP: &str = "170-195";

#[test]
fn crash_loop_and_drag_the_obstacles_speed_until_the_trail_clears_it() {
    let script =
        PROBE.replace("y = 120,", "y = 120, vx = -0.5, -- its own speed").replace("200", "130").replace('\n', "\r\n");
    let dir = Dir::with(&[("probe.lua", &script)]);
    dir.sim(&format!("runner --mod probe.lua --press jump@{EARLY_JUMP} --record crash.replay"));
    let desk = Desk::open(dir, "--replay crash.replay", Setup::default());
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    let crash = desk.stands_still().tick;
    desk.act("key grave");
    desk.click_in_panel("Loop");
    desk.click_in_panel("Tune");
    desk.in_panel("hit ");
    desk.until_shown(HIT_RED, true);

    let mut grip = desk.in_panel("-0.5").center();
    desk.point_at(grip, "mousedown 1");
    eventually("the trail cleared the rock", || {
        grip.x -= 12;
        desk.point_at(grip, "");
        desk.wait_frames(5);
        desk.panel_texts().iter().any(|(text, _)| text == "no hit")
    });
    assert_eq!(desk.dir.read("probe.lua"), script);
    let is_the_speed = |(text, _): &(String, Area)| text.starts_with('-') && text.parse::<f64>().is_ok();
    let speed = desk.panel_texts().into_iter().find(is_the_speed).unwrap().0;
    let frame = desk.frames().len();
    desk.act("mouseup 1");
    eventually("the file had the number", || desk.dir.read("probe.lua") == script.replace("-0.5", &speed));
    desk.until_frame(frame, "the dino got past", |seen| seen.tick > crash + 10);

    desk.act("key ctrl+z");
    eventually("the file had its bytes back", || desk.dir.read("probe.lua") == script);
    desk.in_panel("hit ");
}

/// The tank springs a leak in tick 100. Twenty seconds later it is empty, and a division fails.
const LEAKING: &str = "local function repair(ship, cost)
  ship.leak = cost // 4
end
player 'ship' { x = 9, y = 9, state = { fuel = 1200, leak = 0, range = 0 }, on_tick = function(self, world)
  if world.tick % 100 == 0 and self.leak == 0 then repair(self, 5) end
  self.fuel = self.fuel - self.leak
  self.range = 1000 // (self.fuel + 1)
end }
game { size = { 160, 90 }, on_start = function(world) world:spawn('ship') end,
  on_draw = function(w) print(('at %d - 0 0;'):format(w.tick)) end }";

#[test]
fn why_finds_a_field_that_went_wrong_twenty_seconds_before_it_showed() {
    let dir = Dir::with(&[("g.lua", LEAKING)]);
    let editor = [("MOONBOX_EDITOR", "sh -c 'echo $0 $1 > opened' {file} {line}")];
    let desk = Desk::open(dir, "g.lua --start", Setup { environment: &editor, ..Setup::default() });
    desk.until("the game failed", |seen| seen.tick == 1299);
    desk.act("key F2");
    desk.in_panel("attempt to divide by zero");
    desk.in_panel("self = ship#1");
    desk.click_beside("leak", "why?");
    desk.until("the game was at the change", |seen| seen.tick == 100);
    for text in ["In tick 100", "ship.leak = cost // 4", "cost = 5", "g.lua:5"] {
        desk.in_panel(text);
    }
    desk.click_in_panel("g.lua:2");
    let opened = || std::fs::read_to_string(desk.dir.path("opened")).unwrap_or_default();
    eventually("the editor was started", || opened().starts_with('/') && opened().ends_with("/g.lua 2\n"));
}
