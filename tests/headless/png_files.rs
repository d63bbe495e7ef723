//! Palettes with transparency, and animated PNG files. They are written chunk by chunk, since some break a rule.

use crate::images::{BLUE, CLEAR, GREEN, RED, Rgba, WHITE, assert_refused, colors_by_age, frames_on_black, seen};
use std::io::Write;

const INDEXED: u8 = 3;
const RGBA: u8 = 6;

// What becomes of a patch's place once it has been shown.
const KEEP: u8 = 0;
const ERASE: u8 = 1;
const RESTORE: u8 = 2;

// How a patch is laid on.
const REPLACE: u8 = 0;
const OVER: u8 = 1;

fn numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn chunk(name: &str, data: &[u8]) -> Vec<u8> {
    let body = [name.as_bytes(), data].concat();
    let mut checksum = flate2::Crc::new();
    checksum.update(&body);
    [numbers(&[data.len() as u32]), body, numbers(&[checksum.sum()])].concat()
}

fn header(size: [u32; 2], bits: u8, color_type: u8, is_interlaced: bool) -> Vec<u8> {
    chunk("IHDR", &[numbers(&size), vec![bits, color_type, 0, 0, is_interlaced.into()]].concat())
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"\x89PNG\r\n\x1a\n".to_vec(), chunks.concat(), chunk("IEND", &[])].concat()
}

fn packed(rows: &[&[u8]]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    for row in rows {
        let no_filter = [0];
        encoder.write_all(&no_filter).unwrap();
        encoder.write_all(row).unwrap();
    }
    encoder.finish().unwrap()
}

#[test]
fn transparency_counts_whether_it_is_shorter_or_longer_than_the_palette() {
    let palette = chunk("PLTE", seen(&[RED, GREEN, BLUE]).as_flattened());
    let rows_by_depth: [(u8, [&[u8]; 2]); 3] =
        [(8, [&[0, 1, 2], &[2, 1, 0]]), (4, [&[0x01, 0x20], &[0x21, 0x00]]), (2, [&[0b0001_1000], &[0b1001_0000]])];
    for (bits, rows) in rows_by_depth {
        for alphas in [&[0, 64][..], &[0, 64, 255], &[0, 64, 255, 0, 0]] {
            let start = header([3, 2], bits, INDEXED, false);
            let png = file(&[start, palette.clone(), chunk("tRNS", alphas), chunk("IDAT", &packed(&rows))]);
            let dim = [0, 64, 0, 255];
            assert_eq!(frames_on_black("a.png", &png, "", [3, 2], 1), seen(&[CLEAR, dim, BLUE, BLUE, dim, CLEAR]));
        }
    }
}

/// The header of a patch that is shown for 1/20 s.
fn control(sequence: u32, size: [u32; 2], x: u32, afterwards: u8, laying: u8) -> Vec<u8> {
    chunk("fcTL", &[numbers(&[sequence, size[0], size[1], x, 0]), vec![0, 1, 0, 20, afterwards, laying]].concat())
}

fn later_pixels(sequence: u32, rows: &[&[u8]]) -> Vec<u8> {
    chunk("fdAT", &[numbers(&[sequence]), packed(rows)].concat())
}

/// A patch is its x, its row of pixels, what becomes of it and how it is laid on.
type Patch<'a> = (u32, &'a [Rgba], u8, u8);

/// The picture for programs that cannot animate is white, and no part of the animation.
fn animated(width: u32, plays: u32, patches: &[Patch]) -> Vec<u8> {
    let mut chunks = vec![
        header([width, 1], 8, RGBA, false),
        chunk("acTL", &numbers(&[patches.len() as u32, plays])),
        chunk("IDAT", &packed(&[&WHITE.repeat(width as usize)])),
    ];
    for (index, &(x, row, afterwards, laying)) in (0..).zip(patches) {
        chunks.push(control(2 * index, [row.len() as u32, 1], x, afterwards, laying));
        chunks.push(later_pixels(2 * index + 1, &[row.as_flattened()]));
    }
    file(&chunks)
}

#[test]
fn the_frames_of_an_animation_build_on_each_other() {
    let patches: [Patch; 5] = [
        (0, &[RED, RED], KEEP, REPLACE),
        (0, &[CLEAR, [0, 0, 255, 51]], RESTORE, OVER),
        (0, &[GREEN], ERASE, REPLACE),
        (1, &[CLEAR], KEEP, OVER),
        (0, &[BLUE, CLEAR], KEEP, REPLACE),
    ];
    let frames = [[RED, RED], [RED, [204, 0, 51, 255]], [GREEN, RED], [CLEAR, RED], [BLUE, CLEAR]];
    assert_eq!(frames_on_black("a.png", &animated(2, 0, &patches), "", [2, 1], 5), seen(frames.as_flattened()));
}

#[test]
fn an_animation_plays_as_often_as_it_says() {
    let steps = |plays| {
        let png = animated(1, plays, &[(0, &[RED], KEEP, REPLACE), (0, &[BLUE], KEEP, REPLACE)]);
        colors_by_age("a.png", &png, "", "default", 15).into_iter().step_by(3).collect::<Vec<_>>()
    };
    assert_eq!(steps(0), seen(&[RED, BLUE, RED, BLUE, RED]));
    assert_eq!(steps(2), seen(&[RED, BLUE, RED, BLUE, BLUE]));
}

#[test]
fn an_interlaced_animation_whose_first_frame_is_the_still_picture() {
    // Interlacing sends the top row of two pixels one at a time, and then the bottom row.
    let png = file(&[
        header([2, 2], 8, RGBA, true),
        chunk("acTL", &numbers(&[2, 0])),
        control(0, [2, 2], 0, KEEP, REPLACE),
        chunk("IDAT", &packed(&[&RED, &WHITE, [WHITE, RED].as_flattened()])),
        control(1, [1, 2], 1, KEEP, REPLACE),
        later_pixels(2, &[&GREEN, &BLUE]),
    ]);
    let frames = [[RED, WHITE, WHITE, RED], [RED, GREEN, WHITE, BLUE]];
    assert_eq!(frames_on_black("a.png", &png, "", [2, 2], 2), seen(frames.as_flattened()));
}

#[test]
fn an_animation_that_claims_too_much_is_refused() {
    let claiming = |frames| {
        file(&[header([1, 1], 8, RGBA, false), chunk("acTL", &numbers(&[frames, 0])), chunk("IDAT", &packed(&[&RED]))])
    };
    assert_refused("a.png", &claiming(2), "", &["not a whole PNG image"]);
    assert_refused("a.png", &claiming(1 << 30), "", &["too large", "more than 65535 frames"]);
}
