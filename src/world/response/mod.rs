//! `slide`, `bounce` and `push`.
//!
//! Motion has already moved every entity along a straight line. `push` then moves crowds apart, and after that the
//! move of each entity that slides or bounces is made again, this time among the solids:
//!
//! - `movers` takes the entities in order, and writes the results into the world.
//! - `fitting` plans one entity's tick, also if it is crushed.
//! - `solver` makes one entity's way through the tick, from one stop to the next.
//! - `floor_fast_path` is its short cut for a walk along a straight floor.
//! - `surroundings` says how far a body gets before something stops it.
//! - `course` chooses how it goes on from there.
//! - `planks` lets it drop through one-way floors, and ride those that tilt.
//! - `openings` lets it into a gap that it would slide past within one tick.
//! - `escape` gets it out of a solid that it is inside.
//! - `footing` finds the floor, the wall and the ceiling that it ends at.

mod course;
mod escape;
mod fitting;
mod floor_fast_path;
mod footing;
mod movers;
mod openings;
mod planks;
mod push;
mod solver;
mod surroundings;

pub use movers::{Crush, Movers};
pub use push::Pushes;
pub use solver::Plan;

use super::{EntityRef, Handle, World};
use crate::content::{Field, NONE};

impl World {
    #[inline]
    pub fn standing_on(&self, entity: EntityRef) -> Option<Handle> {
        let stored = self.get(entity, Field::StandingOn);
        (stored != NONE).then_some(Handle(stored as u64))
    }

    /// For an entity that is no longer where its last slide left it.
    pub(super) fn lose_footing(&mut self, entity: EntityRef) {
        for field in
            [Field::StandingOn, Field::OnCeiling, Field::OnWall, Field::DropFloor, Field::AnchorX, Field::AnchorY]
        {
            self.table_mut(entity).set(field, entity.row, field.default());
        }
    }
}
