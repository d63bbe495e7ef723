//! Text maps, and what a save does to any map.

use crate::common::{Dir, Image};
use crate::{play, report};
use moonbox::{Packs, Session};
use serde_json::json;

const GAME: &str = "
tilemap 'level' { file = 'level.txt', legend = { ['#'] = { solid = true, color = '#f00' }, ['é'] = { solid = true },
  P = 'hero', o = { 'coin', value = 5, x = 3 } } }
game { size = { 64, 64 }, background = '#000', map = 'level', state = { floor = false } }
player 'hero' { hitboxes = { box(0, 0, 8, 16) }, motion = { gravity = 1 } }
pickup 'coin' { state = { value = 1 } }
collide('hero', 'solid', { respond = 'slide' })";

fn game_on(level: &str) -> Dir {
    Dir::with(&[("g/game.lua", GAME), ("g/level.txt", level)])
}

#[test]
fn a_legend_spawns_at_the_top_left_of_cells_and_colours_tiles() {
    let dir = game_on(".P.o\n.#\n");
    let entities = dir.sim("g --ticks 0 --entities --screenshot s.png")["entities"].take();
    let fields = [(0, "x"), (0, "y"), (1, "x"), (1, "value")].map(|(index, name)| entities[index][name].clone());
    assert_eq!(fields, [16, 0, 51, 5]);
    let picture = Image::open(&dir.path("s.png"));
    // The map is 64 x 32, and so lies in the middle of the screen.
    assert_eq!(picture.box_of([255, 0, 0]), [16, 16 + 16, 16, 16]);
}

#[test]
fn a_map_is_the_same_however_it_was_saved_or_typed() {
    let clean = game_on(".P.o\n.é..\n").sim("g --ticks 5 --entities");
    for text in ["\u{feff}.P.o\r\n.é..\r\n", "\n\t.P.o  \n    .e\u{301}..\n\n", "  .P o\n   é"] {
        assert_eq!(game_on(text).sim("g --ticks 5 --entities"), clean, "{text:?}");
    }
}

#[test]
fn a_mistake_is_told_with_its_file_line_and_cause() {
    game_on("P..\n.x#").run("sim g --ticks 1").failed(1, &["level.txt:2", "row 2, column 2", "not in the legend"]);
    for (declared, words) in [
        ("rows = '#', legend = { ['#'] = { solid = 'tpo' } }", "true, \"top\" or a shape"),
        ("rows = '#', legend = { ['#'] = { soild = true } }", "did you mean `solid`"),
        ("rows = 'P', legend = { P = 'hreo' }", "unknown type `hreo`"),
        ("file = 'gone.tmx'", "no file `gone.tmx`"),
        ("file = 'level.csv'", "not a .tmx, .tmj, .ldtk or .txt"),
        ("rows = ('.'):rep(5000) .. ('\\n.'):rep(5000)", "cells"),
    ] {
        let dir = Dir::with(&[("g.lua", &format!("game {{}}\ntilemap 'm' {{ {declared} }}"))]);
        dir.run("sim g.lua --ticks 1").failed(1, &["g.lua:2", words]);
    }
}

#[test]
fn a_save_changes_the_tiles_under_the_hero_and_a_bad_one_changes_nothing() {
    let dir = game_on("P.o\n#..\n...\n###");
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    play(&mut session, 20);
    dir.write("g/level.txt", "P.o\n#?.");
    session.reload();
    assert!(session.faults().unwrap().0[0].file().unwrap().ends_with("level.txt"));
    play(&mut session, 20);
    assert_eq!(report(&session)["entities"][0]["standing_on"], json!({ "tile": "#", "x": 0, "y": 16 }));

    dir.write("g/level.txt", "..P..\n.oo..\n.....\n#####");
    session.reload();
    play(&mut session, 20);
    let after = report(&session);
    assert_eq!(after["counts"], json!({ "hero": 1, "coin": 2 }));
    assert_eq!((&after["entities"][0]["x"], &after["entities"][0]["y"]), (&json!(0), &json!(32)));
}

#[test]
fn a_changed_tile_rewinds_is_hashed_and_outlasts_a_save_of_a_wider_map() {
    let dir = game_on("P..\n#..\n...\n###");
    let digger = "patch 'game' { on_tick = function(world) if world.tick == 5 then
        world:set_tile(0, 16, false) world:set_tile(0, 32, '#') world.floor = world:tile(0, 32) end end }";
    dir.write("g/dig.lua", digger);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    play(&mut session, 30);
    let dug = report(&session);
    session.seek(2);
    assert_eq!(report(&session)["entities"][0]["y"], 0);
    session.seek(30);
    assert_eq!(report(&session), dug);

    dir.write("g/level.txt", "P......\n#..é...\n.......\n#######");
    session.reload();
    play(&mut session, 30);
    let after = report(&session);
    assert_eq!(after["entities"][0]["y"], 16);
    assert_eq!(after["state"]["floor"], json!({ "tile": "#", "x": 0, "y": 32 }));

    let hash_with = |edit: &str| {
        dir.write("g/dig.lua", format!("patch 'game' {{ on_start = function(world) {edit} end }}"));
        dir.sim("g --ticks 1")["hash"].take()
    };
    assert_ne!(hash_with("world:set_tile(99, 0, '#')"), hash_with(""));
    assert_eq!(hash_with("world:set_tile(99, 0, '#') world:set_tile(99, 0, false)"), hash_with(""));
}

#[test]
fn a_map_that_extends_another_has_its_legend_with_changes_of_its_own() {
    let dir = game_on("#");
    let cave = "tilemap 'cave' { extends = 'level', rows = 'o#x', legend = { x = { 'coin', value = 9 } } }
      patch 'game' { map = 'cave' }";
    dir.write("cave.lua", cave);
    let entities = dir.sim("g --mod cave.lua --ticks 0 --entities --screenshot s.png")["entities"].take();
    assert_eq!([&entities[0]["value"], &entities[1]["value"]], [5, 9]);
    assert_eq!(Image::open(&dir.path("s.png")).box_of([255, 0, 0]), [24, 24, 16, 16]);

    dir.write("cave.lua", cave.replace("'level'", "'cave'"));
    dir.run("sim g --mod cave.lua").failed(1, &["cave.lua:1", "extends"]);
}

#[test]
fn an_auto_tile_takes_the_frame_of_its_open_sides() {
    let game = "sprite 'edges' { image = 'edges.png', frame = { 1, 1 } }
      tilemap 'level' { tile = 1, rows = { '.....', '.##.#', '.#...', '.....' },
        legend = { ['#'] = { solid = true, sprite = 'edges', auto = true } } }
      game { size = { 5, 4 }, background = '#fff', map = 'level' }";
    let dir = Dir::with(&[("g/game.lua", game)]);
    dir.write("g/edges.png", crate::common::png_of(16, 1, |x, _| [x as u8, 0, 0]));
    dir.sim("g --ticks 0 --screenshot s.png");
    let picture = Image::open(&dir.path("s.png"));
    let [top, right, bottom, left] = [1, 2, 4, 8];
    let frames = [(1, 1), (2, 1), (1, 2), (4, 1)].map(|(x, y)| picture.at(x, y)[0]);
    // The map's own rim is no open side.
    assert_eq!(frames, [top + left, top + right + bottom, right + bottom + left, top + bottom + left]);
}
