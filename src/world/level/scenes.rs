//! Which scene is in play, and clearing the world for the next.

use super::camera::Camera;
use crate::collision::Aabb;
use crate::content::{Content, Field, NONE, PlayArea};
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

    /// The map is as it was declared, and so is the camera.
    pub fn begin_scene(&mut self, content: &Content, scene: Option<usize>) {
        self.globals.scene = scene;
        self.globals.flow.state = self.new_scene_state(scene);
        self.bursts.keep_below(0);
        self.tasks.leave_scene(0);
        self.globals.tile_edits = Default::default();
        self.globals.camera = Camera::new(&content.play_area(scene).camera);
    }
}
