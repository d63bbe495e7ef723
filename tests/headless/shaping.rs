//! Kerning, joining, direction, line breaks and weights. In the fonts here each glyph is a bar of its own height.

use crate::common::{Dir, Image, repo};
use crate::for_all;
use proptest::prelude::*;

fn pack(font: &str, drawn: &str) -> Dir {
    let game = format!(
        "font 'f' {{ size = 8, {font} }}
         game {{ size = {{ 40, 24 }}, background = '#000', on_draw = function(_, draw) {drawn} end }}"
    );
    let dir = Dir::with(&[("g/game.lua", &game)]);
    for name in ["bars.ttf", "bars-variable.ttf", "bars-symbol.ttf", "bars.ttc"] {
        dir.write(&format!("g/{name}"), std::fs::read(repo(&format!("tests/data/fonts/{name}"))).unwrap());
    }
    dir
}

/// The height of the ink in each column, with a slash between lines.
fn bars_in(font: &str, text: &str, options: &str) -> String {
    let dir = pack(font, &format!("draw:text('{text}', 0, 0, {{ font = 'f', {options} }})"));
    assert_eq!(dir.run("sim g --ticks 0 --screenshot s.png").succeeded().err, "");
    let picture = Image::open(&dir.path("s.png"));
    let height = |line: usize, x: usize| (0..8).filter(|y| picture.at(x, 8 * line + y) == [255; 3]).count();
    let line = |line| (0..40).map(|x| char::from(b".12345678"[height(line, x)])).collect::<String>();
    let lines = [0, 1, 2].map(|number| line(number).trim_end_matches('.').to_owned());
    lines.join("/").trim_end_matches('/').to_owned()
}

fn bars(text: &str, options: &str) -> String {
    bars_in("file = 'bars.ttf'", text, options)
}

#[test]
fn pairs_are_kerned_by_gpos() {
    assert_eq!([bars("AV", ""), bars("VA", "")], ["1.2", "2..1"]);
}

#[test]
fn arabic_is_joined_and_runs_from_right_to_left() {
    assert_eq!(bars("ببب ب", ""), "1.....4..3..2");
    assert_eq!(bars("ب\u{200c}ب", ""), "1..1");
    assert_eq!(bars("Aبب", ""), "1..4..2");
}

#[test]
fn each_run_has_its_own_direction_and_lines_are_broken_in_the_order_of_reading() {
    assert_eq!(bars("V אב A", ""), "2.....5..4.....1");
    assert_eq!(bars("אב VA", ""), "2..1.....5..4");
    assert_eq!(bars("אב בב", "wrap = 7"), "5..4/5..5");
}

#[test]
fn lines_break_where_unicode_allows() {
    assert_eq!(bars("A ああああ", "wrap = 12"), "1.....5..5/5..5");
    assert_eq!(bars("ああああ。", "wrap = 12"), "5..5..5/5..6");
    assert_eq!(bars("AA\u{200b}AAA", "wrap = 12"), "1..1/1..1..1");
    assert_eq!(bars("A A\u{a0}AA", "wrap = 12"), "1/1.....1..1");
}

#[test]
fn a_variable_font_is_regular_unless_it_is_given_a_weight() {
    let with = |more: &str| bars_in(&format!("file = 'bars-variable.ttf', {more}"), "VV", "");
    assert_eq!([with(""), with("weight = 100"), with("weight = 700")], ["22..22", "2..2", "222..222"]);
    pack("file = 'bars-variable.ttf', weight = 900", "").run("sim g").failed(1, &["game.lua:1", "700"]);
    pack("file = 'bars.ttf', weight = 700", "").run("sim g").failed(1, &["game.lua:1", "only one weight"]);
}

#[test]
fn a_symbol_font_and_any_face_of_a_collection_are_drawn() {
    assert_eq!(bars_in("file = 'bars-symbol.ttf'", "AA", ""), "1..1");
    assert_eq!(bars_in("file = 'bars.ttc', face = 2", "V", ""), "222");
    pack("file = 'bars.ttc', face = 3", "").run("sim g").failed(1, &["has no face 3"]);
}

#[test]
fn text_never_wraps_at_its_own_measured_width() {
    for_all(20, (prop::collection::vec("[AV1 あ。אב-]{1,30}", 20), 0.1..5.0), |(texts, scale)| {
        let lua = format!(
            "for _, text in ipairs {{ '{}' }} do for _, font in ipairs {{ 'f', 'normal' }} do
               for _, first_wrap in ipairs {{ 1e6, 40 }} do
                 local width, height = draw:measure(text, {{ font = font, scale = {scale}, wrap = first_wrap }})
                 local again = {{ draw:measure(text, {{ font = font, scale = {scale}, wrap = width }}) }}
                 assert(again[1] == width and again[2] == height, text)
               end
             end end",
            texts.join("', '")
        );
        pack("file = 'bars.ttf'", &lua).run("sim g --ticks 0 --screenshot s.png").succeeded();
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_font_is_held_once_whatever_its_sizes() {
    let dir = pack("file = 'large.ttf'", "");
    let mut large = std::fs::read(dir.path("g/bars.ttf")).unwrap();
    large.resize(20 << 20, 0);
    dir.write("g/large.ttf", large);
    dir.write("g/sizes.lua", "for size = 4, 250 do font('f' .. size) { file = 'large.ttf', size = size } end");
    // A copy for each size would take five gigabytes.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -d 1000000 && \"$0\" sim \"$1\" --ticks 1", env!("CARGO_BIN_EXE_moonbox")]);
    crate::common::Ran::of(shell.arg(dir.path("g"))).succeeded();
}
