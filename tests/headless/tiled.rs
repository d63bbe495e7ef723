//! Maps from Tiled. Those in `tests/data/tiled` are our own, and `make.sh` there has Tiled draw what is expected.

use crate::common::{Dir, Image, repo};
use serde_json::json;

const BACKGROUND: [u8; 3] = [9, 30, 70];

/// A copy of the maps, with a game beside them.
fn with_our_maps(game: &str) -> Dir {
    let dir = Dir::with(&[("g/game.lua", game)]);
    let root = repo("tests/data/tiled");
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        dir.write(&format!("g/{name}"), std::fs::read(entry.path()).unwrap());
    }
    dir
}

/// What Tiled drew, on the background. `.ci/run` has it drawn afresh, and names the folder.
fn expected(name: &str) -> Image {
    let folder = std::env::var("MOONBOX_TEST_TILED").unwrap_or(repo("tests/data/tiled/expected"));
    let file = std::io::Cursor::new(std::fs::read(format!("{folder}/{name}.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let over_background = |pixel: &[u8]| {
        let alpha = f64::from(pixel[3]) / 255.0;
        [0, 1, 2].map(|at| (f64::from(pixel[at]) * alpha + f64::from(BACKGROUND[at]) * (1.0 - alpha)).round() as u8)
    };
    Image { width: info.width as usize, pixels: bytes.chunks(4).map(over_background).collect() }
}

/// By how many levels the worst channel of the worst pixel is off.
fn difference(map: &str, ticks: u32, name: &str) -> u8 {
    let expected = expected(name);
    let size = format!("{{ {}, {} }}", expected.width, expected.pixels.len() / expected.width);
    // Tiled's picture has room for the offsets of layers, in which a map would lie in the middle.
    let bounds = if name == "infinite" { "nil" } else { &size };
    let game = format!(
        "tilemap 'm' {{ file = '{map}' }} game {{ map = 'm', size = {size}, bounds = {bounds}, background = '#091e46' }}"
    );
    let dir = with_our_maps(&game);
    assert_eq!(dir.run(&format!("sim g --ticks {ticks} --screenshot s.png")).succeeded().err, "");
    let ours = Image::open(&dir.path("s.png"));
    let channels = ours.pixels.as_flattened().iter().zip(expected.pixels.as_flattened());
    channels.map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn every_feature_matches_tileds_own_picture_pixel_for_pixel() {
    for name in ["encodings", "tilesets", "flips", "order", "groups", "images", "objects", "animated", "infinite"] {
        assert_eq!(difference(&format!("{name}.tmx"), 0, name), 0, "{name}");
        assert_eq!(difference(&format!("{name}.tmj"), 0, name), 0, "{name} as JSON");
    }
    assert_eq!(difference("animated.tmx", 12, "animated-later"), 0);
    assert!(difference("animated.tmx", 0, "animated-later") > 0);
    // Tiled's rasteriser draws no templates, so the same objects are written out for it.
    assert_eq!(difference("sets/templated.tmx", 0, "objects"), 0);
    // Qt rounds in other places when it blends.
    assert!(difference("opacity.tmx", 0, "opacity") <= 1);
}

const ROOM: &str = r##"<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
 <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="plain.png"/>
  <tile id="1" class="Ramp"><properties><property name="grip" type="float" value="0.5"/></properties>
   <objectgroup><object x="0" y="0"><polygon points="0,8 8,0 8,8"/></object></objectgroup></tile>
 </tileset>
 <layer name="Walls" width="3" height="2"><data encoding="csv">0,0,0,1,2,2147483650</data></layer>
 <objectgroup name="Things" offsetx="1">
  <object id="1" type="Coin" x="4" y="2" width="5" height="6">
   <properties><property name="Value" type="int" value="7"/><property name="color" type="color" value="#ff102030"/></properties>
  </object>
 </objectgroup>
 <objectgroup name="Ledges"><object id="2" x="40" y="0" width="10" height="4"/></objectgroup>
</map>"##;

fn room(map: &str, more: &str) -> Dir {
    let game = "tilemap 'm' { file = 'room.tmx', solid = { 'walls', 'Ledges' } } game { map = 'm' }
        pickup 'coin' { state = { value = 1, w = 0 } }";
    let dir = with_our_maps(&format!("{game} {more}"));
    dir.write("g/room.tmx", map);
    dir
}

#[test]
fn objects_spawn_with_their_properties_and_tiles_have_their_own_shapes() {
    let tests = "test('shapes', function(t)
        local function height_at(x) return (select(2, t.world:raycast(x, -5, x, 30, 'solid')).y + 1e-9) // 1 end
        assert(height_at(4) == 8 and height_at(10) == 14 and height_at(22) == 14 and height_at(45) == 0)
        assert(t.world:tile(10, 10).key == 'Ramp' and t.world:tile(10, 10).grip == 0.5 and t.world:tile(1, 9).key == 1)
      end)";
    let dir = room(ROOM, tests);
    dir.run("test g").passed();
    let coin = dir.sim("g --ticks 0 --entities")["entities"][0].take();
    assert_eq!(json!([coin["x"], coin["y"], coin["value"], coin["w"], coin["color"]]), json!([5, 2, 7, 5, "#102030"]));
}

#[test]
fn a_class_that_names_no_type_is_a_warning() {
    let warning = room(&ROOM.replace("Coin", "Coim"), "").run("sim g --ticks 0").succeeded().err;
    assert!(warning.contains("room.tmx:8") && warning.contains("did you mean `coin`"), "{warning}");
}

#[test]
fn a_bad_map_is_told_with_its_file_line_and_cause() {
    for (from, to, line, words) in [
        ("orthogonal", "isometric", 1, "this map is isometric"),
        ("plain.png", "gone.png", 2, "no file `gone.png`"),
        ("plain.png", "../../plain.png", 2, "outside the pack"),
        ("0,0,0,1,", "0,0,1,", 6, "6 cells"),
        ("0,0,0,1,", "0,0,0,99,", 6, "99"),
        ("width=\"3\" height=\"2\"><data", "width=\"90000\" height=\"90000\"><data", 6, "cells"),
        ("\"Value\"", "\"visible\"", 8, "visible"),
        ("</layer>", "", 13, "layer"),
    ] {
        room(&ROOM.replace(from, to), "").run("sim g --ticks 0").failed(1, &[&format!("room.tmx:{line}"), words]);
    }
    room(&ROOM.replace("Walls", "Wall"), "").run("sim g --ticks 0").failed(1, &["game.lua:1", "did you mean `Wall`"]);
}

#[test]
fn no_damage_to_a_map_is_worse_than_an_error() {
    let maps = ["encodings.tmx", "objects.tmx", "infinite.tmx", "groups.tmx", "objects.tmj", "infinite.tmj"];
    let root = repo("tests/data/tiled");
    let read = |name: &str| std::fs::read(format!("{root}/{name}")).unwrap();
    let pieces = ["", "-1", "0", "99999999999", "1e300", "nan", "\"", "<", "4294967295"];
    crate::for_all(400, (0..maps.len(), 0.0..1.0, 0..6usize, 0..pieces.len()), |(map, share, length, piece)| {
        let mut text = read(maps[map]);
        let starts: Vec<usize> = (1..text.len() - 6).filter(|&at| b"\":".contains(&text[at - 1])).collect();
        let at = starts[(share * starts.len() as f64) as usize];
        let end = text[at..].iter().take(length).take_while(|byte| !b"\",".contains(byte)).count();
        text.splice(at..at + end, pieces[piece].bytes());
        let assets =
            ["plain.png", "sets/gaps.tsx", "sets/gaps.png", "sets/props.tsx", "sets/tall.png", "sets/wide.png"];
        let game = "tilemap 'm' { file = 'm.tmx' } game { map = 'm' }";
        let files =
            assets.map(|name| (name, read(name))).into_iter().chain([("m.tmx", text), ("game.lua", game.into())]);
        match moonbox::Game::load(&moonbox::Packs::from_files("g", files), 1) {
            Ok(mut game) => game.step(0).unwrap(),
            Err(faults) => assert!(faults.0[0].file().is_some(), "{faults}"),
        }
    });
}
