//! The colours of indexed files.

use super::shown;
use super::writer::*;
use crate::images::{BLUE, CLEAR, GREEN, RED, WHITE, seen};

#[test]
fn the_transparent_index_is_a_colour_only_in_a_visible_background() {
    let with_bottom_flags = |flags| {
        File { transparent_index: 1, ..File::indexed(3, 1) }.frame(&[
            palette(3, 0, &[BLUE, RED, GREEN]),
            Layer { flags, ..IMAGE }.chunk(),
            IMAGE.chunk(),
            cel(0).pixels([3, 1], &[1, 0, 0]),
            cel(1).pixels([3, 1], &[1, 1, 2]),
        ])
    };
    assert_eq!(shown(&with_bottom_flags(VISIBLE)), seen(&[CLEAR, BLUE, GREEN]));
    assert_eq!(shown(&with_bottom_flags(VISIBLE | BACKGROUND)), seen(&[RED, BLUE, GREEN]));
    assert_eq!(shown(&with_bottom_flags(BACKGROUND)), seen(&[CLEAR, CLEAR, GREEN]));
}

#[test]
fn a_frame_may_change_part_of_the_palette_for_itself_and_those_after() {
    let file = File::indexed(2, 1)
        .frame(&[palette(3, 0, &[CLEAR, RED, GREEN]), IMAGE.chunk(), cel(0).pixels([2, 1], &[1, 2])])
        .frame(&[cel(0).linked_to(0), palette(3, 2, &[BLUE])])
        .frame(&[cel(0).linked_to(0)])
        .frame(&[palette(2, 1, &[[255, 255, 255, 64]]), cel(0).linked_to(0)]);
    assert_eq!(shown(&file), seen(&[RED, GREEN, RED, BLUE, RED, BLUE, [64; 4], CLEAR]));
}

#[test]
fn a_palette_may_have_more_than_256_entries() {
    let colors: Vec<[u8; 4]> = (0..300u16).map(|index| [index as u8, (index >> 8) as u8, 7, 255]).collect();
    let indexed = File::indexed(2, 1)
        .frame(&[palette(300, 0, &colors), IMAGE.chunk(), cel(0).pixels([2, 1], &[1, 255])])
        .frame(&[palette(300, 257, &[WHITE]), cel(0).linked_to(0)]);
    assert_eq!(shown(&indexed), [[1, 0, 7], [255, 0, 7]].repeat(2));
    let rgba = File::rgba(1, 1).frame(&[palette(300, 0, &colors), IMAGE.chunk(), cel(0).row(&[RED])]);
    assert_eq!(shown(&rgba), seen(&[RED]));
}

#[test]
fn old_palettes_count_unless_there_is_a_new_one() {
    let with = |palettes: &[Chunk]| {
        File::indexed(1, 1).frame(&[palettes, &[IMAGE.chunk(), cel(0).pixels([1, 1], &[2])]].concat())
    };
    let old = || old_palette(0x0004, 2, &[[63, 32, 1]]);
    assert_eq!(shown(&with(&[old()])), [[63, 32, 1]]);
    assert_eq!(shown(&with(&[old_palette(0x0011, 2, &[[63, 32, 1]])])), [[255, 130, 4]]);
    assert_eq!(shown(&with(&[old_palette(0x0004, 0, &[[9; 3]; 256])])), [[9; 3]]);
    assert_eq!(shown(&with(&[palette(3, 0, &[GREEN; 3]), old()])), seen(&[GREEN]));
    assert_eq!(shown(&with(&[old(), palette(3, 0, &[GREEN; 3])])), seen(&[GREEN]));
}
