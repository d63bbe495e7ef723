//! Which scene is in play, and clearing the world for the next.

use super::camera::Cameras;
use crate::collision::Aabb;
use crate::content::{Content, Field, NONE, PlayArea};
use crate::values::Color;
use crate::world::{Reason, World};

impl World {
    #[inline]
    pub fn play_area<'a>(&self, content: &'a Content) -> &'a PlayArea {
        content.play_area(self.globals.scene)
    }

    #[inline]
    pub fn bounds(&self, content: &Content) -> Aabb {
        self.play_area(content).bounds
    }

    pub fn ambient(&self, content: &Content) -> Color {
        self.globals.ambient.unwrap_or(self.play_area(content).ambient)
    }

    /// Those of the highest scene that names any, or else the game's.
    pub fn effects<'a>(&self, content: &'a Content) -> &'a [usize] {
        let mut scenes = (0..=self.depth()).rev().filter_map(|depth| self.scene_at(depth));
        scenes.find_map(|scene| content.scenes[scene].effects.as_ref()).unwrap_or(&content.game.effects)
    }

    /// Removes all of the scene on top that is not persistent. What is attached to something goes or stays with that.
    pub fn clear_scene(&mut self, content: &Content) {
        for kind in 0..self.tables.len() {
            for row in self.sleepers(kind)..self.tables[kind].ids.len() {
                let entity = self.tables[kind].entity(row);
                if self.get(entity, Field::Persistent) == 0.0 && self.get(entity, Field::Parent) == NONE {
                    self.remove(content, entity, Reason::Scene);
                }
                self.lose_footing(entity);
            }
        }
    }

    /// The map is as it was declared, and so are the cameras and the light.
    pub fn begin_scene(&mut self, content: &Content, scene: Option<usize>) {
        self.globals.scene = scene;
        self.globals.flow.state = self.new_scene_state(scene);
        self.bursts.keep_below(0);
        self.tasks.leave_scene(0);
        self.globals.tile_edits = Default::default();
        self.globals.cameras = Cameras::new(&content.play_area(scene).cameras);
        self.globals.ambient = None;
    }
}
