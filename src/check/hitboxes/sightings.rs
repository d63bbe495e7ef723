//! Where each type has been seen, in each pose. The lint compares only what can really meet.

use crate::check::difficulty::visibility::is_opaque_enough;
use crate::check::survival::territory::Territories;
use crate::collision::Vec2;
use crate::content::{Content, Field};
use crate::world::{EntityRef, World};
use std::collections::{BTreeMap, BTreeSet};

/// With more different values than this, a coordinate counts as free between its extremes.
const MOST_VALUES: usize = 8;
/// About how many entities of a type are looked at in a tick.
const SAMPLE: usize = 16;

/// Both ends are included.
#[derive(Clone, Copy, PartialEq)]
struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    const EVERYTHING: Self = Self { low: -1e15, high: 1e15 };

    fn at(value: f64) -> Self {
        Self { low: value, high: value }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The values that one coordinate was seen with: a few single ones, or else one interval.
#[derive(Clone, Default)]
struct SeenValues(Vec<Interval>);

impl SeenValues {
    fn add(&mut self, new: Interval) {
        if !self.0.iter().any(|known| known.low <= new.low && new.high <= known.high) {
            self.0.push(new);
        }
        if self.0.len() > MOST_VALUES || self.0.iter().any(|known| known.low < known.high) {
            let whole = self.0.drain(..).fold(new, Interval::union);
            self.0.push(whole);
        }
    }

    fn merge(&mut self, other: &Self) {
        for &interval in &other.0 {
            self.add(interval);
        }
    }

    fn allows(&self, other: &Self, offset: f64, slack: f64) -> bool {
        let allows = |own: &Interval, other: &Interval| {
            (other.low - own.high - slack..=other.high - own.low + slack).contains(&offset)
        };
        self.0.iter().any(|own| other.0.iter().any(|other| allows(own, other)))
    }
}

/// The positions that something was seen at.
#[derive(Clone, Default)]
pub struct Whereabouts {
    x: SeenValues,
    y: SeenValues,
}

impl Whereabouts {
    fn anywhere() -> Self {
        let everything = SeenValues(vec![Interval::EVERYTHING]);
        Self { x: everything.clone(), y: everything }
    }

    /// Whether the positions are only a guess, for want of having seen the entity upright.
    pub fn is_guessed(&self) -> bool {
        self.x.0 == [Interval::EVERYTHING]
    }

    /// Whether `other` can be at this `offset` from here, give or take `slack` on each axis.
    pub fn allows(&self, other: &Self, offset: Vec2, slack: f64) -> bool {
        self.x.allows(&other.x, offset.x, slack) && self.y.allows(&other.y, offset.y, slack)
    }

    fn merge(&mut self, other: &Self) {
        self.x.merge(&other.x);
        self.y.merge(&other.y);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Appearance {
    pub kind: usize,
    pub pose: usize,
    pub sprite: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Sightings {
    places: BTreeMap<Appearance, Whereabouts>,
    pub territories: Territories,
    /// The names of phases, by their type or with `None` for the game.
    phases: BTreeMap<Option<usize>, BTreeSet<String>>,
    pub scenes: BTreeSet<usize>,
    /// The types that were not clear or hidden all the time.
    shown: BTreeSet<usize>,
}

impl Sightings {
    pub fn observe(&mut self, content: &Content, world: &World) {
        self.territories.observe(content, world);
        self.observe_phase(world, None);
        self.scenes.extend(world.scene_at(world.depth()));
        for (kind, table) in world.tables.iter().enumerate() {
            for row in (0..table.ids.len()).step_by(table.ids.len() / SAMPLE + 1) {
                self.observe_phase(world, Some(table.entity(row)));
                if is_opaque_enough(|field| table.get(field, row)) {
                    self.shown.insert(kind);
                }
                let pose = table.get(Field::Pose, row) as usize;
                let whereabouts = self.places.entry(Appearance { kind, pose, sprite: table.sprite(row) }).or_default();
                // The lint holds everything upright, so it must try all sides of what turns or flips.
                if table.get(Field::Angle, row) != 0.0 || table.get(Field::FlipX, row) != 0.0 {
                    *whereabouts = Whereabouts::anywhere();
                } else {
                    let position = table.position(row);
                    whereabouts.x.add(Interval::at(position.x));
                    whereabouts.y.add(Interval::at(position.y));
                }
            }
        }
    }

    fn observe_phase(&mut self, world: &World, owner: Option<EntityRef>) {
        if let Some(phase) = world.phase(owner) {
            let names = self.phases.entry(owner.map(EntityRef::kind)).or_default();
            if !names.contains(&phase.name) {
                names.insert(phase.name.clone());
            }
        }
    }

    /// `kind` is `None` for the game.
    pub fn includes_phase(&self, kind: Option<usize>, name: &str) -> bool {
        self.phases.get(&kind).is_some_and(|names| names.contains(name))
    }

    pub fn merge(&mut self, other: &Self) {
        self.territories.merge(&other.territories);
        self.scenes.extend(&other.scenes);
        self.shown.extend(&other.shown);
        for (&kind, names) in &other.phases {
            self.phases.entry(kind).or_default().extend(names.iter().cloned());
        }
        for (&appearance, whereabouts) in &other.places {
            self.places.entry(appearance).or_default().merge(whereabouts);
        }
    }

    pub fn includes(&self, kind: usize) -> bool {
        self.of(kind).next().is_some()
    }

    /// Whether a type's own sprite or shapes ever show. Of one that was not seen, its declaration tells.
    pub fn shows(&self, content: &Content, kind: usize) -> bool {
        match self.includes(kind) {
            true => self.shown.contains(&kind),
            false => is_opaque_enough(|field| content.schema.kinds[kind].defaults[field as usize]),
        }
    }

    /// The poses and sprites that a type was seen with, and where.
    pub fn of(&self, kind: usize) -> impl Iterator<Item = (Appearance, &Whereabouts)> {
        let first_of = |kind| Appearance { kind, pose: 0, sprite: None };
        self.places
            .range(first_of(kind)..first_of(kind + 1))
            .map(|(&appearance, whereabouts)| (appearance, whereabouts))
    }

    /// For a pose that was never seen: wherever the type was, or else anywhere.
    pub fn of_any_pose(&self, kind: usize) -> Whereabouts {
        if !self.includes(kind) {
            return Whereabouts::anywhere();
        }
        let mut all = Whereabouts::default();
        for (_, whereabouts) in self.of(kind) {
            all.merge(whereabouts);
        }
        all
    }
}
