//! Splits a polygon into convex pieces: ear clipping, then the Hertel-Mehlhorn merge.

use super::{ShapeError, Vec2};

pub const MAX_CORNERS: usize = 256;

pub fn convex_pieces(corners: &[Vec2]) -> Result<Vec<Vec<Vec2>>, ShapeError> {
    let outline = clean(corners)?;
    if is_convex(&outline) {
        return Ok(vec![outline]);
    }
    let (mut pieces, cuts) = clip_ears(outline)?;
    let mut seams = Vec::new();
    for (a, b) in cuts {
        let holder = |from, to| {
            pieces.iter().enumerate().find_map(|(index, piece)| {
                let at = (0..piece.len()).find(|&i| piece[i] == from && piece[(i + 1) % piece.len()] == to)?;
                let mut rest = piece.clone();
                rest.rotate_left((at + 1) % piece.len());
                Some((index, rest))
            })
        };
        let (Some((first, left)), Some((second, right))) = (holder(a, b), holder(b, a)) else { continue };
        let joined = [&left[..left.len() - 1], &right[..right.len() - 1]].concat();
        if is_convex(&joined) {
            pieces[first] = joined;
            pieces.swap_remove(second);
        } else {
            seams.extend(cover_seam(a, b, centroid(&left), centroid(&right)));
        }
    }
    pieces.extend(seams);
    Ok(pieces)
}

/// A thin kite over the cut between two pieces, so that a point exactly on the cut is inside something.
fn cover_seam(a: Vec2, b: Vec2, left: Vec2, right: Vec2) -> Option<Vec<Vec2>> {
    let middle = a.lerp(b, 0.5);
    let kite = |share| vec![a, middle.lerp(right, share), b, middle.lerp(left, share)];
    (1..30).map(|halvings| kite(0.5f64.powi(halvings))).find(|kite| is_convex(kite))
}

fn centroid(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::ZERO, |sum, &point| sum + point) * (1.0 / points.len() as f64)
}

fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b - a).cross(c - b)
}

fn corner(points: &[Vec2], i: usize) -> (Vec2, Vec2, Vec2) {
    let n = points.len();
    (points[(i + n - 1) % n], points[i], points[(i + 1) % n])
}

fn is_convex(points: &[Vec2]) -> bool {
    (0..points.len()).map(|i| corner(points, i)).all(|(a, b, c)| turn(a, b, c) >= 0.0)
}

/// Drops repeated and needless corners, refuses crossings, and settles on one winding.
fn clean(corners: &[Vec2]) -> Result<Vec<Vec2>, ShapeError> {
    if corners.len() > MAX_CORNERS {
        return Err(ShapeError::TooManyCorners);
    }
    let mut points = corners.to_vec();
    let needless = |(a, b, c): (Vec2, Vec2, Vec2)| turn(a, b, c) == 0.0 && (b - a).dot(c - b) >= 0.0;
    while let Some(i) = (0..points.len()).find(|&i| needless(corner(&points, i))) {
        points.remove(i);
    }
    let n = points.len();
    let edge = |i: usize| [points[i], points[(i + 1) % n]];
    for i in 0..n {
        if let Some(j) = (i + 2..n).find(|&j| (j + 1) % n != i && edges_meet(edge(i), edge(j))) {
            return Err(ShapeError::SelfCrossing(edge(i), edge(j)));
        }
    }
    let area: f64 = (0..n).map(edge).map(|[a, b]| (a - points[0]).cross(b - points[0])).sum();
    if area == 0.0 {
        return Err(ShapeError::TooFewCorners);
    }
    if area < 0.0 {
        points.reverse();
    }
    Ok(points)
}

fn edges_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    super::Aabb::around(&[a, b]).meets(&super::Aabb::around(&[c, d]))
        && turn(a, b, c) * turn(a, b, d) <= 0.0
        && turn(c, d, a) * turn(c, d, b) <= 0.0
}

type Cut = (Vec2, Vec2);

fn clip_ears(mut points: Vec<Vec2>) -> Result<(Vec<Vec<Vec2>>, Vec<Cut>), ShapeError> {
    let (mut triangles, mut cuts) = (Vec::new(), Vec::new());
    while points.len() > 3 {
        let is_ear = |&i: &usize| {
            let (a, b, c) = corner(&points, i);
            let inside = |&p: &Vec2| turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0;
            turn(a, b, c) > 0.0 && !points.iter().filter(|&&p| p != a && p != b && p != c).any(inside)
        };
        let ear = (0..points.len()).find(is_ear).ok_or(ShapeError::TooFewCorners)?;
        let (a, b, c) = corner(&points, ear);
        triangles.push(vec![a, b, c]);
        cuts.push((c, a));
        points.remove(ear);
    }
    triangles.push(points);
    Ok((triangles, cuts))
}
