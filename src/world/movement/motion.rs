//! Declared motion: steering, and the move itself.

use super::edges::{CHUNK, SafeRange};
use crate::collision::Vec2;
use crate::content::{Content, Field, NONE};
use crate::cpu::{self, vectorised};
use crate::meter;
use crate::world::columns::table::{Axis, STEERED};
use crate::world::{Table, World};
use rustc_hash::FxHashMap;
use std::f64::consts::TAU;
use std::ops::Range;

/// Below this, drag stops an entity. Ever smaller numbers would lose their direction, and are slow to work with.
const SLOWEST_UNDER_DRAG: f64 = 1e-9;

/// A velocity as scripts see it in `motion`.
#[derive(Clone, Copy)]
pub struct Polar {
    pub speed: f64,
    /// In degrees.
    pub direction: f64,
}

impl Polar {
    fn velocity(self) -> Vec2 {
        Vec2::from_degrees(self.direction) * self.speed
    }
}

impl Table {
    /// The direction of travel as a unit vector. At rest, the one that the entity last had or was given.
    #[inline]
    fn heading(&self, row: usize) -> Vec2 {
        let velocity = self.velocity(row);
        let speed = velocity.length();
        if speed > 0.0 { velocity * (1.0 / speed) } else { Vec2::from_degrees(self.get(Field::Direction, row)) }
    }

    /// Its `speed` is then the one that it would like to have, and stays as it was written.
    #[inline]
    pub(in crate::world) fn seeks(&self, row: usize) -> bool {
        self.get(Field::SeekTarget, row) != NONE
    }

    /// Whether a step or a task has moved it in this tick.
    pub(in crate::world) fn is_steered(&self, row: usize) -> bool {
        self.flags[row] & STEERED != 0
    }

    /// While the velocity is the one that speed and direction gave, they read back exactly as written.
    pub(in crate::world) fn polar(&self, row: usize) -> Polar {
        let written = Polar { speed: self.get(Field::Speed, row), direction: self.get(Field::Direction, row) };
        let velocity = self.velocity(row);
        if written.velocity() == velocity {
            written
        } else if velocity == Vec2::ZERO {
            Polar { speed: self.speed(row), ..written }
        } else {
            Polar {
                speed: if self.seeks(row) { written.speed } else { velocity.length() },
                direction: velocity.degrees(),
            }
        }
    }

    /// That of [`polar`](Self::polar), without working out a direction.
    pub(in crate::world) fn speed(&self, row: usize) -> f64 {
        let written = Polar { speed: self.get(Field::Speed, row), direction: self.get(Field::Direction, row) };
        let velocity = self.velocity(row);
        if written.velocity() == velocity || self.seeks(row) { written.speed } else { velocity.length() }
    }

    pub(in crate::world) fn set_polar(&mut self, row: usize, polar: Polar) {
        self.set(Field::Speed, row, polar.speed);
        self.set(Field::Direction, row, polar.direction);
        self.set_velocity(row, polar.velocity());
    }

    /// Puts an entity somewhere and at rest. If that `takes_the_tick`, only its spin still acts in this one.
    pub fn steer_to(&mut self, row: usize, to: Vec2, takes_the_tick: bool) {
        self.set_position(row, to);
        self.set_velocity(row, Vec2::ZERO);
        if takes_the_tick {
            self.edit_row(row).flags[row] |= STEERED;
        }
    }

    /// Runs `act` on each settled row whose `field` is in use, with the field's value.
    #[inline]
    fn each_using(&mut self, field: Field, mut act: impl FnMut(&mut Self, usize, f64)) {
        if self.is_unused(field) {
            return;
        }
        for row in 0..self.settled {
            let value = self.get(field, row);
            if value != field.default() && (field == Field::Spin || self.flags[row] & STEERED == 0) {
                act(self, row, value);
            }
        }
    }

    /// Turns the direction of travel. `rotation` is `degrees` as a unit vector.
    fn turn(&mut self, row: usize, degrees: f64, rotation: Vec2) {
        match self.velocity(row) {
            Vec2::ZERO => self.set(Field::Direction, row, self.get(Field::Direction, row) + degrees),
            velocity => self.set_velocity(row, velocity.turned(rotation)),
        }
    }

    fn accelerate(&mut self, row: usize, by: f64) {
        let heading = self.heading(row);
        let speed = self.velocity(row).length();
        // What comes to rest must remember which way it was going.
        if speed > 0.0 && speed + by <= 0.0 {
            self.set(Field::Direction, row, heading.degrees());
        }
        self.set_velocity(row, heading * (speed + by).max(0.0));
    }

    fn slow_down(&mut self, row: usize, drag: f64) {
        let velocity = self.velocity(row);
        let slower = velocity * (1.0 - drag);
        if slower.squared() >= SLOWEST_UNDER_DRAG * SLOWEST_UNDER_DRAG {
            self.set_velocity(row, slower);
        } else if velocity != Vec2::ZERO && !self.seeks(row) {
            self.set_polar(row, Polar { speed: 0.0, direction: velocity.degrees() });
        }
    }

    /// Turns those with `face` the way that they are going. That is no turn which could sweep anything.
    pub(in crate::world) fn face(&mut self, rows: Range<usize>) {
        if self.is_unused(Field::Face) {
            return;
        }
        for row in rows {
            if self.get(Field::Face, row) != 0.0 {
                let direction = self.polar(row).direction;
                self.set(Field::Angle, row, direction);
                self.set(Field::FromAngle, row, direction);
            }
        }
    }

    fn change_velocities(&mut self) {
        let mut rotation = Memo::new(Vec2::from_degrees);
        self.each_using(Field::Turn, |table, row, turn| table.turn(row, turn, rotation.of(turn)));
        self.each_using(Field::Accel, Self::accelerate);
        self.each_using(Field::Gravity, |table, row, pull| {
            table.set_velocity(row, table.velocity(row) + Vec2::new(0.0, pull));
        });
        self.each_using(Field::Drag, |table, row, drag| table.slow_down(row, drag));
        self.each_using(Field::MaxFall, |table, row, most| {
            let velocity = table.velocity(row);
            table.set_velocity(row, Vec2::new(velocity.x, velocity.y.min(most)));
        });
        self.each_using(Field::MaxSpeed, |table, row, most| {
            if table.velocity(row).squared() > most * most {
                table.set_velocity(row, table.velocity(row).unit() * most);
            }
        });
        self.each_using(Field::Spin, |table, row, spin| {
            table.set(Field::Angle, row, table.get(Field::Angle, row) + spin);
        });
    }

    /// Sways across the direction of travel. The sway adds to the position, so the velocity stays the path's own.
    fn weave(&mut self, tick: u32) {
        // Bullets come in volleys of one age, so the sines are rarely worked out.
        let mut step =
            Memo::new(|[age, period]: [f64; 2]| libm::sin(TAU * age / period) - libm::sin(TAU * (age - 1.0) / period));
        self.each_using(Field::WaveAmplitude, |table, row, amplitude| {
            let age = f64::from(tick - table.born[row]);
            let sway = amplitude * step.of([age, table.get(Field::WavePeriod, row)]);
            table.set_position(row, table.position(row) + table.heading(row).perp() * sway);
        });
    }
}

/// Remembers a function's last result.
struct Memo<Argument, Result, Function> {
    last: Option<(Argument, Result)>,
    function: Function,
}

impl<Argument: Copy + PartialEq, Result: Copy, Function: Fn(Argument) -> Result> Memo<Argument, Result, Function> {
    fn new(function: Function) -> Self {
        Self { last: None, function }
    }

    #[inline]
    fn of(&mut self, argument: Argument) -> Result {
        if let Some((known, result)) = self.last
            && known == argument
        {
            return result;
        }
        let result = (self.function)(argument);
        self.last = Some((argument, result));
        result
    }
}

vectorised! {
    targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2");
    /// Moves along one axis, and notes in `near` who is outside the safe range while their positions are at hand.
    fn advance(axis: Axis, safe: SafeRange, near: &mut Vec<u64>) {
        near.clear();
        let chunks = axis.positions.chunks_mut(CHUNK).zip(axis.velocities.chunks(CHUNK));
        for (chunk, (positions, velocities)) in chunks.enumerate() {
            if let Some(starts) = axis.starts {
                for (position, (start, velocity)) in positions.iter_mut().zip(starts[chunk * CHUNK..].iter().zip(velocities)) {
                    *position = start + velocity;
                }
            } else {
                for (position, velocity) in positions.iter_mut().zip(velocities) {
                    *position += velocity;
                }
            }
            near.push(safe.outside(positions));
        }
    }
}

/// The time ran out while the entities of this type were homing or seeking.
pub struct SteeringTooSlow {
    pub kind: usize,
}

impl World {
    /// The part of a tick that costs no Lua, after [`home`](Self::home): motion, edges, lifetimes and attachments.
    pub fn move_all(&mut self, content: &Content) {
        for kind in 0..self.tables.len() {
            if self.tables[kind].settled == 0 {
                continue;
            }
            let sleepers = self.sleepers(kind);
            if self.tables[kind].settled > sleepers {
                // The loops take whole tables, so those who sleep are put back afterwards.
                let before = (sleepers > 0).then(|| self.tables[kind].clone());
                self.move_table(content, kind);
                // What slides or bounces meets the edges where its way really ends.
                if !content.kinds[kind].responds {
                    self.apply_edges(content, kind);
                }
                let table = &mut self.tables[kind];
                table.face(0..table.settled);
                if let Some(before) = before {
                    table.put_back(sleepers, &before);
                }
                self.expire(content, kind);
            }
        }
        self.follow_parents(content);
        self.follow_members(content);
    }

    fn move_table(&mut self, content: &Content, kind: usize) {
        let [safe_x, safe_y] = self.safe_ranges(content, kind);
        let [near_x, near_y] = &mut self.near_edge;
        let table = &mut self.tables[kind];
        table.change_velocities();
        let rows = table.settled;
        let [x, y] = table.axes();
        let halves = [(x, safe_x, &mut *near_x), (y, safe_y, &mut *near_y)];
        cpu::both(rows, halves, |(axis, safe, near)| advance(axis, safe, near));
        if !table.is_unused(Field::WaveAmplitude) {
            table.weave(self.globals.tick);
            for (field, safe, near) in [(Field::X, safe_x, near_x), (Field::Y, safe_y, near_y)] {
                let positions = &table.column(field).unwrap_or_default()[..rows];
                near.clear();
                near.extend(positions.chunks(CHUNK).map(|chunk| safe.outside(chunk)));
            }
        }
        if content.kinds[kind].timeline.is_some() {
            for flags in &mut table.edit(crate::world::ALL_ROWS).flags {
                *flags &= !STEERED;
            }
        }
    }

    /// Turns what is homing. Some arrangements of targets defeat the search, so it keeps an eye on the meter.
    pub fn home(&mut self, content: &Content) -> Result<(), SteeringTooSlow> {
        let mut trees = FxHashMap::default();
        for kind in 0..self.tables.len() {
            if self.tables[kind].is_unused(Field::HomingLayer) {
                continue;
            }
            for row in self.sleepers(kind)..self.tables[kind].settled {
                let table = &self.tables[kind];
                let quarry = table.get(Field::HomingLayer, row);
                if quarry == NONE {
                    continue;
                }
                if meter::is_spent() {
                    return Err(SteeringTooSlow { kind });
                }
                let quarry = quarry as usize;
                let tree = trees.entry(quarry).or_insert_with(|| self.target_tree(&content.selectors[quarry]));
                let at = table.position(row);
                let Some(target) = tree.nearest(at, table.ids[row]).filter(|&target| target != at) else { continue };
                let heading = table.heading(row);
                let wanted = Vec2::new(heading.dot(target - at), heading.cross(target - at)).degrees();
                let most = table.get(Field::HomingTurn, row);
                let turn = wanted.clamp(-most, most);
                self.tables[kind].turn(row, turn, Vec2::from_degrees(turn));
            }
        }
        Ok(())
    }
}
