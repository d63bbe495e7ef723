//! Which layers show, where, and in what order.

use super::shown;
use super::writer::*;
use crate::images::{BLUE, CLEAR, GREEN, RED, WHITE, seen};

#[test]
fn hidden_layers_hidden_groups_and_reference_layers_are_left_out() {
    let file = File::rgba(5, 1).frame(&[
        Layer { flags: 0, ..GROUP }.chunk(),
        IMAGE.at_depth(1).chunk(),
        GROUP.at_depth(1).chunk(),
        IMAGE.at_depth(2).chunk(),
        GROUP.chunk(),
        Layer { flags: 0, ..IMAGE }.at_depth(1).chunk(),
        IMAGE.at_depth(1).chunk(),
        Layer { flags: VISIBLE | REFERENCE, ..IMAGE }.chunk(),
        cel(1).at(0, 0).row(&[RED]),
        cel(3).at(1, 0).row(&[RED]),
        cel(5).at(2, 0).row(&[RED]),
        cel(6).at(3, 0).row(&[GREEN]),
        cel(7).at(4, 0).row(&[RED]),
    ]);
    for flags in [LAYER_OPACITY, LAYER_OPACITY | GROUPS_APART] {
        assert_eq!(shown(&file.clone().flags(flags)), seen(&[CLEAR, CLEAR, CLEAR, GREEN, CLEAR]));
    }
}

#[test]
fn the_opacities_of_a_cel_and_its_layer_multiply() {
    let file = File::rgba(2, 1).frame(&[
        IMAGE.chunk(),
        Layer { opacity: 128, ..IMAGE }.chunk(),
        Cel { opacity: 64, ..cel(0) }.row(&[RED]),
        Cel { opacity: 64, ..cel(1) }.at(1, 0).row(&[RED]),
    ]);
    assert_eq!(shown(&file), [[64, 0, 0], [32, 0, 0]]);
    assert_eq!(shown(&file.flags(0)), [[64, 0, 0]; 2], "an old file's layers have no opacity");
}

#[test]
fn a_group_fades_as_one_picture_if_the_file_says_so() {
    let file = File::rgba(3, 2).frame(&[
        Layer { opacity: 128, ..GROUP }.chunk(),
        IMAGE.at_depth(1).chunk(),
        Layer { opacity: 128, ..GROUP }.at_depth(1).chunk(),
        IMAGE.at_depth(2).chunk(),
        IMAGE.at_depth(1).chunk(),
        cel(1).at(1, 1).row(&[RED]),
        cel(3).at(2, 1).row(&[BLUE]),
        cel(4).at(1, 1).row(&[GREEN]),
    ]);
    assert_eq!(shown(&file)[3..], seen(&[CLEAR, GREEN, BLUE]));
    assert_eq!(shown(&file.flags(LAYER_OPACITY | GROUPS_APART))[3..], [[0, 0, 0], [0, 128, 0], [0, 0, 64]]);
}

#[test]
fn a_group_that_is_blended_apart_has_a_mode_and_keeps_those_of_its_layers_inside() {
    const ADDITION: u16 = 16;
    let file = File::rgba(2, 1).frame(&[
        IMAGE.chunk(),
        Layer { blend_mode: ADDITION, ..GROUP }.chunk(),
        IMAGE.at_depth(1).chunk(),
        GROUP.chunk(),
        Layer { blend_mode: ADDITION, ..IMAGE }.at_depth(1).chunk(),
        cel(0).row(&[RED, RED]),
        cel(2).row(&[BLUE]),
        cel(4).at(1, 0).row(&[BLUE]),
    ]);
    let magenta = [255, 0, 255, 255];
    assert_eq!(shown(&file), seen(&[BLUE, magenta]));
    assert_eq!(shown(&file.flags(LAYER_OPACITY | GROUPS_APART)), seen(&[magenta, BLUE]));
}

#[test]
fn a_z_index_counts_every_layer_and_wins_a_tie() {
    let layers = [IMAGE.chunk(), Layer { flags: 0, ..IMAGE }.chunk(), GROUP.chunk(), IMAGE.at_depth(1).chunk()];
    let mut file = File::rgba(1, 1);
    for [lower, upper] in [[0, 0], [2, 0], [3, 0], [0, -2], [0, -3], [i16::MAX, i16::MIN]] {
        file =
            file.frame(&[Cel { z_index: upper, ..cel(3) }.row(&[BLUE]), Cel { z_index: lower, ..cel(0) }.row(&[RED])]);
    }
    file.frames[0].1.splice(0..0, layers);
    assert_eq!(shown(&file), seen(&[BLUE, BLUE, RED, BLUE, RED, RED]));
}

#[test]
fn the_background_is_opaque_and_behind_all_else() {
    let file = File::rgba(2, 1).frame(&[
        Layer { flags: VISIBLE | BACKGROUND, opacity: 0, ..IMAGE }.chunk(),
        IMAGE.chunk(),
        cel(0).row(&[RED, RED]),
        Cel { z_index: -5, ..cel(1) }.row(&[BLUE]),
    ]);
    assert_eq!(shown(&file), seen(&[BLUE, RED]));
}

#[test]
fn a_linked_cel_shares_pixels_and_has_its_own_place_and_opacity() {
    let file = File::rgba(2, 1)
        .frame(&[IMAGE.chunk(), cel(0).row(&[RED])])
        .frame(&[])
        .frame(&[cel(0).linked_to(0)])
        .frame(&[Cel { opacity: 64, ..cel(0) }.at(1, 0).linked_to(2)]);
    assert_eq!(shown(&file), seen(&[RED, CLEAR, CLEAR, CLEAR, RED, CLEAR, CLEAR, [64, 0, 0, 255]]));
}

#[test]
fn cels_are_cut_off_at_every_edge() {
    let square = [RED, GREEN, BLUE, WHITE];
    let at = |x, y| cel(0).at(x, y).pixels([2, 2], square.as_flattened());
    let file = File::rgba(1, 1)
        .frame(&[IMAGE.chunk(), at(0, 0)])
        .frame(&[at(-1, 0)])
        .frame(&[at(0, -1)])
        .frame(&[at(-1, -1)])
        .frame(&[at(i16::MIN, i16::MAX)])
        .frame(&[cel(0).pixels([0, 0], &[])]);
    assert_eq!(shown(&file), seen(&[RED, GREEN, BLUE, WHITE, CLEAR, CLEAR]));
}

#[test]
fn grayscale_raw_cels_and_unknown_chunks() {
    let raw = cel(0).of_type(0, &[words(&[2, 1]), vec![90, 255, 255, 64]]);
    let file =
        File { bits_per_pixel: 16, ..File::rgba(2, 1) }.frame(&[chunk(0x7777, &[vec![9; 5]]), IMAGE.chunk(), raw]);
    assert_eq!(shown(&file), [[90; 3], [64; 3]]);
}
