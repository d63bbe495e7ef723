//! What an entity's `on_draw` draws, which may be all the art that it has.

use crate::collision::{Aabb, Vec2};
use crate::content::Content;
use crate::render::Quad;
use crate::runtime::Game;
use crate::screens::{Ui, View};
use std::sync::Arc;

/// What is drawn further than this from the entity, such as a beam or a score, does not widen the view.
const REACH: f64 = 128.0;

#[derive(Default)]
pub struct Drawn {
    /// The id of the entity that the editor was opened on.
    pub entity: Option<u64>,
    /// Relative to the entity.
    quads: Vec<Quad>,
    /// The version, whose atlas the quads need, and the pose that they are of.
    made_for: Option<(Arc<Content>, usize)>,
}

impl Drawn {
    /// `pose` is a name, since the editor may still be on an older version.
    pub fn update(&mut self, game: &mut Game, pose: &str) {
        let pose = game.content.schema.poses.iter().position(|known| known == pose).unwrap_or(0);
        if self.made_for.as_ref().is_some_and(|made| Arc::ptr_eq(&made.0, &game.content) && made.1 == pose) {
            return;
        }
        self.made_for = Some((game.content.clone(), pose));
        let entity = self.entity.and_then(|id| game.entity_with_id(id));
        self.quads = entity.and_then(|entity| game.drawn_upright(entity, pose).ok()).unwrap_or_default();
    }

    pub fn area(&self) -> Option<Aabb> {
        let near = Aabb::at(Vec2::ZERO).grown(REACH);
        let is_near = |area: &Aabb| near.union(*area) == near;
        self.quads.iter().map(Quad::bounds).filter(is_near).reduce(Aabb::union)
    }

    pub fn draw(&self, ui: &mut Ui, view: View) {
        for quad in &self.quads {
            ui.canvas.push(quad.placed(view.origin, view.zoom));
        }
    }
}
