//! Proposes a few shapes for a picture: the best next box by a maximum-sum search, and then rounds in
//! which each shape in turn is taken out and chosen again.

use crate::collision::Mask;

/// Larger pictures are fitted at a coarser scale.
const SIDE: usize = 96;
const ROUNDS: usize = 6;

pub struct Fit {
    /// Each constructor's name and numbers, in the picture's pixels.
    pub shapes: Vec<(&'static str, Vec<f64>)>,
    /// Intersection over union with the solid pixels.
    pub score: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Box {
        x: usize,
        y: usize,
        width: usize,
        height: usize,
    },
    /// Its centre and radius, in half cells.
    Circle {
        x: usize,
        y: usize,
        radius: usize,
    },
}

impl Piece {
    /// The columns that it covers in a row, with `zoom` cells to each of those that it was fitted on.
    fn columns(self, row: usize, zoom: usize) -> std::ops::Range<usize> {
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

fn coverage(pieces: &[Piece], (width, height): (usize, usize), zoom: usize) -> Vec<bool> {
    let mut covered = vec![false; width * height];
    for (piece, row) in pieces.iter().flat_map(|piece| (0..height).map(move |row| (piece, row))) {
        piece
            .columns(row, zoom)
            .filter(|&column| column < width)
            .for_each(|column| covered[row * width + column] = true);
    }
    covered
}

fn score(mask: &Mask, pieces: &[Piece], zoom: usize) -> f64 {
    let (width, mut both, mut either) = (mask.size().0, 0.0, 0.0);
    for (at, covered) in coverage(pieces, mask.size(), zoom).into_iter().enumerate() {
        let solid = mask.get(at % width, at / width);
        (both, either) = (both + f64::from(solid && covered), either + f64::from(solid || covered));
    }
    if either == 0.0 { 1.0 } else { both / either }
}

/// The piece that adds most to `others`, where a clear cell that it covers costs `penalty`.
fn best_piece(mask: &Mask, others: &[Piece], penalty: f64, circles: bool) -> Option<Piece> {
    let ((width, height), covered) = (mask.size(), coverage(others, mask.size(), 1));
    let gain = |x: usize, y: usize| {
        if covered[y * width + x] {
            0.0
        } else if mask.get(x, y) {
            1.0
        } else {
            -penalty
        }
    };
    let mut best = (1e-9, None);
    if circles {
        let running = |y| {
            [0.0]
                .into_iter()
                .chain((0..width).scan(0.0, move |sum, x| Some(*sum + gain(x, y)).inspect(|next| *sum = *next)))
                .collect()
        };
        let sums: Vec<Vec<f64>> = (0..height).map(running).collect();
        let step = 1 + width.max(height) / 32;
        for (x, y) in (0..2 * width).step_by(step).flat_map(|x| (0..2 * height).step_by(step).map(move |y| (x, y))) {
            for radius in (1..=[x, y, 2 * width - x, 2 * height - y].into_iter().min().unwrap_or(0)).rev().step_by(step)
            {
                let piece = Piece::Circle { x, y, radius };
                let row = |row: usize| {
                    Some(piece.columns(row, 1))
                        .filter(|run| !run.is_empty())
                        .map_or(0.0, |run| sums[row][run.end] - sums[row][run.start])
                };
                let total: f64 = ((y - radius) / 2..(y + radius).div_ceil(2)).map(row).sum();
                best = if total > best.0 { (total, Some(piece)) } else { best };
            }
        }
        return best.1;
    }
    for top in 0..height {
        let mut sums = vec![0.0; width];
        for bottom in top..height {
            let (mut total, mut left) = (0.0, 0);
            for (x, sum) in sums.iter_mut().enumerate() {
                *sum += gain(x, bottom);
                (total, left) = if total <= 0.0 { (*sum, x) } else { (total + *sum, left) };
                if total > best.0 {
                    best = (total, Some(Piece::Box { x: left, y: top, width: x + 1 - left, height: bottom + 1 - top }));
                }
            }
        }
    }
    best.1
}

fn fit_small(mask: &Mask, count: usize, circles: bool) -> Vec<Piece> {
    // A strict start leaves the later pieces more to do, and a lenient one less. Neither always wins.
    let attempt = |strictness: f64| {
        let mut pieces = Vec::new();
        for _ in 0..count {
            pieces.extend(best_piece(mask, &pieces, strictness, circles));
        }
        for _ in 0..if circles { 1 } else { ROUNDS } * pieces.len() {
            let penalty = score(mask, &pieces, 1);
            pieces.drain(..pieces.len().min(1));
            pieces.extend(best_piece(mask, &pieces, penalty, circles));
        }
        pieces
    };
    let attempts = [0.8, 1.5, 3.0, 8.0].map(attempt).into_iter().rev();
    attempts.max_by(|a, b| score(mask, a, 1).total_cmp(&score(mask, b, 1))).unwrap_or_default()
}

/// Up to `count` boxes, or circles.
pub fn fit(mask: &Mask, count: usize, circles: bool) -> Fit {
    let (width, height) = mask.size();
    let zoom = width.max(height).div_ceil(SIDE).max(1);
    let sample = |at: usize, side: usize| (at * zoom + zoom / 2).min(side - 1);
    let small =
        Mask::new(width.div_ceil(zoom), height.div_ceil(zoom), |x, y| mask.get(sample(x, width), sample(y, height)));
    let pieces = fit_small(&small, count, circles);
    let shape = |piece: &Piece| match *piece {
        Piece::Box { x, y, width, height } => {
            ("box", [x, y, width, height].map(|number| (number * zoom) as f64).to_vec())
        }
        Piece::Circle { x, y, radius } => ("circle", [x, y, radius].map(|half| (half * zoom) as f64 / 2.0).to_vec()),
    };
    Fit { shapes: pieces.iter().map(shape).collect(), score: score(mask, &pieces, zoom) }
}
