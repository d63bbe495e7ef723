//! Files as people really save and type them give the same game as clean ones.

use crate::common::{Dir, Image};
use moonbox::{Game, Packs};
use std::io::Write;

const CLEAN: &str = "game { size = { 4, 2 }, background = '#000', actions = { go = { 'space' } },
  on_start = function(world) world:spawn('a') end }
entity 'a' { state = { text = [[one
two]] }, sprite = { pixels = [[
  #.#.
  .#..
]] } }
";

/// The hash and the picture.
#[track_caller]
fn outcome(dir: &Dir, pack: &str) -> (String, Vec<[u8; 3]>) {
    let mut command = dir.command("sim --ticks 1 --screenshot out.png");
    let hash = crate::common::Ran::of(command.arg(pack)).succeeded().json()["hash"].to_string();
    (hash, Image::open(&dir.path("out.png")).pixels)
}

#[test]
fn encodings_line_ends_spaces_and_letter_case() {
    let dir = Dir::with(&[("clean/game.lua", CLEAN)]);
    let clean = outcome(&dir, "clean");
    assert_eq!(clean.1.iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), [255, 0, 255, 0, 0, 255, 0, 0]);
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}-- 石头\n{CLEAN}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let variants = [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        format!("-- 这是注释\n{CLEAN}").into_bytes(),
        CLEAN.replace("#.#.\n", "#.#. \t\n").replace("  .#..", "\t.#..  ").into_bytes(),
        CLEAN.replace("'space'", "'Space'").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        dir.write("Андрей/ü mod/Game.LUA", variant);
        assert_eq!(outcome(&dir, "Андрей/ü mod"), clean);
    }
    dir.write("latin/game.lua", [CLEAN.as_bytes(), b"-- caf\xe9\n"].concat());
    dir.run("sim latin").failed(1, &["not UTF-8", "game.lua:8"]);
}

fn encode(color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 85, 85, 85][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn with_image(path: &str) -> String {
    format!(
        "game {{ size = {{ 2, 1 }}, on_start = function(world) world:spawn('a') end }} entity \
            'a' {{ sprite = {{ image = [[{path}]] }} }}"
    )
}

#[test]
fn every_kind_of_png_and_every_way_to_write_its_path() {
    use png::{BitDepth::*, ColorType::*};
    let images = [
        encode(Rgba, Eight, &[255, 255, 255, 255, 85, 85, 85, 255]),
        encode(Rgb, Sixteen, &[255, 255, 255, 255, 255, 255, 85, 85, 85, 85, 85, 85]),
        encode(Indexed, One, &[0b0100_0000]),
        encode(Grayscale, Two, &[0b1101_0000]),
        encode(GrayscaleAlpha, Sixteen, &[255, 255, 255, 255, 85, 85, 255, 255]),
    ];
    for (image, path) in
        images.iter().zip(["art/é.PNG", "art\\é.PNG", "./Art/É.png", "art/e\u{301}.png", "x/../art/é.PNG"])
    {
        let dir = Dir::with(&[("g/game.lua", &with_image(path))]);
        dir.write("g/art/é.PNG", image);
        assert_eq!(outcome(&dir, "g").1, [[255; 3], [85; 3]], "{path}");
    }
}

/// Two frames of 2 x 1 pixels that last 50 ms each, under the tag `blink`.
fn aseprite() -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let sized = |body: Vec<u8>| [(body.len() as u32 + 4).to_le_bytes().to_vec(), body].concat();
    let layer = sized([words(&[0x2004, 1, 0, 0, 0, 0, 0, 255, 0, 1]), b"L".to_vec()].concat());
    let tags = sized([words(&[0x2018, 1, 0, 0, 0, 0, 0, 1]), vec![0; 13], words(&[5]), b"blink".to_vec()].concat());
    let cel = |color: [u8; 4]| {
        sized([words(&[0x2005, 0, 0, 0]), vec![255, 0, 0], vec![0; 7], words(&[2, 1]), color.repeat(2)].concat())
    };
    let frame = |chunks: &[Vec<u8>]| {
        sized([words(&[0xf1fa, chunks.len() as u16, 50, 0, chunks.len() as u16, 0]), chunks.concat()].concat())
    };
    let mut header = words(&[0xa5e0, 2, 2, 1, 32, 1, 0, 50]);
    header.resize(124, 0);
    sized([header, frame(&[layer, tags, cel([255, 0, 0, 255])]), frame(&[cel([0, 0, 255, 255])])].concat())
}

#[test]
fn an_aseprite_file_loads_with_its_tags_as_animations() {
    let dir =
        Dir::with(&[("g/game.lua", &with_image("a.aseprite").replace("sprite = {", "pose = 'blink', sprite = {"))]);
    dir.write("g/a.aseprite", aseprite());
    for (ticks, color) in [(2, [255, 0, 0]), (3, [0, 0, 255]), (6, [255, 0, 0])] {
        dir.sim(&format!("g --ticks {ticks} --screenshot out.png"));
        assert_eq!(Image::open(&dir.path("out.png")).pixels, [color; 2]);
    }
    dir.write("g/a.aseprite", &aseprite()[..150]);
    dir.run("sim g").failed(1, &["game.lua:1", "a.aseprite"]);
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_is_the_same_pack_under_the_same_limits() {
    let game = with_image("art/a.png");
    let image = encode(png::ColorType::Grayscale, png::BitDepth::Eight, &[1, 2]);
    let dir = Dir::with(&[("g/game.lua", &game)]);
    dir.write("g/art/a.png", &image);
    dir.write("flat.zip", zipped(&[("game.lua", game.as_bytes()), ("art/a.png", &image)]));
    dir.write(
        "wrapped.ZIP",
        zipped(&[
            ("README.md", b""),
            ("g/game.lua", game.as_bytes()),
            ("g/art/a.png", &image),
            ("__MACOSX/g/._game.lua", b"\0"),
        ]),
    );
    assert_eq!([outcome(&dir, "flat.zip"), outcome(&dir, "wrapped.ZIP")], [outcome(&dir, "g"), outcome(&dir, "g")]);
    dir.write("m.lua", "require 'g:game'");
    dir.sim("wrapped.ZIP --mod m.lua --ticks 0");
    let bad = [
        (zipped(&[("../game.lua", b"game {}")]), "outside the pack"),
        (zipped(&[("game.lua", b"io.open('x')")]), "bad.zip/game.lua:1"),
        (zipped(&[("game.lua", game.as_bytes()), ("art/a.png", &vec![0; 33 << 20])]), "limit of 32 MiB"),
        (b"PK and then nothing".to_vec(), "cannot read bad.zip"),
    ];
    for (bytes, cause) in bad {
        dir.write("bad.zip", bytes);
        dir.run("sim bad.zip").failed(1, &[cause]);
    }
}

#[test]
fn a_pack_from_bytes_is_the_same_pack_as_on_disk() {
    let game = with_image("art/a.png");
    let image = encode(png::ColorType::Grayscale, png::BitDepth::Eight, &[1, 2]);
    let files = [("game.lua", game.as_bytes()), ("art/a.png", &image), (".hidden.lua", b"not Lua")];
    let patch = [("m.lua", &b"require 'g:game' patch 'a' { vx = 3 }"[..])];
    let dir = Dir::new();
    for (name, bytes) in files {
        dir.write(&format!("g/{name}"), bytes);
    }
    dir.write("m.lua", patch[0].1);
    let report = |packs: Packs| {
        let mut game = Game::load(&packs, 1).unwrap();
        game.step(0).unwrap();
        game.report(true).unwrap()
    };
    let on_disk = report(Packs::new(dir.path("g")).with_mod(dir.path("m.lua")));
    assert_eq!(report(Packs::from_files("g", files).with_mod_zip("m", zipped(&patch))), on_disk);
    assert_eq!(report(Packs::from_zip("g", zipped(&files)).with_mod_files("m", patch)), on_disk);
    assert_ne!(report(Packs::from_files("g", files)), on_disk);
}

#[test]
fn bad_bytes_get_a_clear_message() {
    let game = [("game.lua", "game {}")];
    let cases = [
        (Packs::from_zip("g", "PK and then nothing"), "cannot read g"),
        (Packs::from_files("g", [("../game.lua", "game {}")]), "outside the pack"),
        (
            Packs::from_files("g", [("g.lua", with_image("a.png").into()), ("a.png", vec![0; 33 << 20])]),
            "limit of 32 MiB",
        ),
        (Packs::from_files("runner", [("game.lua", "game {")]), "runner/game.lua:1"),
        (Packs::from_files("g", game).with_mod_files("g", game), "two packs are named `g`"),
    ];
    for (packs, cause) in cases {
        let message = Game::load(&packs, 1).err().unwrap().to_string();
        assert!(message.contains(cause), "{packs:?}: {message}");
    }
}
