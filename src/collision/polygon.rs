//! Splits a polygon into convex pieces: ear clipping, then the Hertel-Mehlhorn merge.

use super::edge::Edge;
use super::{Aabb, ShapeError, Vec2};

pub const MAX_CORNERS: usize = 256;

/// The corners of a polygon, in order.
type Outline = Vec<Vec2>;

pub fn convex_pieces(corners: &[Vec2]) -> Result<Vec<Outline>, ShapeError> {
    let outline = clean(corners)?;
    if is_convex(&outline) {
        return Ok(vec![outline]);
    }
    let Triangulation { triangles: mut pieces, cuts } = clip_ears(outline)?;
    let mut seams = Vec::new();
    // Undo each cut whose two sides make a convex piece together.
    for cut in cuts {
        let Some(left) = Side::along(cut, &pieces) else { continue };
        let Some(right) = Side::along(cut.reversed(), &pieces) else { continue };
        let joined = [left.without_last_corner(), right.without_last_corner()].concat();
        if is_convex(&joined) {
            pieces[left.piece] = joined;
            pieces.swap_remove(right.piece);
        } else {
            seams.extend(cover_seam(cut, centroid(&left.outline), centroid(&right.outline)));
        }
    }
    pieces.extend(seams);
    Ok(pieces)
}

/// The piece on one side of a cut.
struct Side {
    piece: usize,
    /// From the end of the cut round to its start.
    outline: Outline,
}

impl Side {
    /// Finds the piece that has `cut` as an edge, in that direction.
    fn along(cut: Edge, pieces: &[Outline]) -> Option<Self> {
        pieces.iter().enumerate().find_map(|(piece, corners)| {
            let start = (0..corners.len()).find(|&index| Edge::of(corners, index).ends() == cut.ends())?;
            let mut outline = corners.clone();
            outline.rotate_left((start + 1) % corners.len());
            Some(Self { piece, outline })
        })
    }

    /// The last corner is the first of the other side.
    fn without_last_corner(&self) -> &[Vec2] {
        &self.outline[..self.outline.len() - 1]
    }
}

/// A thin kite over the cut between two pieces, so that a point exactly on the cut is inside something.
/// `left` and `right` are points inside the two pieces.
fn cover_seam(cut: Edge, left: Vec2, right: Vec2) -> Option<Outline> {
    let middle = cut.from.lerp(cut.to, 0.5);
    let kite = |share| vec![cut.from, middle.lerp(right, share), cut.to, middle.lerp(left, share)];
    (1..30).map(|halvings| kite(0.5f64.powi(halvings))).find(|kite| is_convex(kite))
}

fn centroid(points: &[Vec2]) -> Vec2 {
    points.iter().fold(Vec2::ZERO, |sum, &point| sum + point) * (1.0 / points.len() as f64)
}

/// Positive if the way from `a` by `b` to `c` bends clockwise on the screen, and zero if the three are in line.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b - a).cross(c - b)
}

/// A corner of an outline, with its two neighbours.
#[derive(Clone, Copy)]
struct Corner {
    before: Vec2,
    tip: Vec2,
    after: Vec2,
}

impl Corner {
    fn of(outline: &[Vec2], index: usize) -> Self {
        let count = outline.len();
        Self { before: outline[(index + count - 1) % count], tip: outline[index], after: outline[(index + 1) % count] }
    }

    fn turn(self) -> f64 {
        turn(self.before, self.tip, self.after)
    }

    /// Whether the corner repeats a neighbour, or lies on the straight way between its neighbours.
    fn is_needless(self) -> bool {
        self.turn() == 0.0 && (self.tip - self.before).dot(self.after - self.tip) >= 0.0
    }

    fn triangle(self) -> [Vec2; 3] {
        [self.before, self.tip, self.after]
    }

    /// An ear can be cut off: it points outward, and no other corner of the outline is in its triangle.
    fn is_ear_of(self, outline: &[Vec2]) -> bool {
        let [a, b, c] = self.triangle();
        let is_inside =
            |&point: &Vec2| turn(a, b, point) >= 0.0 && turn(b, c, point) >= 0.0 && turn(c, a, point) >= 0.0;
        let mut others = outline.iter().filter(|point| !self.triangle().contains(point));
        self.turn() > 0.0 && !others.any(is_inside)
    }
}

fn is_convex(outline: &[Vec2]) -> bool {
    (0..outline.len()).all(|index| Corner::of(outline, index).turn() >= 0.0)
}

/// Drops repeated and needless corners, refuses crossings, and settles on one winding.
fn clean(corners: &[Vec2]) -> Result<Outline, ShapeError> {
    if corners.len() > MAX_CORNERS {
        return Err(ShapeError::TooManyCorners);
    }
    let mut outline = corners.to_vec();
    while let Some(index) = (0..outline.len()).find(|&index| Corner::of(&outline, index).is_needless()) {
        outline.remove(index);
    }
    let count = outline.len();
    let edge = |index| Edge::of(&outline, index);
    for first in 0..count {
        for second in first + 2..count {
            let are_neighbours = (second + 1) % count == first;
            if !are_neighbours && edges_meet(edge(first), edge(second)) {
                return Err(ShapeError::SelfCrossing(edge(first).ends(), edge(second).ends()));
            }
        }
    }
    // Twice the area, with the sign of the winding.
    let area: f64 = (0..count).map(edge).map(|edge| (edge.from - outline[0]).cross(edge.to - outline[0])).sum();
    if area == 0.0 {
        return Err(ShapeError::TooFewCorners);
    }
    if area < 0.0 {
        outline.reverse();
    }
    Ok(outline)
}

/// Whether two edges cross or touch.
fn edges_meet(first: Edge, second: Edge) -> bool {
    let straddles =
        |edge: Edge, line: Edge| turn(line.from, line.to, edge.from) * turn(line.from, line.to, edge.to) <= 0.0;
    let boxes_meet = Aabb::around(&first.ends()).meets(&Aabb::around(&second.ends()));
    boxes_meet && straddles(second, first) && straddles(first, second)
}

struct Triangulation {
    triangles: Vec<Outline>,
    /// The edges that two triangles share.
    cuts: Vec<Edge>,
}

fn clip_ears(mut outline: Outline) -> Result<Triangulation, ShapeError> {
    let mut triangles = Vec::new();
    let mut cuts = Vec::new();
    while outline.len() > 3 {
        let is_ear = |&index: &usize| Corner::of(&outline, index).is_ear_of(&outline);
        let index = (0..outline.len()).find(is_ear).ok_or(ShapeError::TooFewCorners)?;
        let ear = Corner::of(&outline, index);
        triangles.push(ear.triangle().to_vec());
        cuts.push(Edge { from: ear.after, to: ear.before });
        outline.remove(index);
    }
    triangles.push(outline);
    Ok(Triangulation { triangles, cuts })
}
