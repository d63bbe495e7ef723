use super::{Aabb, Hitbox, Vec2};

/// A hitbox somewhere in the world, and how it got there during one step.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub(super) hitbox: &'a Hitbox,
    pub(super) from: Vec2,
    pub(super) position: Vec2,
    angle: f64,
    rotation: Vec2,
    turn: f64,
    mirror: Option<f64>,
}

/// The most substeps that a turning body is tested in.
const MAX_SUBSTEPS: f64 = 64.0;

impl<'a> Body<'a> {
    /// A body that stands still.
    #[inline]
    pub fn new(hitbox: &'a Hitbox, position: Vec2) -> Self {
        Self { hitbox, from: position, position, angle: 0.0, rotation: Vec2::X, turn: 0.0, mirror: None }
    }

    /// It began the step at `from` and moved in a straight line.
    #[inline]
    pub fn coming_from(self, from: Vec2) -> Self {
        Self { from, ..self }
    }

    /// It ends the step at this angle about its position.
    #[inline]
    pub fn turned(self, degrees: f64) -> Self {
        Self { angle: degrees, rotation: Vec2::from_degrees(degrees), ..self }
    }

    /// It turned this far during the step, to arrive at its angle.
    #[inline]
    pub fn turning(self, degrees: f64) -> Self {
        Self { turn: degrees, ..self }
    }

    /// Its shapes are mirrored about the upright line at `x`, before they turn.
    #[inline]
    pub fn mirrored(self, x: f64) -> Self {
        Self { mirror: Some(x), ..self }
    }

    /// The upright box around its outer box, at the end of the step.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.frame(Vec2::ZERO).cover(&self.hitbox.bounds()).moved(self.position)
    }

    /// An upright box around all that can hit during the step.
    #[inline]
    pub fn swept_bounds(&self) -> Aabb {
        let (around, turned) =
            (Aabb::default().grown(self.reach()), self.frame(Vec2::ZERO).cover(&self.hitbox.bounds()));
        // The corners of a turned box reach further than any shape in it.
        let local = if self.substeps() == 1 {
            Aabb { min: turned.min.max(around.min), max: turned.max.min(around.max) }
        } else {
            around
        };
        local.moved(self.from).union(local.moved(self.position))
    }

    /// Where a point of the hitbox is at the end of the step.
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.frame(self.position).point(point)
    }

    pub(crate) fn hitbox(&self) -> &'a Hitbox {
        self.hitbox
    }

    /// The same body, standing where it ended the step.
    #[inline]
    pub(crate) fn at_rest(self) -> Self {
        Self { from: self.position, turn: 0.0, ..self }
    }

    #[inline]
    pub(super) fn reach(&self) -> f64 {
        self.hitbox.reach + 2.0 * self.mirror.map_or(0.0, f64::abs)
    }

    /// Enough that the tip moves no further in each than the body is thick (at least a pixel).
    #[inline]
    pub(super) fn substeps(&self) -> usize {
        if self.turn == 0.0 {
            return 1;
        }
        let (arc, thickness) = (self.turn.abs().to_radians() * self.reach(), self.hitbox.thickness.max(1.0));
        if arc <= thickness { 1 } else { (arc / thickness).ceil().min(MAX_SUBSTEPS) as usize }
    }

    /// The stretch of the step between two times, at the angle that it ends in.
    pub(super) fn during(&self, start: f64, end: f64) -> Self {
        let (from, position) = (self.from.lerp(self.position, start), self.from.lerp(self.position, end));
        let stretch = Self { from, position, turn: 0.0, ..*self };
        if self.substeps() == 1 { stretch } else { stretch.turned(self.angle - self.turn * (1.0 - end)) }
    }

    /// The map from the hitbox's own coordinates, for a body at `origin`.
    #[inline]
    pub(super) fn frame(&self, origin: Vec2) -> Frame {
        let (x, y) = (self.rotation, self.rotation.perp());
        match self.mirror {
            None => Frame { x, y, origin },
            Some(axis) => Frame { x: -x, y, origin: origin + x * (2.0 * axis) },
        }
    }
}

/// A turn, perhaps a mirroring, and a shift.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    x: Vec2,
    y: Vec2,
    origin: Vec2,
}

impl Frame {
    #[inline]
    pub fn direction(&self, v: Vec2) -> Vec2 {
        self.x * v.x + self.y * v.y
    }

    #[inline]
    pub fn point(&self, p: Vec2) -> Vec2 {
        self.direction(p) + self.origin
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        let turn = Self { x: Vec2::new(self.x.x, self.y.x), y: Vec2::new(self.x.y, self.y.y), origin: Vec2::ZERO };
        Self { origin: -turn.direction(self.origin), ..turn }
    }

    /// `inner`, then this.
    #[inline]
    pub fn after(&self, inner: &Self) -> Self {
        Self { x: self.direction(inner.x), y: self.direction(inner.y), origin: self.point(inner.origin) }
    }

    #[inline]
    pub fn is_upright(&self) -> bool {
        self.x.x == 0.0 || self.x.y == 0.0
    }

    /// The upright box around a mapped box.
    #[inline]
    pub fn cover(&self, area: &Aabb) -> Aabb {
        let (a, b, c, d) = (self.x * area.min.x, self.x * area.max.x, self.y * area.min.y, self.y * area.max.y);
        Aabb { min: a.min(b) + c.min(d) + self.origin, max: a.max(b) + c.max(d) + self.origin }
    }
}
