//! The blend modes, to the last bit.

use super::shown;
use super::writer::*;
use crate::images::{Rgb, Rgba};

const BELOW: [Rgba; 3] = [[200, 60, 30, 255], [0, 255, 140, 255], [90, 180, 220, 160]];
const ABOVE: [Rgba; 3] = [[40, 130, 210, 255], [250, 20, 100, 255], [230, 70, 120, 150]];

/// What Aseprite's own blend functions make of those pixels, seen on black. The modes are in the order of their numbers.
const BLENDED: [(&str, [Rgb; 3]); 19] = [
    ("normal", [[40, 130, 210], [250, 20, 100], [158, 88, 128]]),
    ("multiply", [[31, 31, 25], [0, 20, 55], [91, 79, 121]]),
    ("screen", [[209, 159, 215], [250, 255, 185], [163, 147, 180]]),
    ("overlay", [[162, 61, 49], [0, 255, 115], [128, 122, 172]]),
    ("darken", [[40, 60, 30], [0, 20, 100], [96, 88, 128]]),
    ("lighten", [[200, 130, 210], [250, 255, 140], [158, 137, 173]]),
    ("color dodge", [[237, 122, 170], [0, 255, 230], [169, 168, 188]]),
    ("color burn", [[0, 0, 0], [0, 255, 0], [88, 56, 155]]),
    ("hard light", [[63, 64, 176], [245, 40, 110], [155, 102, 167]]),
    ("soft light", [[170, 61, 65], [0, 255, 126], [118, 127, 172]]),
    ("difference", [[160, 70, 180], [250, 235, 40], [118, 107, 119]]),
    ("exclusion", [[178, 128, 190], [250, 235, 130], [126, 125, 133]]),
    ("hue", [[26, 116, 196], [255, 120, 167], [164, 108, 143]]),
    ("saturation", [[200, 60, 30], [16, 246, 142], [88, 140, 179]]),
    ("color", [[26, 116, 196], [255, 120, 167], [169, 105, 143]]),
    ("luminosity", [[213, 73, 43], [0, 150, 82], [80, 122, 158]]),
    ("addition", [[240, 190, 240], [250, 255, 240], [169, 169, 188]]),
    ("subtract", [[160, 0, 0], [0, 235, 40], [55, 107, 119]]),
    ("divide", [[255, 118, 36], [0, 255, 255], [99, 171, 188]]),
];

#[test]
fn every_mode_gives_the_colours_of_aseprite() {
    for (blend_mode, (name, expected)) in (0..).zip(BLENDED) {
        // The second frame has nothing below, where every mode is like the normal one.
        let file = File::rgba(3, 1)
            .frame(&[IMAGE.chunk(), Layer { blend_mode, ..IMAGE }.chunk(), cel(0).row(&BELOW), cel(1).row(&ABOVE)])
            .frame(&[cel(1).linked_to(0)]);
        let unmixed = [[40, 130, 210], [250, 20, 100], [135, 41, 71]];
        assert_eq!(shown(&file), [expected, unmixed].concat(), "{name}");
    }
}
