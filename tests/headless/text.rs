//! Letters beyond ASCII, fonts from files, wrapping and measuring.

use crate::common::{Dir, Image, repo};
use moonbox::{Packs, Session};

fn pack(declared: &str, drawn: &str) -> Dir {
    let game = format!(
        "game {{ size = {{ 130, 24 }}, background = '#000', on_draw = function(_, draw)\n{drawn} end }}\n{declared}"
    );
    let dir = Dir::with(&[("g/game.lua", &game)]);
    for name in ["blocks.ttf", "blocks.otf"] {
        dir.write(&format!("g/{name}"), std::fs::read(repo(&format!("tests/data/fonts/{name}"))).unwrap());
    }
    dir
}

/// The picture, and what was printed beside it.
fn drawn(declared: &str, drawn: &str) -> (Image, String) {
    let dir = pack(declared, drawn);
    let printed = dir.run("sim g --ticks 0 --screenshot s.png").succeeded().err;
    (Image::open(&dir.path("s.png")), printed)
}

fn pixels_of(text: &str) -> Vec<[u8; 3]> {
    drawn("", &format!("draw:text('{text}', 1, 5)")).0.pixels
}

#[test]
fn an_accent_shows_however_it_is_encoded() {
    let all = ["e", "é", "è", "É", "E", "й", "и", "ά", "α", "日"].map(pixels_of);
    assert!(all.iter().enumerate().all(|(index, one)| !all[..index].contains(one)));
    assert!(pixels_of("e\u{301}x\u{200d}и\u{306}") == pixels_of("éxй"));
}

#[test]
fn a_missing_glyph_is_a_box_and_one_warning() {
    let (picture, printed) = drawn("", "draw:text('日本', 1, 5) draw:text('語', 99, 99)");
    assert!(picture.pixels == pixels_of("□□"));
    assert_eq!(printed.matches("warning").count(), 1);
    assert!(printed.contains("U+65E5") && printed.contains("game.lua:2"), "{printed}");
}

#[test]
fn a_pixel_font_is_crisp_in_both_formats_and_at_any_multiple() {
    for (file, zoom) in [("blocks.ttf", 1), ("blocks.otf", 1), ("blocks.ttf", 3)] {
        let font = format!("font 'f' {{ file = '{file}', size = {} }}", 8 * zoom);
        let (picture, printed) = drawn(&font, "draw:text('L 日', 0.3, 0, { font = 'f' })");
        let rows = ["", "........###", "#.......#.#", "#.......###", "#.......#.#", "###.....###"];
        for (index, &pixel) in picture.pixels.iter().enumerate() {
            let cell = rows.get(index / 130 / zoom).and_then(|row| row.as_bytes().get(index % 130 / zoom));
            assert_eq!(pixel, [if cell == Some(&b'#') { 255 } else { 0 }; 3], "{file} at {zoom}");
        }
        assert_eq!(printed, "");
    }
}

#[test]
fn text_wraps_at_spaces_and_is_measured_as_it_is_drawn() {
    for (arguments, size) in [
        ("''", "0\t0"),
        ("'héllo'", "29\t9"),
        ("'héllo', { scale = 2 }", "58\t18"),
        ("'one two  three', { wrap = 41 }", "41\t19"),
        ("'one two  three', { wrap = 80, scale = 2 }", "58\t58"),
        ("'one\\ntwo', { spacing = 3, scale = 2 }", "34\t44"),
        ("'abcdefgh', { wrap = 0 }", "5\t79"),
        ("'a\\r\\n\\nb'", "5\t29"),
        ("'LL LL', { font = 'f', wrap = 12 }", "8\t16"),
    ] {
        let font = "font 'f' { file = 'blocks.ttf', size = 8 }";
        assert_eq!(drawn(font, &format!("print(draw:measure({arguments}))")).1.trim(), size, "{arguments}");
    }
    assert!(drawn("", "draw:text('one two', 1, 5, { wrap = 30 })").0.pixels == pixels_of("one\\ntwo"));
}

#[test]
fn a_bad_font_is_named_and_a_mended_one_is_taken_up() {
    let dir = pack("font 'f' { file = 'mine.ttf' }", "");
    let whole = std::fs::read(dir.path("g/blocks.ttf")).unwrap();
    dir.write("g/mine.ttf", &whole[..100]);
    dir.run("sim g --ticks 0").failed(1, &["game.lua:3", "`mine.ttf` is not a whole TrueType"]);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    dir.write("g/mine.ttf", whole);
    session.reload();
    assert!(session.faults().is_none());
}

#[test]
fn no_damage_to_a_font_is_a_panic() {
    let script = "font 'f' { file = 'f' } game {}
        entity 'a' { on_draw = function(_, _, draw) draw:text('L 日x', 0, 0, { font = 'f', wrap = 9 }) end }
        patch 'game' { on_start = function(world) world:spawn('a') end }";
    for name in ["blocks.ttf", "blocks.otf"] {
        let whole = std::fs::read(repo(&format!("tests/data/fonts/{name}"))).unwrap();
        crate::for_all(150, (0..whole.len(), 0..=255u8), |(at, byte)| {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            let packs = Packs::from_files("g", [("game.lua", script.as_bytes()), ("f", &damaged)]);
            let mut app = moonbox::app::App::new(moonbox::app::Config::new(packs), moonbox::app::Host::in_memory());
            assert!(app.frame(moonbox::app::FrameInput::new(moonbox::Clock::TICK, &[]), &mut Default::default()));
        });
    }
}

#[test]
fn slips_in_drawing_text_get_their_own_help() {
    assert!(drawn("", "draw:text(('é'):sub(1, 1), 1, 1)").1.contains("cut in half"));
    pack("", "_:text('a', 1, 1)").run("sim g --ticks 0 --screenshot s.png").failed(1, &["gets (world, draw)"]);
}
