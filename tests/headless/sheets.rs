//! Sheets with margins, spacing and spare pixels.

use crate::common::Dir;
use crate::for_all;
use crate::images::{assert_refused, frames_on_black};

/// A PNG from text, in which a digit is that much red and anything else is clear.
fn sheet(rows: &[&str]) -> Vec<u8> {
    let color = |symbol: char| symbol.to_digit(10).map_or([0; 4], |digit| [digit as u8, 0, 0, 255]);
    let pixels: Vec<u8> = rows.concat().chars().flat_map(color).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// Cut into frames of 2 x 1, the sheet has these and no more.
#[track_caller]
fn assert_frames(rows: &[&str], gaps: &str, expected: &[&str]) {
    let file = sheet(rows);
    let fields = format!("frame = {{ 2, 1 }}, {gaps}");
    let pixels = frames_on_black("a.png", &file, &fields, [2, 1], expected.len());
    assert_eq!(pixels.iter().map(|pixel| pixel[0].to_string()).collect::<String>(), expected.concat());
    let one_more = format!("animations = {{ default = {{ frames = {{ {} }} }} }}, {fields}", expected.len() + 1);
    assert_refused("a.png", &file, &one_more, &["frames"]);
}

#[test]
fn margin_and_spacing() {
    let rows = [".......", ".12.34.", ".......", ".56.78.", "......."];
    assert_frames(&rows, "margin = 1, spacing = 1", &["12", "34", "56", "78"]);
    assert_frames(&["12..34", "56..78"], "spacing = { 2, 0 }", &["12", "34", "56", "78"]);
    assert_frames(&["......", "......", ".1234."], "margin = { 1, 2 }", &["12", "34"]);
}

#[test]
fn the_far_margin_may_be_missing_and_is_never_a_frame() {
    assert_frames(&["......", ".12.34"], "margin = 1, spacing = 1", &["12", "34"]);
    assert_frames(&["........", "........", "..1234..", "........", "........"], "margin = 2", &["12", "34"]);
}

#[test]
fn spare_pixels_are_ignored() {
    assert_frames(&["12349"], "", &["12", "34"]);
    assert_frames(&["12.34.9", "......."], "spacing = 1", &["12", "34"]);
}

#[test]
fn any_sheet_with_a_margin_all_round_gives_back_its_frames() {
    for_all(12, (1..4usize, 1..4usize, 0..6usize, 0..4usize), |(columns, rows, margin, spacing)| {
        let frames: Vec<String> = (1..=columns * rows).map(|number| format!("{number}1")).collect();
        let border = ".".repeat(margin);
        let blank = ".".repeat(2 * margin + columns * (2 + spacing) - spacing);
        let mut lines = Vec::new();
        for (index, row) in frames.chunks(columns).enumerate() {
            lines.extend(vec![blank.clone(); if index == 0 { margin } else { spacing }]);
            lines.push(format!("{border}{}{border}", row.join(&".".repeat(spacing))));
        }
        lines.extend(vec![blank; margin]);
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let frames: Vec<&str> = frames.iter().map(String::as_str).collect();
        assert_frames(&lines, &format!("margin = {margin}, spacing = {spacing}"), &frames);
    });
}

#[test]
fn mistakes_are_named() {
    let refused = |fields, words| assert_refused("a.png", &sheet(&["1234"]), fields, &[words]);
    refused("frame = { 5, 1 }", "`a.png` is 4 x 1, which has no room for a frame of 5 x 1");
    refused("frame = { 2, 1 }, margin = 1", "inside its margin");
    refused("spacing = 1", "`spacing` is for a sheet");
    refused("frame = { 2, 1 }, margin = -1", "margin");
    refused("frame = { 2, 1 }, spacing = 0.5", "spacing");
    refused("frame = { 2, 1 }, spacing = { 1 }", "a list of two numbers");
}

#[test]
fn a_patch_that_swaps_a_sheet_for_text_drops_its_gaps() {
    let game = "game {} sprite 's' { image = 'gone.png', frame = { 2, 1 }, margin = 1, spacing = 1 }
      patch 'sprite:s' { pixels = '#' }";
    Dir::with(&[("g.lua", game)]).run("sim g.lua --ticks 0").succeeded();
}

#[test]
fn fit_cuts_a_sheet_in_the_same_way() {
    let dir = Dir::new();
    dir.write("plain.png", sheet(&["1..1", "1.11"]));
    dir.write("gaps.png", sheet(&["99999999", "91.99.19", "91.99119", "99999999"]));
    let plain = dir.run("fit plain.png --frame 2x2").succeeded().out;
    assert!(plain.contains("box(0, 0, 1, 2) }, -- frame 1") && plain.contains("frame 2"), "{plain}");
    assert_eq!(dir.run("fit gaps.png --frame 2x2 --margin 1 --spacing 2x0").succeeded().out, plain);
    dir.run("fit gaps.png --margin 1").failed(2, &["--frame"]);
    dir.run("fit gaps.png --frame 2x2 --spacing wide").failed(2, &["a number of pixels"]);
}
