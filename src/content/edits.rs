//! Values that are about to be written to an entity or the world. All are checked before any is written, so a mistake
//! leaves nothing half done. A timeline's step fills these in at load, and a script's call as it runs.

use super::{Field, FieldValue, Part};
use crate::values::{Color, Scalar};
use smallvec::SmallVec;

/// What a key of `set`, `spawn` or `fire` stands for, unless that is a `state` field.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// A built-in of this type of entity.
    Part(usize, Part),
    Fan(FanOption),
    Score,
    Ambient,
    /// The phase of this type, or with `None` of the game.
    Phase(Option<usize>),
}

/// The options of `fire` that are not fields of the bullet.
#[derive(Clone, Copy, Debug)]
pub enum FanOption {
    Count,
    Spread,
    Direction,
    Speed,
    Aim,
    X,
    Y,
}

impl FanOption {
    const ALL: [Self; 7] = [Self::Count, Self::Spread, Self::Direction, Self::Speed, Self::Aim, Self::X, Self::Y];
    pub const NAMES: [&str; 7] = ["count", "spread", "direction", "speed", "aim", "x", "y"];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }
}

/// The [`FanOption`]s that were given.
#[derive(Clone, Copy, Debug, Default)]
pub struct FanOptions {
    pub count: Option<usize>,
    pub spread: Option<f64>,
    pub direction: Option<f64>,
    pub speed: Option<f64>,
    /// A type or layer, by its place among the selectors.
    pub aim: Option<usize>,
    pub x: Option<f64>,
    pub y: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Edits {
    /// In the order of the table of fields, which is the order to write them in.
    fields: SmallVec<[FieldValue; 6]>,
    pub fan: FanOptions,
    /// An integer or a finite float.
    pub score: Option<Scalar<'static>>,
    pub ambient: Option<Color>,
    pub phase: Option<usize>,
}

impl Edits {
    pub fn fields(&self) -> &[FieldValue] {
        &self.fields
    }

    pub fn get(&self, field: Field) -> Option<f64> {
        self.fields.iter().find(|value| value.field == field).map(|value| value.stored)
    }

    pub fn forget(&mut self, field: Field) {
        self.fields.retain(|value| value.field != field);
    }

    #[inline]
    pub(super) fn insert(&mut self, value: FieldValue) {
        let place = self.fields.iter().take_while(|earlier| earlier.field <= value.field).count();
        self.fields.insert(place, value);
    }
}
