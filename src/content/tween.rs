//! The step `tween`, compiled.

use super::timeline::Ease;
use super::{Field, Number};
use crate::values::Place;

/// Its slots: ticks done, ticks wanted, and the two ends of each track.
pub struct Tween {
    pub slot: usize,
    pub tracks: Vec<Track>,
    pub ticks: Number,
    pub ease: Ease,
    pub place: Place,
}

pub struct Track {
    pub subject: Tweened,
    /// A colour is as its field stores it.
    pub to: Number,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tweened {
    Field(Field),
    /// By its index.
    State(usize),
    Score,
    Ambient,
}
