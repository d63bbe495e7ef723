use super::convex::Convex;
use super::tree::Tree;
use super::{Aabb, Shape, ShapeError, Stretch, Vec2, polygon};
use crate::meter;
use smallvec::SmallVec;

const WORK_PER_PART: usize = 100;

/// Every shape comes down to these: a convex core of one, two or more corners, padded by a radius.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub points: SmallVec<[Vec2; 4]>,
    pub radius: f64,
    pub bounds: Aabb,
    /// Whether the part is exactly its bounds, which allows direct tests.
    pub is_box: bool,
    /// The index of the shape that the part comes from.
    pub shape: usize,
}

impl Part {
    fn new(points: &[Vec2], radius: f64, shape: usize) -> Self {
        let mut points = SmallVec::from_slice(points);
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let bounds = Aabb::around(&points).grown(radius);
        let is_box = points[..] == bounds.corners() && radius == 0.0;
        Self { points, radius, bounds, is_box, shape }
    }

    pub fn convex(&self) -> Convex<'_> {
        Convex { points: &self.points, radius: self.radius }
    }

    fn size(&self) -> f64 {
        self.bounds.size().x * self.bounds.size().y
    }

    fn middle(&self) -> Vec2 {
        self.points.iter().fold(Vec2::ZERO, |sum, &point| sum + point) * (1.0 / self.points.len() as f64)
    }

    fn thickness(&self) -> f64 {
        self.convex().width() + 2.0 * self.radius
    }
}

/// A circle, or a point if the radius is zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disc {
    pub center: Vec2,
    pub radius: f64,
}

/// A set of shapes that move as one.
///
/// ```
/// use moonbox::collision::{Body, Hitbox, Shape, Vec2, contact};
///
/// let boss = Hitbox::new(&[Shape::circle(0.0, 0.0, 3.0), Shape::rect(-9.0, -1.0, 18.0, 2.0)])?;
/// let shot = Hitbox::new(&[Shape::point(0.0, 0.0)])?;
/// let upright = Body::new(&boss, Vec2::ZERO).turned(90.0);
/// let hit = contact(&Body::new(&shot, Vec2::new(0.0, 8.0)), &upright).unwrap();
/// assert_eq!(hit.shapes, [0, 1]); // The shot's only shape met the boss's wing.
/// # Ok::<(), moonbox::collision::ShapeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hitbox {
    pub(super) tree: Tree,
    pub(super) outer: Part,
    /// Whether the outer box was given, and so can cut shapes off.
    pub(super) is_clipped: bool,
    /// Set when the whole hitbox is one circle or point.
    pub(super) disc: Option<Disc>,
    pub(super) part_count: usize,
    pub(super) reach: f64,
    /// Of the thinnest part.
    pub(super) thickness: f64,
    /// A point well inside the shapes: the middle of the largest part.
    pub(super) core: Vec2,
}

impl Hitbox {
    pub fn new(shapes: &[Shape]) -> Result<Self, ShapeError> {
        let mut parts = Vec::new();
        for (index, shape) in shapes.iter().enumerate() {
            add_parts(shape, index, &mut parts)?;
        }
        Ok(Self::of_parts(parts))
    }

    /// A band of this half width along a path. It is all one shape.
    pub(crate) fn ribbon(path: &[Vec2], radius: f64) -> Self {
        Self::of_parts(path.windows(2).map(|ends| Part::new(ends, radius, 0)).collect())
    }

    pub(crate) fn of_box(area: Aabb) -> Self {
        Self::of_parts(vec![Part::new(&area.corners(), 0.0, 0)])
    }

    pub(super) fn stretched(&self, stretch: Stretch) -> Self {
        let mut parts = Vec::with_capacity(self.part_count);
        self.tree.each(&mut |part| {
            let (corners, radius) = match part.is_box {
                true => (stretch.area(part.bounds).corners().to_vec(), 0.0),
                false => stretch.convex(&part.points, part.radius),
            };
            parts.push(Part::new(&corners, radius, part.shape));
        });
        let stretched = Self::of_parts(parts);
        if self.is_clipped { stretched.with_bounds(stretch.area(self.bounds())) } else { stretched }
    }

    fn of_parts(parts: Vec<Part>) -> Self {
        let disc = match &parts[..] {
            [only] if only.points.len() == 1 => Some(Disc { center: only.points[0], radius: only.radius }),
            _ => None,
        };
        let tips = parts.iter().flat_map(|part| part.points.iter().map(|point| point.length() + part.radius));
        let reach = tips.fold(0.0, f64::max);
        let thickness = parts.iter().map(Part::thickness).fold(f64::INFINITY, f64::min);
        let core = parts.iter().max_by(|a, b| a.size().total_cmp(&b.size())).map_or(Vec2::ZERO, Part::middle);
        let part_count = parts.len();
        meter::charge(WORK_PER_PART * part_count);
        let tree = Tree::new(parts);
        let outer = Part::new(&tree.bounds.corners(), 0.0, 0);
        Self { tree, outer, is_clipped: false, disc, part_count, reach, thickness, core }
    }

    /// Replaces the computed outer box. A hit then needs this box and a shape to overlap at the same instant.
    pub fn with_bounds(self, bounds: Aabb) -> Self {
        Self { outer: Part::new(&bounds.corners(), 0.0, 0), is_clipped: true, disc: None, ..self }
    }

    /// The outer box.
    pub fn bounds(&self) -> Aabb {
        self.outer.bounds
    }

    /// The box around the shapes, whatever the outer box is.
    pub fn extent(&self) -> Aabb {
        self.tree.bounds
    }

    pub fn is_empty(&self) -> bool {
        self.part_count == 0
    }

    /// The boxes around the parts, without what `bounds` cut off.
    pub(crate) fn part_boxes(&self) -> Vec<Aabb> {
        let outer = self.bounds();
        let mut boxes = Vec::new();
        self.tree.any(&outer, &mut |part| {
            boxes.push(Aabb { min: part.bounds.min.max(outer.min), max: part.bounds.max.min(outer.max) });
            false
        });
        boxes
    }

    /// How far any shape can be from the position, at any angle.
    pub(crate) fn reach(&self) -> f64 {
        self.reach
    }

    /// The radius, if the whole hitbox is one circle or point on the position.
    #[inline]
    pub(crate) fn radius(&self) -> Option<f64> {
        self.disc.filter(|disc| disc.center == Vec2::ZERO).map(|disc| disc.radius)
    }

    /// Whether it is one circle or point.
    pub(crate) fn is_round(&self) -> bool {
        self.disc.is_some()
    }

    /// Whether some shape has no area.
    pub(crate) fn is_thin(&self) -> bool {
        self.thickness == 0.0
    }
}

fn are_finite(points: &[Vec2]) -> bool {
    points.iter().all(|point| point.x.is_finite() && point.y.is_finite())
}

fn add_parts(shape: &Shape, index: usize, parts: &mut Vec<Part>) -> Result<(), ShapeError> {
    // `size` is only checked, since the corners of a box do not show that it is negative.
    let mut add = |points: &[Vec2], radius: f64, size: Vec2| {
        if !are_finite(points) || !radius.is_finite() {
            return Err(ShapeError::NotFinite);
        }
        if radius < 0.0 || size.x < 0.0 || size.y < 0.0 {
            return Err(ShapeError::NegativeSize);
        }
        parts.push(Part::new(points, radius, index));
        Ok(())
    };
    match *shape {
        Shape::Point(point) => add(&[point], 0.0, Vec2::ZERO)?,
        Shape::Circle { center, radius } => add(&[center], radius, Vec2::ZERO)?,
        Shape::Segment(from, to) => add(&[from, to], 0.0, Vec2::ZERO)?,
        Shape::Capsule { from, to, radius } => add(&[from, to], radius, Vec2::ZERO)?,
        Shape::Rect { corner, size } => add(&Aabb { min: corner, max: corner + size }.corners(), 0.0, size)?,
        Shape::Obb { center, size, angle } => {
            let rotation = Vec2::from_degrees(angle);
            let upright = Aabb { min: size * -0.5, max: size * 0.5 };
            add(&upright.corners().map(|corner| center + corner.turned(rotation)), 0.0, size)?;
        }
        Shape::Polygon(ref corners) => {
            if !are_finite(corners) {
                return Err(ShapeError::NotFinite);
            }
            for piece in polygon::convex_pieces(corners)? {
                add(&piece, 0.0, Vec2::ZERO)?;
            }
        }
        Shape::Pixels { ref mask, corner, scale } => {
            for cells in mask.boxes() {
                add(&cells.corners().map(|point| corner + point * scale), 0.0, Vec2::new(scale, scale))?;
            }
        }
    }
    Ok(())
}
