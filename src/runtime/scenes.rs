//! Entering and leaving scenes.

use super::Game;
use crate::content::{Callback, Scene};
use crate::fault::Fault;
use crate::limits;
use crate::script::Arg;

impl Game {
    /// Calls one of the callbacks of the scene that is in play, with `args`.
    pub(super) fn call_scene(&self, hooks: fn(&Scene) -> &[Callback], args: &[Arg]) -> Result<(), Fault> {
        let scene = self.world().scene(&self.content);
        self.script.call_all(scene.map_or(&[], hooks), args)
    }

    /// Puts a scene's map in play, or with `None` the game's, and spawns what is on it.
    pub(super) fn set_the_stage(&self, scene: Option<usize>) -> Result<(), Fault> {
        self.world_mut().begin_scene(&self.content, scene);
        let map = self.world().map(&self.content);
        map.map_or(Ok(()), |map| self.script.spawn_from_map(&map.spawns))
    }

    /// Goes where `world:go` has asked. A scene may ask again as it is entered.
    pub(super) fn change_scenes(&self) -> Result<(), Fault> {
        for _ in 0..limits::SCENE_CHANGES {
            if self.world().globals.next_scene.is_none() {
                return Ok(());
            }
            self.call_scene(|scene| &scene.on_leave, &[Arg::World])?;
            let next = self.world_mut().globals.next_scene.take();
            // What an `on_remove` spawns belongs to the old scene too.
            for _ in 0..2 {
                self.world_mut().clear_scene(&self.content);
                self.finish_removals()?;
            }
            // A boss that goes to the ending when it is removed must not turn every way out into that one.
            self.world_mut().globals.next_scene = None;
            self.set_the_stage(next)?;
            self.call_scene(|scene| &scene.on_enter, &[Arg::World])?;
            self.finish_removals()?;
            self.world_mut().follow_with_camera(&self.content);
        }
        let Some(next) = self.world().globals.next_scene else { return Ok(()) };
        let fault = Fault::past_limit(format!("the scene has changed {} times in one tick", limits::SCENE_CHANGES));
        let help = "do scenes go to each other in `on_enter`?".to_owned();
        Err(self.script.blame(fault.with_help(help), &self.content.scenes[next].place))
    }
}
