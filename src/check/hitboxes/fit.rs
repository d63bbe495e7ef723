//! Proposes a few shapes for a picture: the best next box by a maximum-sum search, and then rounds in
//! which each shape in turn is taken out and chosen again.

use crate::collision::Mask;
use std::ops::Range;

/// Larger pictures are fitted at a coarser scale.
const LONGEST_SIDE: usize = 96;
/// How often each box is chosen again. Circles take longer, and get one round.
const ROUNDS: usize = 6;

pub struct Fit {
    /// Each constructor's name and numbers, in the picture's pixels.
    pub shapes: Vec<(&'static str, Vec<f64>)>,
    /// Intersection over union with the solid pixels.
    pub score: f64,
}

/// A shape on the cells of a mask.
#[derive(Clone, Copy, PartialEq)]
enum Candidate {
    Box {
        x: usize,
        y: usize,
        width: usize,
        height: usize,
    },
    /// In half cells.
    Circle {
        x: usize,
        y: usize,
        radius: usize,
    },
}

impl Candidate {
    /// The columns that the shape covers in a row of a mask that is `zoom` times as fine as the one it was fitted on.
    fn columns(self, row: usize, zoom: usize) -> Range<usize> {
        match self {
            Self::Box { x, y, width, height } if (y..y + height).contains(&(row / zoom)) => {
                x * zoom..(x + width) * zoom
            }
            Self::Box { .. } => 0..0,
            Self::Circle { x, y, radius } => {
                let [x, y, radius] = [x, y, radius].map(|half| (half * zoom) as f64 / 2.0);
                let half = (radius * radius - (row as f64 + 0.5 - y).powi(2)).max(0.0).sqrt();
                (x - half + 0.5).floor() as usize..(x + half - 0.5).ceil() as usize
            }
        }
    }
}

/// For each cell of `mask`, row by row, whether one of the shapes covers it.
fn coverage(mask: &Mask, shapes: &[Candidate], zoom: usize) -> Vec<bool> {
    let (width, height) = mask.size();
    let mut covered = vec![false; width * height];
    for shape in shapes {
        for row in 0..height {
            for column in shape.columns(row, zoom).filter(|&column| column < width) {
                covered[row * width + column] = true;
            }
        }
    }
    covered
}

/// The intersection over union of the shapes and the solid cells.
fn score(mask: &Mask, shapes: &[Candidate], zoom: usize) -> f64 {
    let (width, _) = mask.size();
    let mut both = 0.0;
    let mut either = 0.0;
    for (index, is_covered) in coverage(mask, shapes, zoom).into_iter().enumerate() {
        let is_solid = mask.get(index % width, index / width);
        both += f64::from(is_solid && is_covered);
        either += f64::from(is_solid || is_covered);
    }
    if either == 0.0 { 1.0 } else { both / either }
}

/// The best shape that has been offered so far, if any gains something.
struct Best {
    gain: f64,
    shape: Option<Candidate>,
}

impl Best {
    const NONE: Self = Self { gain: 1e-9, shape: None };

    fn offer(&mut self, gain: f64, shape: Candidate) {
        if gain > self.gain {
            *self = Self { gain, shape: Some(shape) };
        }
    }
}

/// The shape that adds most to `others`. A solid cell that it covers gains 1, and a clear one costs `penalty`.
fn best_shape(mask: &Mask, others: &[Candidate], penalty: f64, circles: bool) -> Option<Candidate> {
    let (width, height) = mask.size();
    let covered = coverage(mask, others, 1);
    let gain = |x: usize, y: usize| {
        if covered[y * width + x] {
            0.0
        } else if mask.get(x, y) {
            1.0
        } else {
            -penalty
        }
    };
    if circles { best_circle(width, height, gain) } else { best_box(width, height, gain) }
}

/// Kadane's search for the best run of columns, between every two rows.
fn best_box(width: usize, height: usize, gain: impl Fn(usize, usize) -> f64) -> Option<Candidate> {
    let mut best = Best::NONE;
    for top in 0..height {
        let mut column_sums = vec![0.0; width];
        for bottom in top..height {
            let mut total = 0.0;
            let mut left = 0;
            for (x, sum) in column_sums.iter_mut().enumerate() {
                *sum += gain(x, bottom);
                if total <= 0.0 {
                    total = 0.0;
                    left = x;
                }
                total += *sum;
                best.offer(total, Candidate::Box { x: left, y: top, width: x + 1 - left, height: bottom + 1 - top });
            }
        }
    }
    best.shape
}

/// Tries centres and radii on a lattice, which is coarser for a larger mask.
fn best_circle(width: usize, height: usize, gain: impl Fn(usize, usize) -> f64) -> Option<Candidate> {
    // For each row, the gain of all cells to the left of each column.
    let mut sums = vec![vec![0.0; width + 1]; height];
    for (y, row) in sums.iter_mut().enumerate() {
        for x in 0..width {
            row[x + 1] = row[x] + gain(x, y);
        }
    }
    let step = 1 + width.max(height) / 32;
    let mut best = Best::NONE;
    for x in (0..2 * width).step_by(step) {
        for y in (0..2 * height).step_by(step) {
            let largest = x.min(y).min(2 * width - x).min(2 * height - y);
            for radius in (1..=largest).rev().step_by(step) {
                let circle = Candidate::Circle { x, y, radius };
                let gain_in_row = |row: usize| {
                    let columns = circle.columns(row, 1);
                    if columns.is_empty() { 0.0 } else { sums[row][columns.end] - sums[row][columns.start] }
                };
                let rows = (y - radius) / 2..(y + radius).div_ceil(2);
                best.offer(rows.map(gain_in_row).sum(), circle);
            }
        }
    }
    best.shape
}

/// Chooses shapes one after another with this `penalty`, and then chooses each again.
fn fit_with_penalty(mask: &Mask, count: usize, circles: bool, penalty: f64) -> Vec<Candidate> {
    let mut shapes = Vec::new();
    for _ in 0..count {
        shapes.extend(best_shape(mask, &shapes, penalty, circles));
    }
    let rounds = if circles { 1 } else { ROUNDS };
    for _ in 0..rounds * shapes.len() {
        // With the score as the penalty, what gains also raises the score.
        let penalty = score(mask, &shapes, 1);
        if !shapes.is_empty() {
            shapes.remove(0);
        }
        shapes.extend(best_shape(mask, &shapes, penalty, circles));
    }
    shapes
}

/// Up to `count` boxes, or circles.
pub fn fit(mask: &Mask, count: usize, circles: bool) -> Fit {
    let (width, height) = mask.size();
    let zoom = width.max(height).div_ceil(LONGEST_SIDE).max(1);
    let sample = |at: usize, side: usize| (at * zoom + zoom / 2).min(side - 1);
    let small =
        Mask::new(width.div_ceil(zoom), height.div_ceil(zoom), |x, y| mask.get(sample(x, width), sample(y, height)));

    // A strict start leaves the later shapes more to do, and a lenient one less. Neither always wins.
    let attempts = [8.0, 3.0, 1.5, 0.8].map(|penalty| fit_with_penalty(&small, count, circles, penalty));
    let best = attempts.into_iter().max_by(|a, b| score(&small, a, 1).total_cmp(&score(&small, b, 1)));
    let best = best.unwrap_or_default();

    let call = |shape: &Candidate| match *shape {
        Candidate::Box { x, y, width, height } => {
            ("box", [x, y, width, height].map(|cells| (cells * zoom) as f64).to_vec())
        }
        Candidate::Circle { x, y, radius } => {
            ("circle", [x, y, radius].map(|half| (half * zoom) as f64 / 2.0).to_vec())
        }
    };
    Fit { shapes: best.iter().map(call).collect(), score: score(mask, &best, zoom) }
}
