//! Levels from LDtk.

use crate::common::{Dir, Image, png_of, repo};
use serde_json::{Value as Json, json};

fn layer(name: &str, kind: &str, more: Json) -> Json {
    let mut layer = json!({ "__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 2, "__gridSize": 8 });
    layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    layer
}

/// From front to back: entities, an int grid whose rules have placed two tiles, and a layer of tiles that is moved.
fn level(name: &str) -> Json {
    let fields =
        json!([{ "__identifier": "Goal", "__value": { "cx": 2, "cy": 1 } }, { "__identifier": "hp", "__value": 3 }]);
    let guard = json!({
        "__identifier": "Guard", "px": [12, 8], "__pivot": [0.5, 1], "width": 8, "height": 8, "fieldInstances": fields,
    });
    let walls = json!({
        "layerDefUid": 1, "__tilesetDefUid": 9, "intGridCsv": [0, 0, 0, 1, 2, 0],
        "autoLayerTiles": [{ "px": [0, 8], "src": [8, 0], "f": 0 }, { "px": [8, 8], "src": [8, 0], "f": 1 }],
    });
    let props =
        json!({ "__tilesetDefUid": 9, "__pxTotalOffsetX": 3, "gridTiles": [{ "px": [8, 0], "src": [0, 8], "f": 2 }] });
    let layers = [
        layer("Things", "Entities", json!({ "entityInstances": [guard] })),
        layer("Walls", "IntGrid", walls),
        layer("Props", "Tiles", props),
    ];
    json!({ "identifier": name, "pxWid": 24, "pxHei": 16, "__bgColor": "#010203", "layerInstances": layers })
}

fn project(levels: Json) -> String {
    let values = json!([{ "value": 1, "identifier": "Rock" }, { "value": 2, "identifier": "Plank" }]);
    let defs = json!({
        "layers": [{ "uid": 1, "intGridValues": values }],
        "tilesets": [{ "uid": 9, "relPath": "art/plain.png", "tileGridSize": 8 }],
    });
    serde_json::to_string_pretty(&json!({ "defs": defs, "levels": levels })).unwrap()
}

fn game(project: &str, declared: &str) -> Dir {
    let game = format!(
        "tilemap 'm' {{ file = 'world.ldtk', solid = 'Walls', legend = {{ plank = {{ solid = 'top' }} }}, {declared} }}
         game {{ map = 'm', size = {{ 24, 16 }} }} enemy 'guard' {{ state = {{ goal = false }} }}
         test('cells', function(t)
           assert(t.world:tile(0, 8).key == 'Rock' and not t.world:tile(0, 8).one_way and t.world:tile(8, 8).one_way)
           assert(#t.world:query(box(0, 0, 24, 16), 'solid') == 2 and t.world:tile(12, 1, 'Props').layer == nil)
         end)"
    );
    let dir = Dir::with(&[("g/game.lua", &game), ("g/world.ldtk", project)]);
    dir.write("g/art/plain.png", std::fs::read(repo("tests/data/tiled/plain.png")).unwrap());
    dir
}

#[test]
fn a_level_has_its_pictures_its_cells_and_its_entities() {
    let dir = game(&project(json!([level("One")])), "");
    dir.run("test g").passed();
    let guard = dir.sim("g --ticks 0 --entities --screenshot s.png")["entities"][0].take();
    assert_eq!(json!([guard["x"], guard["y"], guard["hp"], guard["goal"]]), json!([8, 0, 3, { "x": 16, "y": 8 }]));
    let picture = Image::open(&dir.path("s.png"));
    let sheet = Image::open(&dir.path("g/art/plain.png"));
    assert_eq!(picture.at(0, 0), [1, 2, 3]);
    assert_eq!(
        [picture.at(1, 8), picture.at(14, 8), picture.at(12, 7)],
        [sheet.at(9, 0), sheet.at(9, 0), sheet.at(1, 8)]
    );
}

#[test]
fn a_level_in_a_file_of_its_own_is_the_same_and_is_found_by_name() {
    let inside = game(&project(json!([level("Two")])), "").sim("g --ticks 1 --entities");
    let stub = json!({ "identifier": "Two", "pxWid": 24, "pxHei": 16, "externalRelPath": "world/Two.ldtkl" });
    let empty = json!({ "identifier": "One", "pxWid": 8, "pxHei": 8, "layerInstances": [] });
    let dir = game(&project(json!([empty, stub])), "level = 'two'");
    dir.run("sim g --ticks 1").failed(1, &["world.ldtk:", "no file `world/Two.ldtkl`"]);
    dir.write("g/world/Two.ldtkl", level("Two").to_string());
    assert_eq!(dir.sim("g --ticks 1 --entities"), inside);
}

#[test]
fn a_bad_project_is_told_with_its_file_and_cause() {
    let good = project(json!([level("One")]));
    game(&good, "level = 'Onr'").run("sim g --ticks 0").failed(1, &["game.lua:1", "did you mean `One`"]);
    for (bad, words) in [
        (good[..good.len() / 2].to_owned(), "not a whole LDtk project"),
        (good.replace("\"__cWid\": 3", "\"__cWid\": 4"), "needs 8 cells"),
        (good.replace("\"src\": [", "\"src\": [900, 0], \"was\": ["), "outside the image"),
        (good.replace("\"pxWid\"", "\"w\"").replacen('{', "{ \"jsonVersion\": \"0.2.1\",", 1), "from LDtk 0.2.1"),
    ] {
        game(&bad, "").run("sim g --ticks 0").failed(1, &["world.ldtk:", words]);
    }
}

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BLACK: [u8; 3] = [0; 3];

/// A level of 32 x 32, whose tileset is 12 x 8: eight columns of red, and a narrow tile of blue.
fn small_game(defs: Json, level: Json, lua: &str) -> Dir {
    let with = |mut base: Json, more: Json| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    let tags = json!([{ "enumValueId": "One_way", "tileIds": [0] }, { "enumValueId": "Walker", "tileIds": [1] }]);
    let tilesets = json!([
        { "uid": 9, "relPath": "t.png", "tileGridSize": 8, "enumTags": tags },
        { "uid": 8, "relPath": null, "tileGridSize": 16 },
    ]);
    let level = with(json!({ "identifier": "One", "pxWid": 32, "pxHei": 32, "__bgColor": "#000000" }), level);
    let other = json!({ "identifier": "Two", "iid": "two", "pxWid": 8, "pxHei": 8 });
    let project = json!({ "defs": with(json!({ "tilesets": tilesets }), defs), "levels": [level, other] });
    let game = format!("tilemap 'm' {{ file = 'w.ldtk' }} game {{ map = 'm', size = {{ 32, 32 }} }} {lua}");
    let dir = Dir::with(&[("g/game.lua", &game), ("g/w.ldtk", &serde_json::to_string_pretty(&project).unwrap())]);
    dir.write("g/t.png", png_of(12, 8, |x, _| if x < 8 { RED } else { BLUE }));
    dir
}

fn picture(dir: &Dir) -> Image {
    assert_eq!(dir.run("sim g --ticks 0 --screenshot s.png").succeeded().err, "");
    Image::open(&dir.path("s.png"))
}

fn tiles(set: u32, tiles: Json) -> Json {
    json!({ "layerInstances": [layer("L", "Tiles", json!({ "layerDefUid": 1, "__tilesetDefUid": set, "gridTiles": tiles }))] })
}

#[test]
fn parallax_goes_by_the_middle_of_the_view_and_may_shrink_a_layer() {
    for (scaling, expected) in [(true, [8, 8, 4, 4]), (false, [0, 0, 8, 8])] {
        let layer = json!({ "uid": 1, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scaling });
        let dir = small_game(json!({ "layers": [layer] }), tiles(9, json!([{ "px": [0, 0], "src": [0, 0] }])), "");
        assert_eq!(picture(&dir).box_of(RED), expected);
    }
}

#[test]
fn a_background_repeats_from_its_pivot() {
    let place = json!({ "topLeftPx": [20, 0], "scale": [1, 1], "cropRect": [0, 0, 12, 8] });
    let level = json!({ "bgRelPath": "t.png", "bgPos": "Repeat", "bgPivotX": 1, "__bgPos": place });
    let picture = picture(&small_game(json!({}), level, ""));
    assert_eq!([31, 27, 19, 4, 3].map(|x| picture.at(x, 30)), [BLUE, RED, BLUE, BLUE, RED]);
}

#[test]
fn an_entitys_tile_fills_it_in_each_of_the_editors_ways() {
    // Each with the box around all that is red, and around all that is blue.
    let modes = [
        ("FitInside", [0, 0, 16, 16], [16, 0, 8, 16]),
        ("Stretch", [0, 0, 16, 32], [16, 0, 8, 32]),
        ("Cover", [0, 0, 24, 32], [0; 4]),
        ("FullSizeCropped", [0, 0, 8, 8], [8, 0, 4, 8]),
        ("FullSizeUncropped", [0, 0, 8, 8], [8, 0, 4, 8]),
        ("Repeat", [0, 0, 20, 32], [8, 0, 16, 32]),
        ("NineSlice", [0, 0, 20, 32], [20, 0, 4, 32]),
    ];
    for (mode, red, blue) in modes {
        let definition = json!({ "uid": 2, "tileRenderMode": mode, "nineSliceBorders": [2, 4, 2, 2] });
        let tile = json!({ "tilesetUid": 9, "w": 12, "h": 8 });
        let entity =
            json!({ "__identifier": "Sign", "defUid": 2, "px": [0, 0], "width": 24, "height": 32, "__tile": tile });
        let level = json!({ "layerInstances": [layer("L", "Entities", json!({ "entityInstances": [entity] }))] });
        let picture =
            picture(&small_game(json!({ "entities": [definition] }), level, "patch 'tilemap:m' { solid = 'L' }"));
        assert_eq!([picture.box_of(RED), picture.box_of(BLUE)], [red, blue], "{mode}");
    }
}

#[test]
fn a_narrow_tile_at_the_edge_of_its_sheet_is_drawn_as_far_as_it_goes() {
    let placed = json!([{ "px": [0, 0], "src": [8, 0] }, { "px": [8, 0], "src": [8, 0], "f": 1 }]);
    let picture = picture(&small_game(json!({}), tiles(9, placed), ""));
    assert_eq!([3, 4, 11, 12].map(|x| picture.at(x, 0)), [BLUE, BLACK, BLACK, BLUE]);
}

#[test]
fn tags_act_in_any_case_and_a_flipped_tile_spawns_flipped() {
    let placed = json!([{ "px": [0, 0], "src": [0, 0] }, { "px": [8, 0], "src": [8, 0], "f": 2 }]);
    let lua = "patch 'tilemap:m' { solid = 'L', legend = { walker = 'walker' } } entity 'walker' {}
        test('tags', function(t) assert(t.world:tile(1, 1).one_way and t.world:first('walker').flip_y) end)";
    small_game(json!({}), tiles(9, placed), lua).run("test g").passed();
}

#[test]
fn a_layer_of_the_editors_icons_is_solid_and_says_that_it_is_not_drawn() {
    let lua = "patch 'tilemap:m' { solid = 'L' } patch 'game' { on_start = function(w) print(w:tile(1, 1).layer) end }";
    let said = small_game(json!({}), tiles(8, json!([{ "px": [0, 0], "src": [0, 0] }])), lua).run("sim g --ticks 0");
    assert!(["solid\n", "own icons", "w.ldtk:"].iter().all(|words| said.err.contains(words)), "{}", said.err);
}

#[test]
fn scripts_read_a_levels_fields_its_place_and_its_neighbours() {
    let level = json!({
        "worldX": 64, "__neighbours": [{ "levelIid": "two", "dir": "e" }],
        "fieldInstances": [{ "__identifier": "music", "__value": "cave" }],
    });
    let lua = "test('level', function(t)
        local level = t.world:properties()
        assert(level.music == 'cave' and level.name == 'One' and level.world_x == 64)
        assert(level.neighbours[1].level == 'Two' and level.neighbours[1].direction == 'e')
      end)";
    small_game(json!({}), level, lua).run("test g").passed();
}

#[test]
fn a_project_from_before_version_1_loads() {
    let defs =
        json!({ "layers": [{ "uid": 1, "intGridValues": [{ "identifier": "Rock" }, { "identifier": "Ice" }] }] });
    let cells = json!({ "layerDefUid": 1, "intGrid": [{ "coordId": 4, "v": 1 }] });
    let lua = "test('old', function(t) assert(t.world:tile(9, 9).key == 'Ice' and not t.world:tile(1, 1)) end)";
    small_game(defs, json!({ "layerInstances": [layer("L", "IntGrid", cells)] }), lua).run("test g").passed();
}
