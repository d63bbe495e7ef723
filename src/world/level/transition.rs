//! A fade or a slide from one scene to the next. The scene changes at once, and then time stands still while the picture
//! catches up.

use crate::collision::Vec2;
use crate::content::{Content, DIRECTIONS};
use crate::world::{Handle, Passage, Snapshot, Transition, World};
use std::sync::Arc;

impl World {
    /// Toward the edge of the bounds that the oldest player is nearest to, or with no player to the right.
    pub fn way_out(&self, content: &Content) -> Vec2 {
        let Some(player) = self.next_after(content.players(), Handle::WORLD) else { return Vec2::X };
        let at = self.visible_box(content, player.kind(), player.row).center();
        let bounds = self.bounds(content);
        let gap = |way: &Vec2| (bounds.min - at).dot(*way).max((bounds.max - at).dot(*way));
        DIRECTIONS.into_iter().map(|(_, way)| way).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(Vec2::X)
    }

    pub fn begin_transition(&mut self, passage: Passage, mut from: Snapshot) {
        from.world.globals.transition = None;
        let globals = &mut self.globals;
        globals.transition = Some(Transition { passage, began: globals.tick, from: Some(Arc::new(from)) });
        globals.flow.frozen = globals.flow.frozen.max(passage.ticks);
    }
}
