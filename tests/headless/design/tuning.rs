//! Dragging a number, and what is written.

use super::{entity, on_game, open, report};
use crate::common::Dir;
use crate::common::designer::Designer;
use moonbox::Packs;
use moonbox::app::Host;
use moonbox::collision::Vec2;

const GAME: &str =
    "game { size = { 320, 180 }, on_start = function(world) world:spawn('hero') world:spawn('rock') end }
player 'hero' { x = 20, y = 90, hitboxes = { box(0, 0, 8, 8) } }
collide('hero', 'rock', { on_hit = function(_, _, world) world:game_over() end })";

const ROCK: &str = "-- 石头: vx = -1.5
obstacle 'rock' {
  x = 300, y = 90, vx  =  -1.5, -- px a tick
  hp = 50, color = '#802020',
  hitboxes = { box(0, 0, 8, 8) },
}
";

fn with_rock(bytes: &[u8]) -> (Dir, Designer) {
    let dir = Dir::with(&[("g/game.lua", GAME)]);
    dir.write("g/rock.lua", bytes);
    let mut designer = open(&dir);
    designer.wait(10);
    designer.tap("f8");
    designer.click("rock");
    designer.click("Tune");
    (dir, designer)
}

fn drag(designer: &mut Designer, number: &str, by: f64) {
    designer.drag(designer.find(number).center(), Vec2::new(by, 0.0));
}

fn bytes(dir: &Dir) -> Vec<u8> {
    std::fs::read(dir.path("g/rock.lua")).unwrap()
}

#[test]
fn a_drag_shows_at_once_and_letting_go_writes_that_literal_alone_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let (dir, mut designer) = with_rock(&encode(ROCK));
        drag(&mut designer, "-1.5", 80.0);
        let vx = entity(&designer, "rock")["vx"].as_f64().unwrap();
        assert!((-1.2..-0.7).contains(&vx), "{vx}");
        assert_eq!(bytes(&dir), encode(ROCK), "nothing is written during the drag");

        designer.let_go();
        let written = encode(&ROCK.replace("=  -1.5", &format!("=  {vx:?}")));
        assert_eq!(bytes(&dir), written);
        assert!(designer.shows("wrote ") && !designer.shows("reloaded"));

        designer.tap("^z");
        assert_eq!((bytes(&dir), &entity(&designer, "rock")["vx"]), (encode(ROCK), &(-1.5).into()));
        designer.tap("^y");
        assert_eq!((bytes(&dir), &entity(&designer, "rock")["vx"]), (written, &vx.into()));
    }
}

#[test]
fn the_loop_and_its_trail_follow_the_drag() {
    let (dir, mut designer) = with_rock(ROCK.as_bytes());
    designer.click("Inspect");
    designer.click("World");
    designer.tap("f8");
    designer.wait(200);
    assert_eq!(report(&designer)["over"], true);
    designer.click("Loop");
    designer.click("Tune");
    assert!(designer.shows("hit in") && designer.shows("rock.lua"), "the loop selects what was hit");
    drag(&mut designer, "-1.5", 120.0);
    assert!(designer.shows("no hit"));
    designer.let_go();
    for _ in 0..400 {
        designer.wait(1);
        assert_eq!(report(&designer)["over"], false);
    }
    assert_ne!(bytes(&dir), ROCK.as_bytes());
}

#[test]
fn a_typed_number_is_written_as_it_is_typed() {
    let (dir, mut designer) = with_rock(ROCK.as_bytes());
    designer.click("300");
    designer.type_text("212.125");
    designer.tap("enter");
    assert_eq!(dir.read("g/rock.lua"), ROCK.replace("300", "212.125"));
}

#[test]
fn a_colour_is_picked_and_written() {
    let (dir, mut designer) = with_rock(ROCK.as_bytes());
    let name = designer.find("#802020");
    designer.click_at(Vec2::new(name.min.x - 10.0, name.center().y));
    assert_eq!(dir.read("g/rock.lua"), ROCK, "opening the picker changes nothing");
    designer.click("R ");
    designer.type_text("255");
    designer.tap("enter");
    assert_eq!(dir.read("g/rock.lua"), ROCK.replace("#802020", "#ff2020"));
    assert_eq!(entity(&designer, "rock")["color"], "#ff2020");
}

#[test]
fn an_edit_made_meanwhile_outlasts_a_drag_and_an_undo() {
    let (dir, mut designer) = with_rock(ROCK.as_bytes());
    drag(&mut designer, "-1.5", 40.0);
    let saved = ROCK.replace("hp = 50", "hp = 77");
    dir.write("g/rock.lua", &saved);
    designer.send(&[]);
    designer.send(&[moonbox::app::InputEvent::Pointer(Vec2::new(1270.0, 100.0))]);
    designer.let_go();
    assert!(designer.shows("nothing was written") && designer.shows("has changed"));
    let rock = entity(&designer, "rock");
    assert_eq!((dir.read("g/rock.lua"), &rock["hp"], &rock["vx"]), (saved, &77.into(), &(-1.5).into()));

    drag(&mut designer, "77", 40.0);
    designer.let_go();
    dir.write("g/rock.lua", dir.read("g/rock.lua") + "-- more\n");
    designer.send(&[]);
    designer.tap("^z");
    assert_eq!(dir.read("g/rock.lua"), ROCK.replace("hp = 50", "hp = 77") + "-- more\n");

    designer.tap("^y");
    let later = dir.read("g/rock.lua").replace("#802020", "#fff");
    dir.write("g/rock.lua", &later);
    designer.send(&[]);
    designer.tap("^z");
    assert!(designer.shows("nothing was undone"));
    assert_eq!(dir.read("g/rock.lua"), later);
}

#[test]
fn a_value_that_does_not_load_is_not_taken_and_not_written() {
    let text = ROCK.replace("hp = 50", "scale = 0");
    let (dir, mut designer) = with_rock(text.as_bytes());
    drag(&mut designer, "0", -60.0);
    assert!(designer.shows("Not taken: ") && designer.app.session().faults().is_none());
    designer.let_go();
    assert_eq!(dir.read("g/rock.lua"), text);
}

#[test]
fn a_default_that_is_dragged_past_a_changed_value_leaves_it_alone() {
    let (_dir, mut designer) =
        with_rock(ROCK.replace("hp = 50", "hp = 9, on_spawn = function(self) self.hp = 6 end").as_bytes());
    let from = designer.find("9").center();
    designer.press_at(from);
    for step in 1..=36 {
        designer.send(&[moonbox::app::InputEvent::Pointer(from - Vec2::new(f64::from(step), 0.0))]);
    }
    assert!(designer.shows("3") || designer.shows("4"));
    assert_eq!(entity(&designer, "rock")["hp"], 6);
}

#[test]
fn a_bundled_game_is_tuned_for_the_run_and_sets_no_score() {
    let mut designer = Designer::new(
        Packs::from_files(
            "g",
            [(
                "game.lua",
                "local STEP = 2
        game { on_tick = function(world) world.score = STEP if world.tick == 30 then world:game_over() end end }",
            )],
        ),
        Host::in_memory(),
    );
    designer.tap("f2");
    designer.wait(2);
    designer.click("Tune");
    drag(&mut designer, "2", 60.0);
    designer.let_go();
    assert!(designer.shows("is embedded or zipped"));
    designer.tap("f5");
    designer.wait(40);
    assert!(report(&designer)["score"].as_i64().unwrap() > 5);
    assert_eq!(designer.app.high_score(), 0.0);
}

#[test]
fn only_the_rows_in_view_are_laid_out_and_a_search_finds_the_rest() {
    let numbers: String = (0..5000).map(|number| format!("  n{number} = {},\n", 10_000 + number)).collect();
    let (dir, mut designer) =
        on_game(&format!("local all = {{\n{numbers}}}\ngame {{ state = {{ last = all.n4999 }} }}"));
    designer.wait(1);
    designer.click("Tune");
    assert!(designer.shows("10000") && designer.texts().len() < 300);
    designer.click("Search");
    designer.type_text("N4999");
    designer.click("14999");
    designer.type_text("5");
    designer.tap("enter");
    assert!(dir.read("g/game.lua").contains("n4999 = 5,"));
    assert_eq!(report(&designer)["state"]["last"], 5);
}

#[test]
fn escape_takes_a_drag_back_and_a_mistyped_number_is_told_of() {
    let (dir, mut designer) = with_rock(ROCK.as_bytes());
    drag(&mut designer, "50", 40.0);
    assert_ne!(entity(&designer, "rock")["hp"], 50);
    designer.tap("escape");
    designer.send(&[moonbox::app::InputEvent::Pointer(Vec2::new(1270.0, 100.0))]);
    designer.let_go();
    assert_eq!((dir.read("g/rock.lua"), &entity(&designer, "rock")["hp"]), (ROCK.to_owned(), &50.into()));
    assert_eq!(designer.app.mode(), moonbox::app::Mode::Playing);

    designer.click("50");
    designer.type_text("1,5");
    designer.tap("enter");
    assert!(designer.shows("type a number such as 1.5") && dir.read("g/rock.lua") == ROCK);
}
