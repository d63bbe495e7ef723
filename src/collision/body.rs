use super::transform::Transform;
use super::{Aabb, Hitbox, Shape, Stretch, Vec2};
use smallvec::SmallVec;
use std::sync::LazyLock;

/// A hitbox somewhere in the world, and how it got there during one step.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub(super) hitbox: &'a Hitbox,
    pub(super) from: Vec2,
    pub(super) position: Vec2,
    angle: f64,
    /// The unit vector at `angle`.
    rotation: Vec2,
    /// How many degrees the body turned during the step.
    turn: f64,
    /// The x of the line that the shapes are mirrored about.
    mirror: Option<f64>,
    /// Comes before the mirroring and the turn.
    stretch: Option<Stretch>,
}

/// The most substeps that a turning body is tested in.
const MAX_SUBSTEPS: f64 = 64.0;

impl<'a> Body<'a> {
    /// A body that stands still.
    #[inline]
    pub fn new(hitbox: &'a Hitbox, position: Vec2) -> Self {
        Self { hitbox, from: position, position, angle: 0.0, rotation: Vec2::X, turn: 0.0, mirror: None, stretch: None }
    }

    /// A point that stands still.
    pub(crate) fn point(position: Vec2) -> Self {
        static TIP: LazyLock<Hitbox> = LazyLock::new(|| Hitbox::new(&[Shape::point(0.0, 0.0)]).expect("it is valid"));
        Self::new(&TIP, position)
    }

    /// The body began the step at `from` and moved in a straight line.
    #[inline]
    pub fn coming_from(self, from: Vec2) -> Self {
        Self { from, ..self }
    }

    /// The body ends the step at this angle about its position.
    #[inline]
    pub fn turned(self, degrees: f64) -> Self {
        Self { angle: degrees, rotation: Vec2::from_degrees(degrees), ..self }
    }

    /// The body turned this far during the step, to arrive at its angle.
    #[inline]
    pub fn turning(self, degrees: f64) -> Self {
        Self { turn: degrees, ..self }
    }

    /// The body's shapes are mirrored about the upright line at `x`, before they turn.
    #[inline]
    pub fn mirrored(self, x: f64) -> Self {
        Self { mirror: Some(x), ..self }
    }

    #[inline]
    pub(crate) fn stretched(self, stretch: Stretch) -> Self {
        Self { stretch: Some(stretch), ..self }
    }

    #[inline(always)]
    pub(crate) fn is_only_moved(&self) -> bool {
        self.angle == 0.0 && self.mirror.is_none() && self.stretch.is_none()
    }

    /// Whether a test of the two needs [`with_real_shapes`](Self::with_real_shapes).
    #[inline(always)]
    pub(super) fn is_either_stretched(&self, other: &Body) -> bool {
        self.stretch.is_some() || other.stretch.is_some()
    }

    /// Runs a test on two bodies whose hitboxes have their stretch built in.
    #[cold]
    pub(super) fn with_real_shapes<T>(bodies: [&Body; 2], test: &mut dyn FnMut(&Body, &Body) -> T) -> T {
        let copies = bodies.map(|body| body.stretch.map(|stretch| body.hitbox.stretched(stretch)));
        let [a, b] = [0, 1].map(|side| {
            let hitbox = copies[side].as_ref().unwrap_or(bodies[side].hitbox);
            Body { hitbox, stretch: None, ..*bodies[side] }
        });
        test(&a, &b)
    }

    /// What a box of the hitbox's own coordinates covers, relative to the position.
    #[inline]
    fn cover(&self, area: Aabb) -> Aabb {
        if self.is_only_moved() {
            return area;
        }
        self.transform(Vec2::ZERO).cover(&self.stretch.map_or(area, |stretch| stretch.area(area)))
    }

    /// The upright box around the body's outer box, at the end of the step.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.cover(self.hitbox.bounds()).moved(self.position)
    }

    /// The upright box around all its shapes at the end of the step, whatever the outer box.
    #[inline]
    pub(crate) fn extent(&self) -> Aabb {
        self.cover(self.hitbox.extent()).moved(self.position)
    }

    /// An upright box around all that can hit during the step.
    #[inline]
    pub fn swept_bounds(&self) -> Aabb {
        let around = Aabb::default().grown(self.reach());
        let turned = self.cover(self.hitbox.bounds());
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
        self.transform(self.position).point(self.stretch.map_or(point, |stretch| stretch.point(point)))
    }

    /// Visits each convex piece at the end of the step: its corners, and the radius that pads them.
    pub(crate) fn each_convex(&self, visit: &mut impl FnMut(&[Vec2], f64)) {
        let stretched = self.stretch.map(|stretch| self.hitbox.stretched(stretch));
        let transform = self.transform(self.position);
        stretched.as_ref().unwrap_or(self.hitbox).tree.each(&mut |part| {
            let corners: SmallVec<[Vec2; 4]> = part.points.iter().map(|&point| transform.point(point)).collect();
            visit(&corners, part.radius);
        });
    }

    /// A point well inside the shapes, relative to the position.
    #[inline]
    pub(crate) fn core(&self) -> Vec2 {
        if self.is_only_moved() { self.hitbox.core } else { self.standing_at(Vec2::ZERO).to_world(self.hitbox.core) }
    }

    /// The same body, unless it is scaled by less than `least` along some axis.
    #[inline]
    pub(crate) fn scaled_by_at_least(mut self, least: f64) -> Self {
        if let Some(Stretch { scale, .. }) = &mut self.stretch {
            *scale = Vec2::new(scale.x.abs().max(least).copysign(scale.x), scale.y.abs().max(least).copysign(scale.y));
        }
        self
    }

    pub(crate) fn hitbox(&self) -> &'a Hitbox {
        self.hitbox
    }

    /// Where the body ends the step.
    #[inline]
    pub(crate) fn position(&self) -> Vec2 {
        self.position
    }

    /// Where the body began the step.
    #[inline]
    pub(crate) fn start(&self) -> Vec2 {
        self.from
    }

    /// The same body, standing somewhere else.
    #[inline]
    pub(crate) fn standing_at(self, position: Vec2) -> Self {
        Self { from: position, position, turn: 0.0, ..self }
    }

    /// The same body, standing where it ended the step.
    #[inline]
    pub(crate) fn at_rest(self) -> Self {
        Self { from: self.position, turn: 0.0, ..self }
    }

    /// How far any shape can be from the position.
    #[inline]
    pub(super) fn reach(&self) -> f64 {
        let own = self.stretch.map_or(self.hitbox.reach, |stretch| stretch.reach(self.hitbox.reach));
        own + 2.0 * self.mirror.map_or(0.0, f64::abs)
    }

    /// How many parts the step is tested in: so many that in each the tip of a turning body moves no further than the
    /// body is thick, or than a pixel.
    #[inline]
    pub(super) fn substeps(&self) -> usize {
        if self.turn == 0.0 {
            return 1;
        }
        let arc = self.turn.abs().to_radians() * self.reach();
        let thinned = self.stretch.map_or(1.0, |stretch| stretch.scale.x.abs().min(stretch.scale.y.abs()));
        let thickness = (self.hitbox.thickness * thinned).max(1.0);
        if arc <= thickness { 1 } else { (arc / thickness).ceil().min(MAX_SUBSTEPS) as usize }
    }

    /// The body during a part of the step. It keeps the angle that it has at the end of that part.
    pub(super) fn during(&self, period: Period) -> Self {
        let from = self.from.lerp(self.position, period.start);
        let position = self.from.lerp(self.position, period.end);
        let body = Self { from, position, turn: 0.0, ..*self };
        if self.substeps() == 1 { body } else { body.turned(self.angle - self.turn * (1.0 - period.end)) }
    }

    /// The map from the hitbox's own coordinates, for a body at `origin`.
    #[inline]
    pub(super) fn transform(&self, origin: Vec2) -> Transform {
        let x = self.rotation;
        let y = self.rotation.perp();
        match self.mirror {
            None => Transform { x, y, origin },
            Some(axis) => Transform { x: -x, y, origin: origin + x * (2.0 * axis) },
        }
    }
}

/// A part of a step, which as a whole runs from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Period {
    pub start: f64,
    pub end: f64,
}

impl Period {
    pub const WHOLE_STEP: Self = Self { start: 0.0, end: 1.0 };

    /// A step in `count` equal parts.
    pub fn substeps(count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| Self { start: index as f64 / count as f64, end: (index + 1) as f64 / count as f64 })
    }

    /// The time in the step at which this share of the period has passed.
    #[inline]
    pub fn time_at(self, share: f64) -> f64 {
        self.start + (self.end - self.start) * share
    }
}
