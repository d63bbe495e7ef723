//! Levels from LDtk.

use crate::common::{Dir, Image, repo};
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
        (good.replace("\"tileGridSize\": 8", "\"tileGridSize\": 80"), "outside the image"),
    ] {
        game(&bad, "").run("sim g --ticks 0").failed(1, &["world.ldtk:", words]);
    }
}
