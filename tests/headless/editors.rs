//! What Tiled can say beyond where its tiles are: shapes, properties, classes, flips, blend modes and parallax.

use crate::common::{Dir, Image, png_of};
use crate::for_all;
use proptest::prelude::*;
use serde_json::json;

const ORANGE: [u8; 3] = [200, 100, 40];
const GREY: [u8; 3] = [64, 128, 192];

/// A map of 4 x 4 cells of 8 pixels. Its second line has the tileset, whose first tile is orange and its second grey.
fn map(attributes: &str, tiles: &str, layers: &str, lua: &str) -> Dir {
    let map = format!(
        "<map orientation='orthogonal' width='4' height='4' tilewidth='8' tileheight='8' {attributes}>
         <tileset firstgid='1' tilewidth='8' tileheight='8'><image source='t.png'/>{tiles}</tileset>
         {layers}</map>"
    );
    let game = format!(
        "tilemap 'm' {{ file = 'maps/m.tmx' }} game {{ map = 'm', size = {{ 32, 32 }}, background = '#000' }}\n{lua}"
    );
    let dir = Dir::with(&[("g/game.lua", &game), ("g/maps/m.tmx", &map)]);
    dir.write("g/maps/t.png", png_of(16, 8, |x, _| if x < 8 { ORANGE } else { GREY }));
    dir
}

/// With one tile, at its top left.
fn tile_layer(attributes: &str, inside: &str, gid: u32) -> String {
    format!("<layer {attributes} width='1' height='1'>{inside}<data encoding='csv'>{gid}</data></layer>")
}

fn objects(inside: &str) -> String {
    format!("<objectgroup name='Walls'>{inside}</objectgroup>")
}

fn properties(inside: &str) -> String {
    format!("<properties>{inside}</properties>")
}

const SOLID: &str = "patch 'tilemap:m' { solid = 'Walls' }";

/// Runs some Lua on the world `w`, in which `solid(x, y)` asks for a wall.
#[track_caller]
fn holds(dir: &Dir, lua: &str) {
    let solid = "local function solid(x, y) return #w:query(point(x, y), 'solid') > 0 end";
    dir.write("g/a_test.lua", format!("test('it', function(t) local w = t.world {solid}\n{lua} end)"));
    let ran = dir.run("test g");
    assert_eq!(ran.err, "", "{}", ran.out);
    ran.passed();
}

#[track_caller]
fn picture(dir: &Dir) -> Image {
    assert_eq!(dir.run("sim g --ticks 0 --screenshot s.png").succeeded().err, "");
    Image::open(&dir.path("s.png"))
}

#[test]
fn any_polygon_is_solid_where_the_editor_fills_it() {
    let corner = (0..30i32, 0..30i32);
    let corners =
        prop_oneof![9 => prop::collection::vec(corner.clone(), 3..12), 1 => prop::collection::vec(corner, 60)];
    for_all(60, corners, |corners| {
        let is_inside = |x: f64, y: f64| {
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let edges = edges.map(|(a, b)| [a.0, a.1, b.0, b.1].map(f64::from));
            let is_to_the_left =
                |&[x1, y1, x2, y2]: &[f64; 4]| (y1 < y) != (y2 < y) && x1 + (x2 - x1) * (y - y1) / (y2 - y1) < x;
            edges.filter(is_to_the_left).count() % 2 == 1
        };
        let places = (0..100).map(|index| (f64::from(index % 10) * 3.0 + 0.3137, f64::from(index / 10) * 3.0 + 0.7219));
        let asked: String = places.map(|(x, y)| format!("assert(solid({x}, {y}) == {})\n", is_inside(x, y))).collect();
        let points: String = corners.iter().map(|(x, y)| format!("{x},{y} ")).collect();
        holds(&map("", "", &objects(&format!("<object><polygon points='{points}'/></object>")), SOLID), &asked);
    });
}

#[test]
fn a_polygon_of_many_corners_a_capsule_and_a_flat_box_are_solid() {
    let teeth: String = (0..600).map(|index| format!("{},{} ", index * 10, index % 2 * 3)).collect();
    let shapes = format!(
        "<object y='40'><polygon points='{teeth} 5990,20 0,20'/></object>
         <object width='32' height='16'><capsule/></object> <object y='80' width='32'/>"
    );
    let asked = "assert(solid(4001, 50) and not solid(4001, 61))
        assert(solid(16, 1) and solid(1, 8) and not solid(1, 1)) assert(w:raycast(5, 70, 5, 90, 'solid'))";
    holds(&map("", "", &objects(&shapes), SOLID), asked);
}

#[test]
fn a_tiles_crossed_shape_is_solid_and_a_stretched_circle_is_an_ellipse() {
    let tiles = "<tile id='0'><objectgroup><object><polygon points='0,0 8,8 8,0 0,8'/></object></objectgroup></tile>
        <tile id='1'><objectgroup><object width='8' height='8'><ellipse/></object></objectgroup></tile>";
    let layers = tile_layer("name='Walls'", "", 1) + &objects("<object gid='2' y='24' width='32' height='8'/>");
    holds(
        &map("", tiles, &layers, SOLID),
        "assert(solid(1, 4.1) and not solid(4.1, 1) and solid(2, 20) and not solid(16, 14))",
    );
}

const PROJECT: &str = r##"{ "propertyTypes": [
  { "name": "Stats", "type": "class", "members": [
    { "name": "speed", "type": "int", "value": 2 }, { "name": "armour", "type": "int", "value": 3 },
    { "name": "glow", "type": "color", "value": "" } ] },
  { "name": "bat", "type": "class", "members": [
    { "name": "hp", "type": "int", "value": 5 },
    { "name": "stats", "type": "class", "propertyType": "Stats", "value": { "armour": 4 } } ] },
  { "name": "Cave", "type": "class", "members": [{ "name": "dark", "type": "bool", "value": true }] },
  { "name": "Mood", "type": "enum", "values": ["calm", "angry"] } ] }"##;

const BAT: &str =
    "enemy 'bat' { hp = 1, state = { loot = false, price = 0, mood = '', stats = { speed = 1, luck = 7 } } }";

const BATS: &str = "local bats = {}
    for bat in w:each('bat') do bats[#bats + 1] = bat end
    local first, second = bats[1], bats[2]
    assert(first.hp == 5 and first.stats.speed == 2 and first.stats.armour == 4 and first.stats.luck == 7)
    assert(second.stats.speed == 9 and second.stats.glow == '#102030' and second.stats.luck == 7)
    assert(second.loot[1] == 10 and second.loot[2] == 'key' and second.loot[3][1] == true and #second.loot == 3)
    assert(second.price == 5e9 and second.mood == 'angry' and w:properties().dark)";

#[test]
fn every_type_of_property_is_read_over_the_defaults_of_its_class() {
    let set = properties(
        "<property name='stats' type='class' propertytype='Stats'><properties>
           <property name='speed' type='int' value='9'/><property name='glow' type='color' value='#ff102030'/>
         </properties></property>
         <property name='loot' type='list'><item type='int' value='10'/><item value='key'/>
           <item type='list'><item type='bool' value='true'/></item></property>
         <property name='price' type='float' value='5e+09'/><property name='mood' propertytype='Mood' value='angry'/>",
    );
    let dir = map("class='Cave'", "", &objects(&format!("<object type='bat'/><object type='bat'>{set}</object>")), BAT);
    holds(&dir, "assert(w:first('bat').hp == 1)");
    dir.write("g/Game.tiled-project", PROJECT);
    holds(&dir, BATS);

    dir.run("export g --out out").succeeded();
    dir.run("sim g --ticks 2 --record r.replay").succeeded();
    let export = std::process::Command::new(dir.path("out/g")).arg("--verify").arg(dir.path("r.replay")).output();
    assert!(export.unwrap().status.success());
}

#[test]
fn the_same_properties_come_from_json() {
    let loot = json!([{ "type": "int", "value": 10 }, { "type": "string", "value": "key" },
        { "type": "list", "value": [{ "type": "bool", "value": true }] }]);
    let set = json!([
        { "name": "stats", "type": "class", "propertytype": "Stats", "value": { "speed": 9, "glow": "#ff102030" } },
        { "name": "loot", "type": "list", "value": loot },
        { "name": "price", "type": "float", "value": 5e9 },
        { "name": "mood", "type": "string", "propertytype": "Mood", "value": "angry" },
    ]);
    let layer =
        json!({ "type": "objectgroup", "objects": [{ "type": "bat" }, { "template": "bat.tj", "properties": set }] });
    let map_json = json!({ "type": "map", "class": "Cave", "tilewidth": 8, "tileheight": 8, "layers": [layer] });
    let dir = map("", "", "", &format!("{BAT} patch 'tilemap:m' {{ file = 'maps/m.tmj' }}"));
    dir.write("g/maps/m.tmj", map_json.to_string());
    dir.write("g/maps/bat.tj", json!({ "type": "template", "object": { "type": "bat" } }).to_string());
    dir.write("g/maps/Game.tiled-project", PROJECT);
    holds(&dir, BATS);
}

#[test]
fn json_from_before_tiled_1_2_loads_and_a_fault_in_json_has_its_line() {
    let old = r#"{ "version": 1, "tilewidth": 8, "tileheight": 8, "properties": { "wind": "3" }, "propertytypes": { "wind": "int" },
      "tilesets": [{ "firstgid": 1, "image": "t.png", "tilewidth": 8, "tileheight": 8,
        "tiles": { "1": { "type": "ice" } }, "tileproperties": { "1": { "grip": 0.5 } } }],
      "layers": [{ "type": "tilelayer", "width": 2, "height": 1, "data": [0, 2] }] }"#;
    let dir = map("", "", "", "patch 'tilemap:m' { file = 'maps/m.json' }");
    dir.write("g/maps/m.json", old);
    holds(&dir, "assert(w:tile(9, 1).key == 'ice' and w:tile(9, 1).grip == 0.5 and w:properties().wind == 3)");
    let endless = format!("\"layers\": {}", "[{ \"type\": \"group\", \"layers\": ".repeat(999));
    for (from, to, line, words) in [
        ("[0, 2]", "[0, 9]", 4, "tile 9"),
        ("t.png", "gone.png", 2, "gone.png"),
        ("\"width\": 2,", "\"width\": 2", 4, "not whole JSON"),
        ("\"layers\": [", &format!("{endless} [] {}, \"x\": [", "}]".repeat(999)), 4, "deep"),
    ] {
        dir.write("g/maps/m.json", old.replace(from, to));
        dir.run("sim g --ticks 0").failed(1, &[&format!("m.json:{line}"), words]);
    }
}

#[test]
fn classes_that_hold_each_other_are_refused_quickly() {
    let members =
        [1, 2, 3].map(|name| json!({ "name": name.to_string(), "type": "class", "propertyType": "A", "value": {} }));
    let dir = map("class='A'", "", "", "");
    dir.write("g/p.tiled-project", json!({ "propertyTypes": [{ "name": "A", "members": members }] }).to_string());
    dir.run("sim g --ticks 0").failed(1, &["p.tiled-project:1", "nested"]);
}

#[test]
fn scripts_read_the_properties_of_layers_and_the_objects_that_spawn_nothing() {
    let one_way = properties("<property name='One_way' type='bool' value='true'/>");
    let layers = format!(
        "<group>{}{}</group>{}<objectgroup name='Marks'><object name='start' x='3' y='4'><point/></object></objectgroup>",
        properties("<property name='wind' type='int' value='2'/>"),
        tile_layer("name='Walls'", &one_way, 1),
        tile_layer("name='Walls' offsetx='8'", "", 1),
    );
    let asked = "assert(w:properties('walls').wind == 2 and next(w:properties()) == nil)
        assert(w:tile(1, 1).one_way and not w:tile(9, 1).one_way)
        w:set_tile(1, 1, 2) assert(w:tile(1, 1).one_way)
        local start = w:objects('Marks')[1] assert(start.name == 'start' and start.y == 4 and #w:objects() == 1)";
    holds(&map("", "", &layers, SOLID), asked);
}

#[test]
fn what_is_spawned_lies_as_its_tile_is_drawn_however_that_is_flipped() {
    let uneven = png_of(16, 8, |x, y| if x < 3 && y < 2 { ORANGE } else { [15 * x as u8, 30 * y as u8, 9] });
    for flips in 0..8u32 {
        let gid = flips << 29 | 1;
        let as_object = objects(&format!("<object gid='{gid}' x='8' y='16'/>"));
        let layers = [tile_layer("offsetx='8' offsety='8'", "", gid), as_object];
        // Only a cell can be flipped along its diagonal.
        for layer in &layers[..if flips & 1 == 1 { 1 } else { 2 }] {
            let [drawn, spawned] = ["", "<tile id='0' type='crab'/>"].map(|tiles| {
                let lua = "patch 'tilemap:m' { legend = { crab = 'crab' } }
                    entity 'crab' { sprite = { image = 'maps/t.png', frame = { 8, 8 } } }";
                let dir = map("", tiles, layer, lua);
                dir.write("g/maps/t.png", &uneven);
                assert_eq!(dir.sim("g --ticks 0")["counts"].as_object().unwrap().len(), usize::from(!tiles.is_empty()));
                picture(&dir).pixels
            });
            assert!(drawn == spawned && drawn.contains(&ORANGE), "{layer}");
        }
    }
}

#[test]
fn a_hidden_object_spawns_hidden_and_a_faint_one_faint() {
    let layers = "<objectgroup visible='0'><object type='bat'/></objectgroup>
        <objectgroup><object type='bat' visible='0'/><object type='bat' opacity='0.25'/></objectgroup>";
    let report = map("", "", layers, "enemy 'bat' {}").sim("g --ticks 0 --entities");
    let looks =
        [0, 1, 2].map(|index| json!([report["entities"][index]["visible"], report["entities"][index]["alpha"]]));
    assert_eq!(json!(looks), json!([[false, 1], [false, 1], [true, 0.25]]));
}

#[test]
fn what_a_game_does_not_get_is_named_once_with_its_line() {
    let note = properties("<property name='note' value='move this'/>");
    let cases = [
        (objects(&format!("<object type='bat'>{note}</object>").repeat(3)), "unknown field `note`"),
        (objects("<object sparkle='1' width='1' height='1'/>"), "`sparkle` in <object>"),
        (objects("<object width='9' height='9'><star/></object>"), "`star` in <object>"),
        (objects("<object x='9'/>"), "no shape"),
        (
            "<objectgroup name='Walls'/><objectgroup><object><text>Hi</text></object></objectgroup>".into(),
            "text object",
        ),
        ("<objectgroup name='Walls' mode='dissolve'/>".into(), "`dissolve`"),
        ("<objectgroup name='Walls' tintcolor='#f00'><object type='bat'/></objectgroup>".into(), "its tint"),
        (objects(&properties("<property name='at' type='vector' value='1 2'/>")), "`vector`"),
        (tile_layer("name='Walls'", &properties("<property name='layer' value='hazrd'/>"), 1), "`hazrd`"),
    ];
    for (layers, words) in cases {
        let said = map("", "", &layers, &format!("{SOLID} enemy 'bat' {{}}")).run("sim g --ticks 0").succeeded().err;
        assert!(said.contains(words) && said.contains("m.tmx:3") && said.matches("warning").count() == 1, "{said}");
    }
}

#[test]
fn blend_modes_and_an_objects_opacity_are_drawn() {
    let modes = [
        ("multiply", [50, 50, 30]),
        ("screen", [214, 178, 202]),
        ("overlay", [173, 100, 60]),
        ("darken", [64, 100, 40]),
        ("lighten", [200, 128, 192]),
        ("color-dodge", [255, 201, 162]),
        ("color-burn", [36, 0, 0]),
        ("hard-light", [100, 101, 149]),
        ("soft-light", [179, 100, 71]),
        ("difference", [136, 28, 152]),
        ("exclusion", [164, 128, 172]),
        ("add", [255, 228, 232]),
    ];
    for (mode, expected) in modes {
        let layers = tile_layer("", "", 1) + &tile_layer(&format!("mode='{mode}'"), "", 2);
        let shown = picture(&map("", "", &layers, "")).at(1, 1);
        assert!(shown.iter().zip(expected).all(|(shown, expected)| shown.abs_diff(expected) <= 1), "{mode}: {shown:?}");
    }
    assert_eq!(picture(&map("", "", &objects("<object gid='1' y='8' opacity='0.25'/>"), "")).at(1, 1), [50, 25, 10]);
}

#[test]
fn parallax_offsets_and_fitting_put_pictures_where_the_editor_does() {
    let far = tile_layer("parallaxx='0.5' parallaxy='0.5'", "", 1);
    let image = |attributes: &str| format!("<imagelayer {attributes}><image source='t.png'/></imagelayer>");
    let cases = [
        (map("", "", &far, ""), [8, 8, 8, 8]),
        (map("parallaxoriginx='4' parallaxoriginy='16'", "", &far, ""), [6, 0, 8, 8]),
        (
            map(
                "",
                "",
                &far.replace("<layer", "<layer name='Far'"),
                "patch 'tilemap:m' { layers = { Far = { parallax = 0 } } }",
            ),
            [0, 0, 8, 8],
        ),
        (map("", "", &image("x='3' y='5' offsetx='3' offsety='5'"), ""), [3, 5, 8, 8]),
        (map("", "", &image("x='3' y='5'"), ""), [3, 5, 8, 8]),
    ];
    for (dir, expected) in cases {
        assert_eq!(picture(&dir).box_of(ORANGE), expected);
    }
    let dir = map("", "", &objects("<object gid='1' y='16' width='32' height='16'/>"), "");
    dir.write("g/maps/m.tmx", dir.read("g/maps/m.tmx").replace("firstgid", "fillmode='preserve-aspect-fit' firstgid"));
    assert_eq!(picture(&dir).box_of(ORANGE), [8, 0, 16, 16]);
}

#[test]
fn jpeg_gif_and_bmp_load_and_a_gif_plays() {
    let filled = |color: [u8; 3]| image::DynamicImage::from(image::RgbImage::from_pixel(8, 8, image::Rgb(color)));
    for name in ["sky.jpg", "sky.GIF", "sky.bmp"] {
        let dir = map("", "", &format!("<imagelayer><image source='{name}'/></imagelayer>"), "");
        let path = dir.path(&format!("g/maps/{name}"));
        if name == "sky.jpg" {
            std::fs::copy(crate::common::repo("tests/data/orange.jpg"), &path).unwrap();
        } else {
            filled(ORANGE).save(&path).unwrap();
        }
        assert!(picture(&dir).at(4, 4).iter().zip(ORANGE).all(|(shown, drawn)| shown.abs_diff(drawn) <= 2), "{name}");
        std::fs::write(&path, &std::fs::read(&path).unwrap()[..20]).unwrap();
        dir.run("sim g --ticks 0").failed(1, &["m.tmx:3", "is not a whole"]);
    }
    let dir = map("", "", &objects("<object type='a'/>"), "entity 'a' { sprite = { image = 'a.gif' } }");
    let delay = image::Delay::from_numer_denom_ms(100, 1);
    let frames = [ORANGE, GREY].map(|color| image::Frame::from_parts(filled(color).into_rgba8(), 0, 0, delay));
    let file = std::fs::File::create(dir.path("g/a.gif")).unwrap();
    image::codecs::gif::GifEncoder::new(file).encode_frames(frames).unwrap();
    for (ticks, color) in [(5, ORANGE), (7, GREY), (13, ORANGE)] {
        dir.sim(&format!("g --ticks {ticks} --screenshot s.png"));
        assert_eq!(Image::open(&dir.path("s.png")).at(1, 1), color);
    }
}
