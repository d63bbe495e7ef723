//! What the tools have changed about the rules. A game that is simply played has none of this.
//!
//! Overrides are part of the world, so that they rewind and replay. The rules consult them only through the methods
//! here.

use super::check_state::CheckState;
use crate::content::{Content, NONE, Role};
use crate::world::{EntityRef, World};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Overrides {
    /// F4: nothing hurts a player, and the game does not end.
    pub is_unhurtable: bool,
    pub check_state: CheckState,
    /// Set by `check`, by spawner: the only types that it will still bring, in order.
    pub spawn_queues: BTreeMap<usize, Vec<usize>>,
}

impl Overrides {
    /// Whether a spawner may bring nothing more.
    pub fn silences(&self, spawner: usize) -> bool {
        self.spawn_queues.get(&spawner).is_some_and(Vec::is_empty)
    }

    /// Whether a spawner must bring another type before this one.
    pub fn holds_back(&self, spawner: usize, kind: usize) -> bool {
        self.spawn_queues.get(&spawner).and_then(|queue| queue.first()).is_some_and(|&next| next != kind)
    }

    pub(super) fn note_spawn(&mut self, spawner: usize) {
        if let Some(queue) = self.spawn_queues.get_mut(&spawner)
            && !queue.is_empty()
        {
            queue.remove(0);
        }
    }
}

impl World {
    /// Whether a contact is dropped because it would hurt a player. Floors, balls and pickups must still work.
    pub(in crate::world) fn spares_a_player(&self, content: &Content, [a, b]: [EntityRef; 2], pair: usize) -> bool {
        let role = |entity: EntityRef| content.kinds[entity.kind()].role;
        let is_harmful = |entity| role(entity) == Role::Hazard || self.damage(content, entity) != NONE;
        let spares = |attacker, victim| {
            let is_off = self.overrides.is_unhurtable || self.is_left_out(attacker);
            is_off && role(victim) == Role::Player && is_harmful(attacker)
        };
        let may_spare = self.overrides.is_unhurtable || self.overrides.check_state.isolation.is_some();
        may_spare && (spares(a, b) || (content.pairs[pair].tags.is_none() && spares(b, a)))
    }

    /// Ends the run once this tick has finished.
    pub fn end_game(&mut self) {
        if !self.overrides.is_unhurtable {
            self.globals.over = true;
        }
    }
}
