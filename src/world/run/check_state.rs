//! What `check` keeps track of in a run, and what it takes out of one. In a game that is simply played, it stays empty.

use crate::content::{Content, Role};
use crate::world::{EntityRef, World};
use std::sync::Arc;

/// It is part of the world, so that it is copied along. No hash of a replay covers it.
#[derive(Clone, Default)]
pub struct CheckState {
    /// The ticks so far that were no [interlude](World::is_in_interlude).
    pub played: u32,
    /// The ticks before the first of those, as in a title.
    pub before_play: u32,
    /// The scenes that were played and left.
    pub left_scenes: Vec<usize>,
    /// Whether a hit or a key, and not the course of the game, was what last broke off play.
    pub was_broken_off: bool,
    /// Whether there has been a player since the run began, or since a hit or a key led to another scene.
    pub has_had_a_player: bool,
    /// Set if the run has ended without a game over.
    pub loss: Option<Loss>,
    /// No player touches a pickup.
    pub withholds_pickups: bool,
    pub isolation: Option<Arc<Isolation>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Restart,
    /// A scene that was broken off has begun again.
    StartedOver,
    /// No way was found out of an interlude.
    Stuck,
}

/// The entities of one type that were spawned in one tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    pub clock: u32,
    pub kind: usize,
}

/// Which dangers go through a player, so that others can be timed alone.
pub enum Isolation {
    Without(Vec<usize>),
    /// All but these, and but what the scene began with.
    Only(Vec<Arrival>),
}

impl World {
    /// Whether play stands still.
    #[inline]
    pub fn is_in_interlude(&self, content: &Content) -> bool {
        self.globals.flow.frozen > 0 || self.is_waiting(content)
    }

    /// Whether it does so for as long as the scripts like: in a menu, under a pushed scene, or for a player to come.
    #[inline]
    pub fn is_waiting(&self, content: &Content) -> bool {
        let Some(scene) = self.top_scene(content) else { return self.depth() > 0 };
        let is_covered = self.depth() > 0 && !self.is_played_on_top(content);
        scene.menu.is_some() || is_covered || self.lacks_its_player(content)
    }

    pub fn has_a_player(&self, content: &Content) -> bool {
        content.players().iter().any(|&kind| self.tables[kind].count() > 0)
    }

    /// As in a title or a game-over screen that says "press a key".
    fn lacks_its_player(&self, content: &Content) -> bool {
        !self.overrides.check_state.has_had_a_player && !content.players().is_empty() && !self.has_a_player(content)
    }

    /// A title may push the game itself. Then there are players, and none lies under the scene.
    fn is_played_on_top(&self, content: &Content) -> bool {
        self.has_a_player(content) && content.players().iter().all(|&kind| self.sleepers(kind) == 0)
    }

    /// The clock at which the scene at the bottom was entered.
    pub fn play_area_began(&self) -> u32 {
        let flow = &self.globals.flow;
        flow.pushed.first().map_or(flow.state.began, |pushed| pushed.under.began)
    }

    /// `None` for a tile, and for what the scene began with.
    pub fn arrival_of(&self, entity: EntityRef) -> Option<Arrival> {
        if entity.handle.is_tile() {
            return None;
        }
        let clock = self.clock().saturating_sub(self.age(entity.kind(), entity.row));
        (clock > self.globals.flow.state.began).then_some(Arrival { clock, kind: entity.kind() })
    }

    /// Ends the run as a game over would.
    pub fn lose_by(&mut self, loss: Loss) {
        if !self.globals.over && (loss == Loss::Stuck || !self.overrides.is_unhurtable) {
            self.globals.over = true;
            self.overrides.check_state.loss = Some(loss);
        }
    }

    pub(super) fn is_left_out(&self, danger: EntityRef) -> bool {
        match self.overrides.check_state.isolation.as_deref() {
            None => false,
            Some(Isolation::Without(kinds)) => kinds.contains(&danger.kind()),
            Some(Isolation::Only(kept)) => self.arrival_of(danger).is_some_and(|arrival| !kept.contains(&arrival)),
        }
    }

    /// Whether a contact is dropped because it would give a player a pickup.
    pub(in crate::world) fn withholds_a_pickup(&self, content: &Content, sides: [EntityRef; 2]) -> bool {
        let has_role = |role| sides.iter().any(|entity| content.kinds[entity.kind()].role == role);
        self.overrides.check_state.withholds_pickups && has_role(Role::Player) && has_role(Role::Pickup)
    }
}
