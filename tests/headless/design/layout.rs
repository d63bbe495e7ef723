//! The room that the panels take, and the ways to them.

use super::on_game;
use crate::common::designer::{Designer, key};
use moonbox::app::{Host, InputEvent, Mode};
use moonbox::collision::Vec2;
use moonbox::{Clock, Packs};
use proptest::prelude::*;

const TABS: [&str; 9] = ["Inspect", "Tune", "Map", "Log", "Console", "Watch", "Why?", "Spawn", "Profile"];

fn game_height(designer: &Designer) -> f64 {
    designer.find("tick ").min.y - designer.find("Freeze").max.y
}

#[test]
fn at_half_a_laptops_width_every_tab_is_in_reach_and_no_text_shrinks() {
    let mut designer = Designer::new(Packs::new("runner"), Host::in_memory());
    designer.tap("f2");
    designer.wait(40);
    let wide = designer.find("Unhurtable").size();
    designer.screen = Vec2::new(683.0, 700.0);
    designer.send(&[]);
    assert_eq!(designer.find("Unhurtable").size(), wide);
    for tab in TABS {
        designer.click(tab);
        designer.wait(2);
        assert!(game_height(&designer) > 330.0, "{tab}");
        assert!(designer.texts().iter().all(|(_, area)| area.max.x < 683.0), "{tab}");
    }
    assert!(designer.shows("Microseconds a tick"));
}

#[test]
fn panels_fold_and_are_resized() {
    let (_dir, mut designer) = on_game("game {}");
    let usual = game_height(&designer);
    designer.drag(Vec2::new(600.0, designer.find("Log").min.y - 9.0), Vec2::new(0.0, 80.0));
    designer.let_go();
    assert!((game_height(&designer) - usual - 80.0).abs() < 8.0);
    designer.click_beside("Profile", "Fold");
    designer.click_beside("Map", "Fold");
    assert!(game_height(&designer) > 620.0 && designer.find("tick ").max.x > 1200.0);
    designer.click("Tune");
    assert!(designer.shows("game.lua"));
}

#[test]
fn every_tool_is_in_reach_without_an_f_key() {
    let (_dir, mut designer) = on_game(
        "game { actions = { go = { 'grave' } }, on_start = function(world) world:spawn('me') end } player 'me' {}",
    );
    assert!(designer.texts().is_empty(), "the game has that key");
    designer.wait(5);
    designer.tap("escape");
    while designer.app.menu_selection().unwrap() != "Design mode" {
        designer.tap("down");
    }
    designer.tap("enter");
    designer.click("<");
    assert_eq!(designer.tick(), 4);
    designer.click("Hitboxes");
    assert_eq!(designer.app.mode(), Mode::Editor);
    designer.click("Close");
    designer.click("More");
    designer.click("All keys");
    assert_eq!(designer.app.mode(), Mode::Help);
    designer.tap("space");
    designer.click("Freeze");
    designer.click("Slow");
    designer.click("Close");
    designer.wait(8);
    assert!(!designer.shows("Close") && designer.tick() == 6);
}

#[test]
fn no_run_of_clicks_drags_and_keys_in_the_panels_panics_or_breaks_the_game() {
    const KEYS: [&str; 10] = ["enter", "escape", "tab", "^z", "^y", "f5", "f6", "f8", "comma", "backspace"];
    const TEXTS: [&str; 4] = ["self.x", "world.score = 4", "7", "\"é"];
    let step = (0..10, any::<prop::sample::Index>(), -200.0..200.0, -200.0..200.0);
    crate::for_all(6, (prop::bool::ANY, prop::collection::vec(step, 120)), |(is_narrow, steps)| {
        let packs = Packs::from_files("g", [("game.lua", include_str!("../../packs/design.lua"))]);
        let mut designer = Designer::new(packs, Host::in_memory());
        designer.screen.x = if is_narrow { 683.0 } else { 1280.0 };
        for (what, index, dx, dy) in steps {
            if designer.texts().is_empty() || designer.app.mode() == Mode::Menu {
                designer.tap("f2");
                continue;
            }
            let at = index.get(designer.texts()).1.center();
            match what {
                0..5 => designer.click_at(at),
                5 => designer.drag(at, Vec2::new(dx, dy)),
                6 => designer.drag(Vec2::new(300.0 + dx, 250.0 + dy), Vec2::new(dy, dx)),
                7 => designer.tap(KEYS[index.index(KEYS.len())]),
                8 => designer.type_text(TEXTS[index.index(TEXTS.len())]),
                _ => designer.frame(5 * Clock::TICK, &[InputEvent::Wheel(dx / 100.0)]),
            }
            designer.frame(3 * Clock::TICK, &[key("mouse_left", false)]);
            let faults = designer.app.session().faults();
            assert!(faults.is_none_or(|faults| faults.0[0].kind() != moonbox::FaultKind::Internal), "{faults:?}");
        }
        assert!(designer.app.session().game().is_some());
    });
}
