//! Watches, "stop when", `pause()` and "why?".

use super::{on_game, report};
use crate::common::designer::Designer;
use moonbox::app::{Host, InputEvent};
use moonbox::collision::Vec2;
use moonbox::{Packs, Watch};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const GAME: &str = "local laps = 0
local function drain(ship, by)
  ship.fuel = ship.fuel - by
end
player 'ship' { edges = 'none', state = { fuel = 10 }, on_tick = function(self, world)
  if world.tick % 100 == 0 then laps = laps + 1 end
  if world.tick == 50 or world.tick == 130 then drain(self, world.tick // 10) end
end }
game { on_start = function(world) world:spawn('ship') end }";

fn add(designer: &mut Designer, code: &str, button: &str) {
    designer.click("Watch");
    designer.click("self.y, or");
    designer.type_text(code);
    designer.click(button);
}

/// What the newest graph says under the pointer, at a share of the run.
fn graph_at(designer: &mut Designer, share: f64) -> String {
    designer.wait(20);
    let header = designer.find("×");
    designer.send(&[InputEvent::Pointer(Vec2::new(8.0 + 852.0 * share, header.max.y + 22.0))]);
    designer.wait(60);
    let tip = designer.texts().iter().find_map(|(text, _)| text.strip_prefix("tick ")?.split_once(": "));
    tip.map_or(String::new(), |(_, value)| value.to_owned())
}

#[test]
fn a_watch_covers_the_ticks_before_it_was_asked_for_and_follows_a_rewritten_past() {
    let (dir, mut designer) = on_game(GAME);
    designer.wait(400);
    designer.tap("f8");
    let before = report(&designer);
    add(&mut designer, "laps * 2", "Add");
    assert!(designer.shows("= 8"));
    assert_eq!([0.1, 0.4, 0.9].map(|share| graph_at(&mut designer, share)), ["0", "2", "6"]);
    assert_eq!(report(&designer), before);

    let header = designer.find("×");
    designer.click_at(Vec2::new(8.0 + 852.0 * 0.4, header.max.y + 22.0));
    assert!((150..170).contains(&designer.tick()));
    dir.write("g/game.lua", GAME.replace("laps + 1", "laps + 5"));
    assert_eq!([0.4, 0.9].map(|share| graph_at(&mut designer, share)), ["2", "22"]);
}

#[test]
fn a_graph_and_a_search_are_worked_out_over_many_frames_with_the_same_result() {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    let mut host = Host::in_memory();
    host.watch = Watch::Never;
    host.stopwatch = || Duration::from_millis(READINGS.fetch_add(1, Ordering::Relaxed));
    let mut designer = Designer::new(Packs::from_files("g", [("game.lua", GAME)]), host);
    designer.wait(400);
    designer.tap("f2 f8");
    designer.click("ship");
    designer.click_beside("fuel", "watch");
    assert!(designer.shows("%"));
    designer.wait(100);
    assert_eq!([0.05, 0.2, 0.9].map(|share| graph_at(&mut designer, share)), ["10", "5", "-8"]);
    designer.click_beside("fuel", "why?");
    assert!(designer.shows("Searching") && designer.tick() == 400);
    designer.wait(100);
    assert!(designer.shows("In tick 130") && designer.tick() == 130);
}

#[test]
fn stop_when_searches_the_past_and_plays_on() {
    let (_dir, mut designer) = on_game(GAME);
    designer.wait(350);
    add(&mut designer, "laps % 2 == 1", "Stop when");
    designer.wait(400);
    assert_eq!(designer.tick(), 500, "it was true already, and stops when it next becomes so");
    assert!(designer.shows("= true"));
    for (button, tick) in [("Earlier", 300), ("First", 100), ("Later", 300)] {
        designer.click(button);
        assert_eq!(designer.tick(), tick);
    }
    designer.click("Play on");
    designer.wait(400);
    assert_eq!(designer.tick(), 500);
}

#[test]
fn a_watch_that_is_wrong_says_so_and_changes_nothing() {
    let (_dir, mut designer) = on_game(GAME);
    designer.wait(40);
    designer.tap("f8");
    let before = report(&designer);
    add(&mut designer, "world:spawn('ship')", "Add");
    assert!(designer.shows("a watch cannot change the world"));
    add(&mut designer, "(function() laps = laps + 1 return laps end)()", "Add");
    assert!(designer.shows("= 1"));
    add(&mut designer, "laps = 3", "Stop when");
    assert!(designer.shows("syntax error"));
    assert_eq!(report(&designer), before);
}

#[test]
fn pause_freezes_design_mode_and_does_nothing_elsewhere() {
    let (dir, mut designer) =
        on_game("game { on_tick = function(world) if world.tick % 10 == 0 then pause() end end }");
    designer.wait(30);
    assert!(designer.tick() == 10 && designer.shows("pause() at "));
    designer.tap("f8 f2");
    designer.wait(35);
    designer.tap("f2");
    designer.wait(3);
    assert_eq!(designer.tick(), 48);
    assert_eq!(dir.sim("g --ticks 25")["ticks"], 25);
}

#[test]
fn why_goes_to_the_tick_and_shows_the_line_and_its_callers() {
    let (_dir, mut designer) = on_game(GAME);
    designer.wait(300);
    designer.click("ship");
    designer.click_beside("fuel", "why?");
    assert_eq!(designer.tick(), 130);
    for text in ["In tick 130", "game.lua:3", "ship.fuel = ship.fuel - by", "by = 13", "game.lua:7", "-8"] {
        assert!(designer.shows(text), "{text}");
    }
    designer.click("And before that?");
    assert!(designer.tick() == 50 && designer.shows("by = 5"));
    designer.click("And before that?");
    assert!(designer.tick() == 0 && designer.shows("it began as") && designer.shows("game.lua:9"));
}

#[test]
fn why_knows_of_a_tools_edit_and_of_a_save() {
    let (dir, mut designer) = on_game(GAME);
    designer.wait(70);
    designer.tap("f8");
    designer.click("ship");
    dir.write("g/game.lua", GAME.replace("fuel = 10 }", "fuel = 10, oil = 3 }"));
    designer.send(&[]);
    designer.click_beside("oil", "why?");
    assert!(designer.shows("by a save"), "{:?}", designer.texts());

    designer.click_beside("fuel", "5");
    designer.type_text("77");
    designer.tap("enter");
    let edited_at = designer.tick();
    designer.click_beside("fuel", "why?");
    assert!(designer.shows("by a tool of design mode") && designer.tick() == edited_at + 1);
}

#[test]
fn a_selection_ends_with_its_run_and_a_watch_goes_over_to_the_next() {
    let (_dir, mut designer) = on_game(GAME);
    designer.wait(60);
    designer.click("ship");
    designer.click_beside("fuel", "watch");
    assert!(designer.shows("= 5"));
    designer.click("Restart");
    assert!(designer.shows("Click an entity") && designer.shows("= 10"));
}

#[test]
fn the_past_before_a_save_is_what_the_old_code_did() {
    let burning = |by: u32, actions: &str| {
        format!(
            "player 'ship' {{ edges = 'none', state = {{ fuel = 1000, rate = 0 }}, on_tick = function(self, world)
              self.rate = {by}
              self.fuel = self.fuel - (world:held('burn') and self.rate or 0)
            end }}
            game {{ actions = {{ {actions} burn = 'b' }}, on_start = function(world) world:spawn('ship') end }}"
        )
    };
    let (dir, mut designer) = on_game(&burning(2, ""));
    designer.send(&[crate::common::designer::key("b", true)]);
    for (by, actions) in [(3, "a = 'a',"), (1, "")] {
        designer.wait(100);
        dir.write("g/game.lua", burning(by, actions));
        designer.send(&[]);
    }
    designer.wait(100);
    designer.tap("f8");
    designer.click("ship");
    add(&mut designer, "self.rate", "Add");
    assert_eq!([0.1, 0.25, 0.45, 0.55, 0.9].map(|share| graph_at(&mut designer, share)), ["2", "2", "3", "3", "1"]);

    designer.click_beside("rate", "why?");
    assert!(designer.tick() == 201 && designer.shows("self.rate = 1"));
    designer.click("And before that?");
    assert!(designer.tick() == 101 && designer.shows("self.rate = 3"));
    designer.click("And before that?");
    assert!(designer.tick() == 1 && designer.shows("self.rate = 2"));

    let fuel = |session: &moonbox::Session| crate::report(session)["entities"][0]["fuel"].clone();
    dir.write("g/game.lua", burning(2, ""));
    let mut session = moonbox::Session::open(Packs::new(dir.path("g")), 1);
    (0..100).for_each(|_| _ = session.step(1));
    dir.write("g/game.lua", burning(5, "a = 'a',"));
    session.reload();
    for tick in [84, 85, 20, 99] {
        session.seek(tick);
        assert_eq!(fuel(&session), 1000 - 2 * tick);
    }
    // From there on, the new code makes a new past.
    session.seek(40);
    (0..10).for_each(|_| _ = session.step(2));
    for (tick, left) in [(45, 895), (35, 930)] {
        session.seek(tick);
        assert_eq!(fuel(&session), left);
    }
}
