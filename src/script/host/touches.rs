//! Notes which types of entity a turn in Lua may have changed, besides the entity whose turn it is.

use crate::world::Handle;
use std::cell::Cell;

/// Types whose numbers are 64 apart share a bit, so the set may seem to hold more than was put in.
#[derive(Clone, Copy, Default)]
pub struct KindSet(u64);

impl KindSet {
    #[inline(always)]
    pub fn insert(&mut self, kind: usize) {
        self.0 |= 1 << (kind % 64);
    }

    pub fn may_hold(self, kind: usize) -> bool {
        self.0 >> (kind % 64) & 1 == 1
    }

    pub fn may_meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Default)]
pub struct Touches {
    owner: Cell<Handle>,
    others: Cell<KindSet>,
}

impl Touches {
    pub fn begin_turn(&self, owner: Handle) {
        self.owner.set(owner);
        self.others.take();
    }

    /// Whatever changes an entity for a script must call this, as [`Host::entity`](super::Host::entity) does.
    #[inline(always)]
    pub fn note(&self, entity: Handle) {
        if entity != self.owner.get() {
            let mut others = self.others.get();
            others.insert(entity.kind());
            self.others.set(others);
        }
    }

    pub fn others(&self) -> KindSet {
        self.others.get()
    }
}
