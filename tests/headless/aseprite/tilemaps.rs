//! Tilemap layers.

use super::shown;
use super::writer::*;
use crate::images::{BLUE, CLEAR, GREEN, RED, WHITE, seen};

/// The empty tile, and one of four colours.
fn four_colors(flags: u32) -> Chunk {
    tileset(flags, 2, [2, 2], [[CLEAR; 4], [RED, GREEN, BLUE, WHITE]].as_flattened().as_flattened())
}

#[test]
fn a_tile_is_flipped_in_all_eight_ways() {
    let cases = [
        (0, [RED, GREEN, BLUE, WHITE]),
        (FLIP_X, [GREEN, RED, WHITE, BLUE]),
        (FLIP_Y, [BLUE, WHITE, RED, GREEN]),
        (FLIP_X | FLIP_Y, [WHITE, BLUE, GREEN, RED]),
        (FLIP_DIAGONALLY, [RED, BLUE, GREEN, WHITE]),
        (FLIP_DIAGONALLY | FLIP_X, [BLUE, RED, WHITE, GREEN]),
        (FLIP_DIAGONALLY | FLIP_Y, [GREEN, WHITE, RED, BLUE]),
        (FLIP_DIAGONALLY | FLIP_X | FLIP_Y, [WHITE, GREEN, BLUE, RED]),
    ];
    let tiles = cases.map(|(flips, _)| 1 | flips);
    let chunks = [four_colors(EMBEDDED | ZERO_IS_EMPTY), TILEMAP.chunk(), cel(0).tiles([1, 8], &tiles)];
    assert_eq!(shown(&File::rgba(2, 16).frame(&chunks)), seen(cases.map(|(_, pixels)| pixels).as_flattened()));
}

#[test]
fn a_map_is_placed_cut_off_linked_and_faded_like_any_cel() {
    let map = cel(0).at(-1, -1).tiles([4, 1], &[1, 0, 99, 1]);
    let file = File::rgba(6, 1)
        .frame(&[four_colors(EXTERNAL | EMBEDDED | ZERO_IS_EMPTY), TILEMAP.chunk(), map])
        .frame(&[Cel { opacity: 64, ..cel(0) }.at(5, 0).linked_to(0)]);
    let frames = [[WHITE, CLEAR, CLEAR, CLEAR, CLEAR, BLUE], [CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, [64, 0, 0, 255]]];
    assert_eq!(shown(&file), seen(frames.as_flattened()));
}

#[test]
fn an_empty_tilemap_layer_keeps_its_number() {
    let chunks = [four_colors(EMBEDDED | ZERO_IS_EMPTY), TILEMAP.chunk(), IMAGE.chunk(), cel(1).row(&[RED])];
    assert_eq!(shown(&File::rgba(1, 1).frame(&chunks)), seen(&[RED]));
}

#[test]
fn indexed_tiles_in_other_formats() {
    let with = |flags, map| {
        let tiles = tileset(flags, 2, [2, 1], &[1, 1, 2, 0]);
        File::indexed(4, 1).frame(&[palette(3, 0, &[WHITE, RED, BLUE]), tiles, TILEMAP.chunk(), map])
    };
    let in_bytes = cel(0).tiles_in_format([2, 1], 8, [0xF0, 1, 2, 4], &[0x00, 0x11]);
    assert_eq!(shown(&with(EMBEDDED | ZERO_IS_EMPTY, in_bytes)), seen(&[CLEAR, CLEAR, CLEAR, BLUE]));
    let in_words = cel(0).tiles_in_format([2, 1], 16, [0xFF, 0x100, 0, 0], &words(&[1, 0x101]));
    assert_eq!(shown(&with(EMBEDDED | ZERO_IS_EMPTY, in_words)), seen(&[BLUE, CLEAR, CLEAR, BLUE]));
    let from_zero = cel(0).tiles([2, 1], &[0, u32::MAX]);
    assert_eq!(shown(&with(EMBEDDED, from_zero)), seen(&[RED, RED, CLEAR, CLEAR]));
}

#[test]
fn an_oblong_tile_that_is_flipped_diagonally_clears_what_it_does_not_fill() {
    let file = File::rgba(2, 1).frame(&[
        tileset(EMBEDDED | ZERO_IS_EMPTY, 2, [2, 1], [CLEAR, CLEAR, RED, GREEN].as_flattened()),
        IMAGE.chunk(),
        TILEMAP.chunk(),
        cel(0).row(&[BLUE, BLUE]),
        cel(1).tiles([1, 1], &[1 | FLIP_DIAGONALLY]),
    ]);
    assert_eq!(shown(&file), seen(&[RED, CLEAR]));
}
