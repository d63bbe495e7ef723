//! Slides two figures over one another, and compares what the eye sees with what hits.

use super::figure::{Bitmap, Figure, LONGEST_SIDE};
use crate::collision::{self, Body, Hitbox, Vec2};
use crate::render::Atlas;
use std::f64::consts::SQRT_2;

/// A miss is reported when this share of the smaller picture is inside the other, and a hit is still [`FAR`] off.
const SWALLOWED: f64 = 0.6;
/// As a share of the larger picture's size.
const FAR: f64 = 0.1;
/// Shapes that cover less than this share of their picture are loose.
const LOOSE: f64 = 0.55;
/// With loose shapes, a miss is reported already at this share of the smaller picture.
const OVERLAPPING: f64 = 0.15;
/// A hit is reported across more clear space than this share of both sizes together.
const CLEAR: f64 = 0.125;
/// Up to this many pixels are always forgiven.
const FORGIVEN: f64 = 3.0;

#[derive(Clone, Copy)]
pub enum MismatchKind {
    /// This share of the smaller picture is inside the other, and nothing hits.
    Missed { share: f64 },
    /// The shapes hit across this many pixels of clear space.
    Phantom { pixels: f64 },
}

pub struct Mismatch {
    pub kind: MismatchKind,
    /// How far past its threshold the mismatch is; 1 is just on it.
    pub badness: f64,
    /// Of the second figure from the first.
    pub offset: Vec2,
    /// Which of the two figures is at fault.
    pub culprit: usize,
}

impl Mismatch {
    /// The code of its finding.
    pub fn code(&self) -> &'static str {
        match self.kind {
            MismatchKind::Missed { .. } => "missed-hit",
            MismatchKind::Phantom { .. } => "phantom-hit",
        }
    }
}

/// The worst miss and the worst phantom hit between two figures, where they have them.
pub fn worst_mismatches(figures: [&Figure; 2], atlas: &Atlas) -> Vec<Mismatch> {
    // What is drawn as its shapes cannot differ from them.
    if figures.iter().all(|figure| figure.is_drawn_as_shapes()) {
        return Vec::new();
    }
    let sizes = figures.map(|figure| figure.area().size());
    let longest = sizes.iter().fold(1.0, |most: f64, size| most.max(size.x).max(size.y));
    let zoom = (LONGEST_SIDE / longest).min(1.0);
    let bitmaps = figures.map(|figure| figure.bitmap(atlas, zoom));
    if bitmaps.iter().any(|bitmap| bitmap.pixels == 0) {
        return Vec::new();
    }
    // A sound hitbox is not blamed for meeting something at a place that was only guessed.
    let is_fair = |&Mismatch { culprit, .. }: &Mismatch| {
        let is_sound = bitmaps[culprit].covered.min(bitmaps[culprit].filled) >= LOOSE;
        !is_sound || figures[culprit].whereabouts.is_guessed() || !figures[1 - culprit].whereabouts.is_guessed()
    };
    compare(figures, &bitmaps, zoom).into_iter().flatten().filter(is_fair).collect()
}

/// What is so at one offset of the second figure from the first.
struct Sample {
    offset: Vec2,
    /// Whether the two were seen at places that allow this offset.
    can_occur: bool,
    hits: bool,
    /// Whether the two would hit, but for `bounds` that are meant to be too small.
    is_excused: bool,
    /// The solid cells that the two pictures have in common.
    shared: u32,
}

/// A sample for every offset at which the two bitmaps overlap, in rows of `width`.
fn slide(figures: [&Figure; 2], bitmaps: &[Bitmap; 2], zoom: f64, width: usize) -> Vec<Sample> {
    let [first, second] = bitmaps;
    let [still, moving] = figures;
    let left = 1 - second.columns as i32;
    let top = 1 - second.rows.len() as i32;
    let unclipped = figures.map(|figure| figure.is_clipped_on_purpose.then(|| figure.unclipped()));
    let meant = [0, 1].map(|side| unclipped[side].as_ref().unwrap_or(figures[side].hitbox));
    let may_be_excused = unclipped.iter().any(Option::is_some);
    let mut samples = Vec::new();
    for y in top..first.rows.len() as i32 {
        for x in left..left + width as i32 {
            let offset = (Vec2::new(x.into(), y.into()) + second.anchor - first.anchor) * (1.0 / zoom);
            let can_occur = still.whereabouts.allows(&moving.whereabouts, offset, 0.5 / zoom);
            let meet = |[a, b]: [&Hitbox; 2]| collision::overlaps(&Body::new(a, Vec2::ZERO), &Body::new(b, offset));
            let hits = can_occur && meet([still.hitbox, moving.hitbox]);
            let is_excused = can_occur && !hits && may_be_excused && meet(meant);
            samples.push(Sample { offset, can_occur, hits, is_excused, shared: first.overlap(second, x, y) });
        }
    }
    samples
}

fn compare(figures: [&Figure; 2], bitmaps: &[Bitmap; 2], zoom: f64) -> [Option<Mismatch>; 2] {
    let [first, second] = bitmaps;
    let width = first.columns + second.columns - 1;
    let samples = slide(figures, bitmaps, zoom, width);
    let to_hit = distances(samples.iter().map(|sample| sample.hits), width);
    let to_touch = distances(samples.iter().map(|sample| sample.shared > 0), width);

    // Each of these three says which of the two figures it is.
    let smaller = usize::from(second.pixels < first.pixels);
    let looser = usize::from(second.covered < first.covered);
    let emptier = usize::from(second.filled < first.filled);
    let is_loose = bitmaps[looser].covered < LOOSE;
    let forgiven = FORGIVEN * zoom;
    let far = (FAR * first.size.max(second.size)).max(forgiven);
    let clear = (CLEAR * (first.size + second.size)).max(forgiven);

    let mut worst_miss = None;
    let mut worst_phantom = None;
    for (index, sample) in samples.iter().enumerate().filter(|(_, sample)| sample.can_occur && !sample.is_excused) {
        let offset = sample.offset;
        if sample.hits {
            let space = to_touch[index] - 1.0;
            let kind = MismatchKind::Phantom { pixels: space / zoom };
            keep_worse(&mut worst_phantom, Mismatch { kind, badness: space / clear, offset, culprit: emptier });
            continue;
        }
        let share = f64::from(sample.shared) / f64::from(bitmaps[smaller].pixels);
        let kind = MismatchKind::Missed { share };
        if is_loose && to_hit[index] >= forgiven {
            keep_worse(&mut worst_miss, Mismatch { kind, badness: share / OVERLAPPING, offset, culprit: looser });
        } else if to_hit[index] > far {
            keep_worse(&mut worst_miss, Mismatch { kind, badness: share / SWALLOWED, offset, culprit: smaller });
        }
    }
    [worst_miss, worst_phantom]
}

fn keep_worse(worst: &mut Option<Mismatch>, new: Mismatch) {
    if new.badness >= 1.0 && worst.as_ref().is_none_or(|known| new.badness > known.badness) {
        *worst = Some(new);
    }
}

/// The distance from each cell to the nearest marked one, by a chamfer sweep down and back up.
fn distances(marked: impl Iterator<Item = bool>, width: usize) -> Vec<f64> {
    let mut distances: Vec<f64> = marked.map(|is_marked| if is_marked { 0.0 } else { 1e6 }).collect();
    for _ in 0..2 {
        for index in 0..distances.len() {
            let mut reach_from = |cells_back: usize, step: f64| {
                if index >= cells_back {
                    distances[index] = distances[index].min(distances[index - cells_back] + step);
                }
            };
            reach_from(width, 1.0);
            if index % width > 0 {
                reach_from(1, 1.0);
                reach_from(width + 1, SQRT_2);
            }
            if index % width + 1 < width {
                reach_from(width - 1, SQRT_2);
            }
        }
        distances.reverse();
    }
    distances
}
