//! What a mover touches at the end of its way, and the last bits of where that is.

use super::surroundings::{Cast, Moment, Solid, Solids, Surroundings, Touch};
use crate::collision::{Stop, Vec2};
use crate::world::Handle;
use std::cell::Cell;

/// A surface that is this near is touched.
pub const FEELER: f64 = 1.0 / 8192.0;
/// A body rests this far off a surface where rounding could otherwise put it inside.
pub const CLEARANCE: f64 = 1e-9;
const MOST_NUDGE: f64 = 1e-5;

#[derive(Clone, Copy, Default)]
pub struct Footing {
    pub standing_on: Option<Handle>,
    pub is_on_ceiling: bool,
    /// -1 for a wall to the left, 1 for one to the right, or 0.
    pub wall: f64,
}

/// What lies against a body on each side.
#[derive(Default)]
pub struct Feel<'a> {
    pub below: Cast<'a>,
    above: Cast<'a>,
    left: Cast<'a>,
    right: Cast<'a>,
}

/// Rounds the last bits away, which lets a hero stand at exactly the floor's height.
#[inline]
pub fn tidy(at: Vec2) -> Vec2 {
    let rounded = (at * 256.0 + Vec2::new(0.5, 0.5)).floor() * (1.0 / 256.0);
    let tidy = |coordinate: f64, rounded: f64| if (coordinate - rounded).abs() < 2e-8 { rounded } else { coordinate };
    Vec2::new(tidy(at.x, rounded.x), tidy(at.y, rounded.y))
}

/// The gap to keep to a surface. A body can lie exactly against an upright or level one.
fn gap_wanted(stop: Stop) -> f64 {
    if stop.gap == 0.0 && stop.normal.x * stop.normal.y == 0.0 { 0.0 } else { CLEARANCE }
}

fn is_clear(stop: Stop, shift: Vec2) -> bool {
    let mut normals = [Some(stop.normal), stop.other_normal].into_iter().flatten();
    normals.any(|normal| stop.gap + shift.dot(normal) >= gap_wanted(stop) / 4.0)
}

/// The shift that gives two surfaces their gaps. It is no number if they are parallel.
fn off_both(first: Stop, second: Stop) -> Vec2 {
    let [first_need, second_need] = [first, second].map(|stop| (gap_wanted(stop) - stop.gap).max(0.0));
    (second.normal.perp() * -first_need + first.normal.perp() * second_need) * (1.0 / first.normal.cross(second.normal))
}

impl<'a> Surroundings<'a> {
    pub fn feel(&self, at: Vec2, moment: Moment) -> Feel<'a> {
        let mut feel = Feel::default();
        self.feel_into(&mut feel, at, moment);
        feel
    }

    /// As [`cast_into`](Self::cast_into).
    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    pub fn feel_into(&self, feel: &mut Feel<'a>, at: Vec2, moment: Moment) {
        let travels = [Vec2::Y * FEELER, Vec2::Y * -FEELER, Vec2::X * -FEELER, Vec2::X * FEELER];
        feel.sides().into_iter().for_each(|side| side.begin(0.0));
        self.each_near(self.own_box.moved(at).grown(FEELER), Vec2::ZERO, &Cell::new(1.0), |solid| {
            self.try_each_way(&solid, at, travels, moment, feel.sides());
        });
        feel.sides().into_iter().for_each(|side| side.finish(1.0));
    }

    /// `heading` decides between two walls.
    pub fn footing(&self, at: Vec2, feel: &Feel<'a>, velocity: Vec2, heading: f64) -> Footing {
        let own = self.own_box.moved(at);
        let width_on = |touch: &&Touch| {
            let solid = touch.solid.bounds();
            own.max.x.min(solid.max.x) - own.min.x.max(solid.min.x)
        };
        let is_wedged = feel.is_wedged();
        let floors = feel.below.touches.iter().rev().filter(|touch| is_wedged || touch.is_floor());
        let floor = floors.max_by(|a, b| width_on(a).total_cmp(&width_on(b))).filter(|_| velocity.y >= 0.0);
        let is_ceiling = |touch: &Touch| touch.normals().any(|normal| touch.solid.rule.is_ceiling(normal));
        let has_wall = |side: &Cast| side.touches.iter().any(|touch| !touch.is_floor() && !is_ceiling(touch));
        let wall = match (has_wall(&feel.left), has_wall(&feel.right)) {
            (true, true) if heading < 0.0 => -1.0,
            (_, true) => 1.0,
            (true, false) => -1.0,
            (false, false) => 0.0,
        };
        Footing {
            standing_on: floor.map(|touch| touch.solid.entity.handle),
            is_on_ceiling: feel.above.touches.iter().any(is_ceiling),
            wall,
        }
    }
}

impl<'a> Feel<'a> {
    #[inline(always)]
    fn sides(&mut self) -> [&mut Cast<'a>; 4] {
        [&mut self.below, &mut self.above, &mut self.left, &mut self.right]
    }

    pub fn inside(&self) -> &Solids<'a> {
        &self.below.inside
    }

    pub fn has_floor(&self) -> bool {
        self.below.touches.iter().any(Touch::is_floor) || self.is_wedged()
    }

    /// Between two steep slopes a body stands, or it could never jump out.
    fn is_wedged(&self) -> bool {
        let leans = |side: f64| self.below.touches.iter().any(|touch| touch.stop.normal.x * side > 0.0);
        leans(-1.0) && leans(1.0)
    }

    pub fn one_way_floors(&self) -> impl Iterator<Item = Solid<'a>> {
        self.below.touches.iter().map(|touch| touch.solid).filter(|solid| solid.is_one_way)
    }

    /// The shift that leaves the body wholly outside all that it touches.
    pub fn nudge(&self) -> Vec2 {
        let plain = self.nudge_by_sides();
        let sides = [&self.below, &self.above, &self.left, &self.right];
        let stops = || sides.into_iter().flat_map(|side| &side.touches).map(|touch| touch.stop);
        let frees = |shift: &Vec2| stops().all(|stop| is_clear(stop, *shift));
        if plain == Vec2::ZERO || frees(&plain) {
            return plain;
        }
        // In a wedge, the way off one surface leads into another. So the body backs out along both.
        let along_two = stops().flat_map(|first| stops().map(move |second| off_both(first, second)));
        let small = along_two.filter(|shift| shift.length() < MOST_NUDGE).filter(frees);
        small.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(plain)
    }

    /// A floor moves the body up only, or it would creep.
    fn nudge_by_sides(&self) -> Vec2 {
        let need = |side: &Cast, axis: Vec2, is_upright: bool| {
            let needs = side.touches.iter().filter_map(|touch| {
                let normal = touch.stop.normal;
                let is_exact = touch.stop.gap == 0.0 && normal.x * normal.y == 0.0;
                let is_its_side = is_upright == (normal.y.abs() >= normal.x.abs() || touch.is_floor());
                let is_too_near = touch.stop.gap < CLEARANCE / 2.0 && !is_exact && is_its_side;
                is_too_near.then(|| (CLEARANCE - touch.stop.gap) / normal.dot(axis).abs().max(0.05))
            });
            needs.fold(0.0, f64::max)
        };
        Vec2::new(
            need(&self.left, Vec2::X, false) - need(&self.right, Vec2::X, false),
            need(&self.above, Vec2::Y, true) - need(&self.below, Vec2::Y, true),
        )
    }
}
