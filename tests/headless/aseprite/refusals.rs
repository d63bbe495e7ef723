//! What cannot be drawn is named, and no damage leads to a panic.

use super::shown;
use super::writer::*;
use crate::for_all;
use crate::images::{BLUE, RED, assert_refused, seen};
use moonbox::{Game, Packs};
use proptest::prelude::*;

#[track_caller]
fn refused(file: &File, words: &str) {
    assert_refused("a.aseprite", &file.bytes(), "", &["`a.aseprite`", words]);
}

#[test]
fn what_is_unsupported_is_named_unless_it_is_hidden() {
    let embedded = || tileset(EMBEDDED, 1, [1, 1], &RED);
    let cases = [
        (TILEMAP, tileset(EXTERNAL, 2, [1, 1], &[]), cel(1).tiles([1, 1], &[1]), "uses the external tileset `Walls`"),
        (TILEMAP, embedded(), cel(1).tiles_in_format([1, 1], 64, [1; 4], &[0; 8]), "has tiles of 64 bits"),
        (Layer { layer_type: 9, ..IMAGE }, embedded(), cel(1).row(&[RED]), "is of an unknown type, number 9"),
        (Layer { blend_mode: 19, ..IMAGE }, embedded(), cel(1).row(&[RED]), "has an unknown blend mode, number 19"),
        (IMAGE, embedded(), cel(1).of_type(7, &[]), "has a cel of an unknown type, number 7"),
    ];
    for (layer, tiles, content, words) in cases {
        let with = |layer: Layer| {
            File::rgba(1, 1).frame(&[tiles.clone(), IMAGE.chunk(), layer.chunk(), cel(0).row(&[BLUE]), content.clone()])
        };
        refused(&with(layer), &format!("cannot be drawn: its layer `Paint` {words}"));
        assert_eq!(shown(&with(Layer { flags: 0, ..layer })), seen(&[BLUE]));
    }
}

#[test]
fn damage_is_described() {
    let with = |chunk: Chunk| File::rgba(2, 1).frame(&[IMAGE.chunk(), chunk]);
    let mut wrong_checksum = cel(0).row(&[RED, RED]);
    *wrong_checksum.last_mut().unwrap() ^= 1;
    refused(&with(wrong_checksum), "its layer `Paint` is damaged in frame 1");
    refused(&with(cel(0).pixels([2, 1], &RED)), "its layer `Paint` is damaged in frame 1");
    refused(&with(cel(1).row(&[RED])), "frame 1 has a cel for no layer");
    refused(&with(cel(0).linked_to(0)), "is linked to no earlier cel");
    refused(&with(cel(0).tiles([1, 1], &[1])), "is of the wrong type");
    refused(&with(tags(&[tag("late", 3, 4)])), "its tag `late` has no frames");
    refused(&with(vec![0; 6]), "is cut short");
    refused(&File::rgba(1, 1), "it has no frames");
    refused(&File::rgba(0, 1).frame(&[]), "it is 0 x 1");
    refused(&File { bits_per_pixel: 24, ..File::rgba(1, 1) }.frame(&[]), "24 bits");
    refused(&File::indexed(1, 1).frame(&[]), "its palette is missing");
    refused(&File::rgba(1, 1).frame(&[TILEMAP.chunk(), cel(0).tiles([1, 1], &[1])]), "the tileset of its layer");
    assert_refused("a.ase", &[7; 200], "", &["not a whole Aseprite file", "does not begin as one"]);
    assert_refused("a.ase", b"\x89PNG\r\n\x1a\n", "", &["is really a PNG image"]);
}

/// A file of `count` frames, all linked to the first one's cel, which claims a size and holds no pixels.
fn linked_frames(file: File, layer: Layer, cel_size: [u16; 2], count: usize) -> File {
    let mut file = file.frame(&[layer.chunk(), cel(0).pixels(cel_size, &[])]);
    file.frames.resize(count, (100, vec![cel(0).linked_to(0)]));
    file
}

/// None of these files has the pixels that it claims. So the limit is found before anything is unpacked.
#[test]
fn a_small_file_cannot_ask_for_much() {
    refused(&File::rgba(4097, 1).frame(&[]), "4096 a side");
    refused(&linked_frames(File::rgba(4096, 4096), IMAGE, [1, 1], 3), "its 3 frames of 4096 x 4096");
    refused(&linked_frames(File::rgba(1, 1), IMAGE, [u16::MAX; 2], 1), "a cel of its layer `Paint` has more than");
    refused(&linked_frames(File::rgba(1, 1), IMAGE, [4096; 2], 100), "its visible layers add up to more than");
    let mut blended = vec![Layer { blend_mode: 12, ..IMAGE }.chunk(); 3];
    blended.extend((0..3).map(|layer| cel(layer).pixels([4096; 2], &[])));
    refused(&File::rgba(4096, 4096).frame(&blended), "its visible layers add up to more than");
    let tiles = tileset(EMBEDDED, u32::MAX, [u16::MAX; 2], &[]);
    refused(&File::rgba(1, 1).frame(&[tiles, TILEMAP.chunk(), cel(0).tiles([1, 1], &[1])]), "the tileset of its layer");

    let deep: Vec<Chunk> = (0..1000).map(|depth| GROUP.at_depth(depth).chunk()).collect();
    refused(&File::rgba(1, 1).flags(GROUPS_APART).frame(&deep), "its groups are more than 64 deep");
    let mut long = File::rgba(1, 1).frame(&vec![IMAGE.chunk(); 10_000]);
    long.frames.resize(10_000, (100, Vec::new()));
    refused(&long, "its visible layers add up to more than");
    long.frames[0].1 = vec![tags(&[tag("all", 0, u16::MAX); 100])];
    refused(&long, "its tags add up to more than");
    long.frames[0].1 = vec![tags(&[tag("first", 0, 0); 2001])];
    refused(&long, "more than 2000 tags");
}

#[test]
fn a_reference_photo_counts_for_nothing() {
    let photo = Layer { flags: VISIBLE | REFERENCE, ..IMAGE };
    assert_eq!(shown(&linked_frames(File::rgba(1, 1), photo, [4096; 2], 100)), [[0; 3]; 100]);
}

fn with_every_kind_of_chunk() -> Vec<u8> {
    let file = File::indexed(4, 4).flags(LAYER_OPACITY | GROUPS_APART).frame(&[
        old_palette(0x0011, 0, &[[1, 2, 3]]),
        palette(3, 0, &[RED, BLUE, [9; 4]]),
        tileset(EMBEDDED | ZERO_IS_EMPTY, 2, [2, 1], &[0, 0, 1, 2]),
        Layer { flags: VISIBLE | BACKGROUND, ..IMAGE }.chunk(),
        Layer { blend_mode: 12, ..GROUP }.chunk(),
        TILEMAP.at_depth(1).chunk(),
        tags(&[Tag { direction: 2, repeat: 3, ..tag("go", 0, 1) }]),
        cel(0).of_type(0, &[words(&[2, 2]), vec![0, 1, 2, 1]]),
        cel(2).at(-1, 1).tiles([2, 1], &[1, 1 | FLIP_X | FLIP_DIAGONALLY]),
    ]);
    file.frame(&[cel(0).pixels([1, 2], &[1, 2]), cel(2).linked_to(0)]).bytes()
}

/// The message, if the file is refused.
fn load(file: &[u8]) -> Result<(), String> {
    let game = b"game {} sprite 's' { image = 'a.ase' }";
    let packs = Packs::from_files("g", [("game.lua", &game[..]), ("a.ase", file)]);
    Game::load(&packs, 1).map(drop).map_err(|faults| faults.to_string())
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    let whole = with_every_kind_of_chunk();
    assert_eq!(load(&whole), Ok(()));
    for length in (0..whole.len()).step_by(7) {
        assert!(load(&whole[..length]).unwrap_err().contains("is cut short"), "{length}");
    }
}

#[test]
fn a_file_with_wrong_bytes_loads_or_is_refused_by_name() {
    let whole = with_every_kind_of_chunk();
    let byte = prop_oneof![any::<u8>(), 0..4u8, Just(255u8)];
    for_all(400, prop::collection::vec((0..whole.len(), byte), 1..4), |changes| {
        let mut file = whole.clone();
        for (place, byte) in changes {
            file[place] = byte;
        }
        if let Err(message) = load(&file) {
            assert!(message.contains("`a.ase`"), "{message}");
        }
    });
}
