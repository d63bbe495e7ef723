//! The console, the log, errors and the inspector's edits.

use super::{entity, on_game, open, replayed, report};
use crate::common::Dir;
use crate::common::designer::Designer;
use moonbox::collision::Vec2;

const BAT: &str = "local kills = 0
local seen = {}
local REACH <const> = 4 * 10
local built = setmetatable({}, {})
enemy 'bat' { hp = 3, edges = 'none', state = { fuel = 9, pet = built }, on_tick = function(self)
  kills = kills + 1
  seen[#seen + 1] = kills
  self.fuel = kills
end }";

fn in_console() -> (Dir, Designer) {
    let game = "local kills = 70 game { on_start = function(world) world:spawn('bat') end, on_draw = function() return kills end }";
    let dir = Dir::with(&[("g/game.lua", game), ("g/bat.lua", BAT)]);
    let mut designer = open(&dir);
    designer.wait(5);
    designer.click("bat");
    designer.click("Console");
    assert!(designer.shows("Lua, where self is bat#1"));
    (dir, designer)
}

/// Gives the last line of the console.
fn run(designer: &mut Designer, line: &str) -> String {
    designer.type_text(line);
    designer.tap("enter");
    let prompt = designer.find("Lua, where");
    let above = designer.texts().iter().filter(|(_, area)| area.max.y < prompt.min.y && area.min.x < 100.0);
    above.max_by(|a, b| a.1.min.y.total_cmp(&b.1.min.y)).unwrap().0.clone()
}

#[test]
fn a_question_sees_the_files_locals_and_leaves_no_trace() {
    let (dir, mut designer) = in_console();
    let before = report(&designer);
    let cases = [
        ("self.hp, kills, #seen, REACH / 8", "3, 5, 5, 5.0"),
        ("{ 1, 'a\\n', k = self, [2.5] = { print } }", r#"{ 1, "a\n", [2.5] = { <function> }, k = bat#1 }"#),
        ("local t = {} t.t = t return t, math.random() < 2", "{ t = <cycle> }, true"),
        ("print('é')", "é"),
        ("{ built = 1 }", "{ built = 1 }"),
        ("built", "`built` of "),
        ("kils", "unknown global `kils`"),
        ("1 +", "syntax error: unexpected symbol"),
        ("end, function()", "syntax error"),
        ("self.hp = 1 error('no')", "no"),
        ("os.exit()", "unknown global `os`"),
    ];
    for (line, answer) in cases {
        let given = run(&mut designer, line);
        assert!(given.starts_with(answer), "{line}: {given}");
    }
    assert_eq!(report(&designer), before);
    assert_eq!(replayed(&dir, designer)["ticks"], 5, "no tool was waiting for a tick");
}

#[test]
fn what_a_line_changes_shows_at_once_and_is_kept_in_the_replay() {
    let (dir, mut designer) = in_console();
    run(&mut designer, "kills = 100");
    assert_eq!(run(&mut designer, "self.hp = kills return world:spawn('bat', { x = 7 })"), "bat#2");
    assert_eq!(entity(&designer, "bat")["hp"], 100);
    designer.tap("up up");
    assert!(designer.texts().iter().any(|(text, _)| text == "kills = 100"));
    designer.wait(9);
    assert_eq!(designer.tick(), 5, "time stands still while the console has the keys");
    designer.tap("escape");
    designer.wait(3);
    let bat = &replayed(&dir, designer)["entities"][0];
    assert_eq!((&bat["hp"], &bat["fuel"]), (&100.into(), &105.into()));
}

#[test]
fn a_recorded_line_that_a_save_has_broken_does_nothing() {
    let (dir, mut designer) = in_console();
    run(&mut designer, "self.hp = 1 self.fuel = 0 kills = 50");
    designer.tap("escape");
    designer.wait(3);
    designer.app.finish().unwrap();
    dir.write("g/bat.lua", "enemy 'bat' { hp = 3, edges = 'none' }");
    assert_eq!(dir.sim("g --replay data/last-run.replay --entities")["entities"][0]["hp"], 3);
}

#[test]
fn an_edit_outlasts_the_time_bar_and_keeps_the_ticks_after_it() {
    let (dir, mut designer) = on_game("game { state = { size = 3 } }");
    designer.wait(100);
    let end = designer.find("tick 100/100");
    let on_the_bar = |share: f64| Vec2::new(11.0 + (end.min.x - 20.0) * share, end.center().y);
    designer.click_at(on_the_bar(0.5));
    designer.click_beside("size", "3");
    designer.type_text("many");
    designer.click("score");
    designer.click_beside("score", "0");
    designer.type_text("many");
    designer.tap("enter");
    assert!(designer.shows("a finite number") && report(&designer)["state"]["size"] == 3, "{:?}", designer.texts());
    designer.tap("escape");
    designer.click_beside("size", "3");
    designer.type_text("42");
    designer.tap("enter");
    for (share, size) in [(0.2, 3), (1.1, 42)] {
        designer.drag(on_the_bar(0.5), on_the_bar(share) - on_the_bar(0.5));
        designer.let_go();
        assert_eq!(report(&designer)["state"]["size"], size);
    }
    assert_eq!(replayed(&dir, designer)["ticks"], 100);
}

#[test]
fn the_log_has_each_print_once_with_its_tick_and_a_click_goes_there() {
    let (_dir, mut designer) = on_game(
        "game { actions = { go = { 'space' } }, on_draw = function() print('drawn') end, on_tick = function(world)
           if world.tick % 20 == 0 then print({ at = world.tick, go = world:held('go') }) end end }",
    );
    designer.wait(70);
    let count =
        |designer: &Designer, part: &str| designer.texts().iter().filter(|(text, _)| text.contains(part)).count();
    assert_eq!([count(&designer, "{ at = "), count(&designer, "game.lua:2"), count(&designer, "drawn")], [3, 3, 1]);
    designer.click("{ at = 20, go = false }");
    assert_eq!((designer.tick(), count(&designer, "{ at = ")), (20, 3));

    designer.tap("f8");
    designer.send(&[crate::common::designer::key("space", true)]);
    designer.wait(25);
    assert!(designer.shows("{ at = 40, go = true }") && count(&designer, "{ at = ") == 2);
}

const FAILING: &str = "local limit = 2
local function burn(fuel, tank)
  return fuel + tank.leak
end
enemy 'bat' { edges = 'none', state = { fuel = 0 }, on_tick = function(self, world)
  local spare = self.fuel + limit
  if world.tick == 9 and spare > limit then burn(self.fuel, { 'dry' }) end
end }
game { on_start = function(world) world:spawn('bat') world:spawn('bat', { fuel = 3 }) end }";

#[test]
fn an_error_shows_each_frames_locals_and_selects_its_entity() {
    let (dir, mut designer) = on_game(FAILING);
    designer.wait(20);
    for text in [
        "attempt to perform arithmetic",
        "game.lua:3",
        "fuel = 3",
        r#"tank = { "dry" }"#,
        "game.lua:7",
        "spare = 5",
        "limit = 2",
    ] {
        assert!(designer.shows(text), "{text}");
    }
    assert!(designer.find("bat#2").min.x > 800.0, "it heads the inspector");
    dir.run("sim g")
        .failed(1, &[r#"where fuel = 3, tank = { "dry" }"#, "called from g/game.lua:7, where self = bat#2, spare = 5"]);

    dir.write("g/game.lua", FAILING.replace("tank.leak", "#tank"));
    designer.wait(2);
    assert!(!designer.shows("Error") && designer.shows("reloaded game.lua"));
}

#[test]
fn a_green_notice_names_its_file_and_does_not_stay_above_an_error() {
    let (dir, mut designer) = on_game("game {}");
    designer.wait(1);
    dir.write("g/game.lua", "game {} -- fine");
    designer.wait(2);
    assert!(designer.shows("reloaded game.lua"));
    dir.write("g/game.lua", "game {} oops!");
    designer.wait(2);
    assert!(designer.shows("syntax error") && !designer.shows("reloaded"));
    dir.write("g/game.lua", b"game {} \xff");
    designer.wait(60);
    dir.write("g/game.lua", "game {} -- mended");
    designer.wait(2);
    assert!(designer.shows("reloaded game.lua"));
}

#[test]
fn half_a_picture_is_an_error_only_if_it_stays_so() {
    let whole = crate::common::png_of(40, 40, |x, y| [x as u8, y as u8, (x * y) as u8]);
    let dir = Dir::with(&[("g/game.lua", "game {} sprite 'a' { image = 'a.png' }")]);
    dir.write("g/a.png", &whole);
    let mut designer = open(&dir);
    for (ticks, is_an_error) in [(30, false), (50, true)] {
        dir.write("g/a.png", &whole[..whole.len() / 2]);
        designer.wait(ticks);
        assert_eq!(designer.app.session().faults().is_some(), is_an_error);
        dir.write("g/a.png", &whole);
        designer.wait(60);
        assert_eq!(designer.app.session().faults(), None);
    }
}
