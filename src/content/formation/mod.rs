//! A formation is a type that brings others. Its own entity has no look, no hitboxes and no layer. It stands for the
//! whole where one entity is expected, as in a spawner's `place` and `ready`.

mod members;

pub use members::{first_member, read, read_member};

use super::Options;
use crate::collision::Vec2;
use crate::values::Place;

pub const FIELDS: [&str; 6] = ["layer", "members", "spawn", "state", "accept", "on_spawn"];

#[derive(Default)]
pub struct Formation {
    pub members: Vec<Member>,
    /// Of all members as they are declared.
    pub size: Vec2,
}

pub struct Member {
    pub kind: usize,
    pub options: Options,
    pub place: Place,
}
