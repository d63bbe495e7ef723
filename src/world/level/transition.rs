//! A fade or a slide from one scene to the next. The scene changes at once, and then time stands still while the picture
//! catches up.

use crate::collision::Vec2;
use crate::content::{Content, DIRECTIONS};
use crate::world::{Handle, Snapshot, World};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum TransitionStyle {
    Fade,
    /// The new scene lies in this direction.
    Slide(Vec2),
}

/// What a script asks for.
#[derive(Clone, Copy)]
pub struct Passage {
    pub style: TransitionStyle,
    pub ticks: u32,
}

#[derive(Clone)]
pub struct Transition {
    pub passage: Passage,
    pub began: u32,
    /// The world that was left. A reload drops it.
    pub from: Option<Arc<Snapshot>>,
}

impl Transition {
    /// From 0 to 1, for the frame that lies `blend` of the way to `tick`.
    pub fn share(&self, tick: u32, blend: f64) -> f64 {
        ((f64::from(tick - self.began) - 1.0 + blend) / f64::from(self.passage.ticks)).clamp(0.0, 1.0)
    }

    pub(in crate::world) fn bytes(&self) -> usize {
        self.from.as_ref().map_or(0, |from| from.world.bytes())
    }
}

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
