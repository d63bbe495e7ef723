//! Declared motion: steering, the move itself, and lifetimes.

use super::edges::{CHUNK, outside};
use super::table::{Axis, STEERED};
use super::{Reason, Table, World};
use crate::collision::Vec2;
use crate::content::{Content, Field, NONE};
use crate::cpu::{self, vectorised};
use std::f64::consts::TAU;
use std::sync::atomic::{AtomicBool, Ordering};

impl Table {
    /// The direction of travel as a unit vector. At rest, the one that it last had or was given.
    #[inline]
    fn heading(&self, row: usize) -> (Vec2, f64) {
        let (velocity, speed) = (self.velocity(row), self.velocity(row).length());
        if speed > 0.0 {
            (velocity * (1.0 / speed), speed)
        } else {
            (Vec2::from_degrees(self.get(Field::Direction, row)), 0.0)
        }
    }

    /// Speed and direction. While the velocity is the one that they gave, they read back as written.
    pub fn polar(&self, row: usize) -> (f64, f64) {
        let (velocity, speed, direction) =
            (self.velocity(row), self.get(Field::Speed, row), self.get(Field::Direction, row));
        match velocity {
            _ if Vec2::from_degrees(direction) * speed == velocity => (speed, direction),
            Vec2::ZERO => (0.0, direction),
            _ => (velocity.length(), velocity.degrees()),
        }
    }

    pub fn set_polar(&mut self, row: usize, speed: f64, direction: f64) {
        self.set(Field::Speed, row, speed);
        self.set(Field::Direction, row, direction);
        self.set_velocity(row, Vec2::from_degrees(direction) * speed);
    }

    /// Puts an entity somewhere and at rest. If that `takes_the_tick`, only its spin still acts in this one.
    pub fn steer_to(&mut self, row: usize, to: Vec2, takes_the_tick: bool) {
        self.set_position(row, to);
        self.set_velocity(row, Vec2::ZERO);
        self.flags[row] |= if takes_the_tick { STEERED } else { 0 };
    }

    /// Runs `act` on each settled row whose `field` is in use.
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

    fn steer(&mut self, row: usize, degrees: f64, rotation: Vec2) {
        match self.velocity(row) {
            Vec2::ZERO => self.set(Field::Direction, row, self.get(Field::Direction, row) + degrees),
            velocity => self.set_velocity(row, velocity.turned(rotation)),
        }
    }

    fn change_velocities(&mut self) {
        let mut rotation = Memo::new(Vec2::from_degrees);
        self.each_using(Field::Turn, |table, row, turn| table.steer(row, turn, rotation.of(turn)));
        self.each_using(Field::Accel, |table, row, accel| {
            let (heading, speed) = table.heading(row);
            if speed > 0.0 && speed + accel <= 0.0 {
                table.set(Field::Direction, row, heading.degrees());
            }
            table.set_velocity(row, heading * (speed + accel).max(0.0));
        });
        self.each_using(Field::Gravity, |table, row, pull| {
            table.set_velocity(row, table.velocity(row) + Vec2::new(0.0, pull))
        });
        self.each_using(Field::MaxSpeed, |table, row, most| {
            if table.velocity(row).squared() > most * most {
                table.set_velocity(row, table.velocity(row).unit() * most);
            }
        });
        self.each_using(Field::Spin, |table, row, spin| {
            table.set(Field::Angle, row, table.get(Field::Angle, row) + spin)
        });
    }

    /// Sways across the direction of travel. It adds to the position, so the velocity stays the path's own.
    fn weave(&mut self, tick: u32) {
        // Bullets come in volleys of one age, so the sines are rarely worked out.
        let mut step = Memo::new(|(age, period): (f64, f64)| {
            libm::sin(TAU * age / period) - libm::sin(TAU * (age - 1.0) / period)
        });
        self.each_using(Field::WaveAmplitude, |table, row, amplitude| {
            let sway = amplitude * step.of((f64::from(tick - table.born[row]), table.get(Field::WavePeriod, row)));
            table.set_position(row, table.position(row) + table.heading(row).0.perp() * sway);
        });
    }
}

/// Remembers a function's last result.
struct Memo<K, V, F>(Option<(K, V)>, F);

impl<K: Copy + PartialEq, V: Copy, F: Fn(K) -> V> Memo<K, V, F> {
    fn new(function: F) -> Self {
        Self(None, function)
    }

    #[inline]
    fn of(&mut self, key: K) -> V {
        match self.0 {
            Some((known, value)) if known == key => value,
            _ => self.0.insert((key, self.1(key))).1,
        }
    }
}

vectorised! {
targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2");
/// Moves along one axis, and notes who is not within `safe` while their positions are at hand.
fn advance(axis: Axis, safe: (f64, f64), near: &mut Vec<u64>) {
    let (to, velocity, from) = axis;
    near.clear();
    for (chunk, (to, velocity)) in to.chunks_mut(CHUNK).zip(velocity.chunks(CHUNK)).enumerate() {
        match from {
            Some(from) => to
                .iter_mut()
                .zip(from[chunk * CHUNK..].iter().zip(velocity))
                .for_each(|(to, (from, step))| *to = from + step),
            None => to.iter_mut().zip(velocity).for_each(|(to, step)| *to += step),
        }
        near.push(outside(to, safe));
    }
}
}

impl World {
    /// The part of a tick that costs no Lua, after [`home`](Self::home): motion, edges, attachments and lifetimes.
    pub fn move_all(&mut self, content: &Content) {
        for kind in 0..self.tables.len() {
            if self.tables[kind].settled == 0 {
                continue;
            }
            let (safe, table, [near_x, near_y]) =
                (self.safe_ranges(content, kind), &mut self.tables[kind], &mut self.near_edge);
            table.change_velocities();
            let (rows, [x, y]) = (table.settled, table.axes());
            cpu::both(rows, [(x, safe[0], near_x), (y, safe[1], near_y)], |(axis, safe, near)| {
                advance(axis, safe, near)
            });
            if !table.is_unused(Field::WaveAmplitude) {
                table.weave(self.globals.tick);
                for ((near, field), safe) in self.near_edge.iter_mut().zip([Field::X, Field::Y]).zip(safe) {
                    let chunks = table.column(field).unwrap_or_default()[..rows].chunks(CHUNK);
                    near.iter_mut().zip(chunks).for_each(|(near, chunk)| *near = outside(chunk, safe));
                }
            }
            if content.kinds[kind].timeline.is_some() {
                table.flags.iter_mut().for_each(|flags| *flags &= !STEERED);
            }
            self.apply_edges(content, kind);
            self.expire(content, kind);
        }
        self.follow_parents(content);
    }

    fn expire(&mut self, content: &Content, kind: usize) {
        if self.tables[kind].is_unused(Field::Lifetime) {
            return;
        }
        for row in 0..self.tables[kind].settled {
            if f64::from(self.age(kind, row)) >= self.tables[kind].get(Field::Lifetime, row) {
                self.remove(content, kind, row, Reason::Lifetime);
            }
        }
    }

    /// Turns what is homing. Some arrangements of targets defeat the search, so when `stop` is set it gives up, and
    /// names the type that it was at.
    pub fn home(&mut self, content: &Content, stop: &AtomicBool) -> Result<(), usize> {
        let mut targets = rustc_hash::FxHashMap::default();
        for kind in 0..self.tables.len() {
            if self.tables[kind].is_unused(Field::HomingLayer) {
                continue;
            }
            for row in 0..self.tables[kind].settled {
                let table = &self.tables[kind];
                let (layer, at) = (table.get(Field::HomingLayer, row), table.position(row));
                if layer == NONE {
                    continue;
                } else if stop.load(Ordering::Relaxed) {
                    return Err(kind);
                }
                let targets =
                    targets.entry(layer as usize).or_insert_with(|| self.targets(&content.selectors[layer as usize]));
                let Some(target) = targets.nearest(at, table.ids[row]).filter(|&target| target != at) else { continue };
                let (heading, most) = (table.heading(row).0, table.get(Field::HomingTurn, row));
                let turn = Vec2::new(heading.dot(target - at), heading.cross(target - at)).degrees().clamp(-most, most);
                self.tables[kind].steer(row, turn, Vec2::from_degrees(turn));
            }
        }
        Ok(())
    }
}
