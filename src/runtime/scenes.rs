//! Beginning a run, and entering and leaving scenes.

use super::Game;
use crate::content::saved::{self, SavedData};
use crate::content::{Remember, Scene};
use crate::fault::Fault;
use crate::limits;
use crate::script::Arg;
use crate::values::{Callback, Place};
use crate::world::{Loss, Request, Snapshot};

impl Game {
    /// Calls one of the callbacks of the scene on top, with `args`.
    pub(super) fn call_scene(&self, hooks: fn(&Scene) -> &[Callback], args: &[Arg]) -> Result<(), Fault> {
        let scene = self.world().top_scene(&self.content);
        self.script.call_all(scene.map_or(&[], hooks), args)
    }

    /// Fills an empty world.
    pub(super) fn begin_run(&self, scene: Option<usize>, saved: &SavedData) -> Result<(), Fault> {
        self.script.begin_rule("the start of the run", None);
        self.script.set_saved(saved)?;
        self.set_the_stage(scene)?;
        self.script.call_all(&self.content.game.on_start, &[Arg::World])?;
        self.call_scene(|scene| &scene.on_enter, &[Arg::World])?;
        self.set_up(&self.sources().setup)?;
        self.finish_removals()?;
        self.world_mut().follow_with_cameras(&self.content);
        Ok(())
    }

    /// Puts a scene's map in play, or with `None` the game's, and spawns what is on it.
    fn set_the_stage(&self, scene: Option<usize>) -> Result<(), Fault> {
        self.world_mut().begin_scene(&self.content, scene);
        self.spawn_map_objects()
    }

    /// Does what `go`, `push`, `pop` and `restart` have asked for. A scene may ask again as it is entered.
    pub(super) fn change_scenes(&self) -> Result<(), Fault> {
        for _ in 0..=limits::SCENE_CHANGES {
            let mut world = self.world_mut();
            let globals = &mut world.globals;
            let goes = globals.next_scene.is_some() && !globals.flow.requests.contains(&Request::Restart);
            if !goes && globals.flow.requests.is_empty() {
                return Ok(());
            }
            let request = (!goes).then(|| globals.flow.requests.remove(0));
            drop(world);
            self.script.begin_rule("a change of scene", None);
            match request {
                None => self.go()?,
                Some(Request::Push(scene)) => self.push(scene)?,
                Some(Request::Pop) => self.pop()?,
                Some(Request::Restart) if self.played() > 0 => self.world_mut().lose_by(Loss::Restart),
                Some(Request::Restart) => self.begin_again()?,
            }
        }
        let fault =
            Fault::past_limit(format!("the scene has changed more than {} times in one tick", limits::SCENE_CHANGES));
        let help = "do scenes go to each other in `on_enter`?".to_owned();
        Err(self.script.blame(fault.with_help(help), self.place_of_scene()))
    }

    /// A warning if the scene on top is pushed, and has nothing that could ever leave it.
    pub(crate) fn dead_end(&self) -> Option<Fault> {
        let world = self.world();
        let scene = world.top_scene(&self.content).filter(|_| world.is_everyone_asleep() && !self.is_over())?;
        let has_hooks = !scene.on_tick.is_empty() || !scene.on_tick_end.is_empty();
        if has_hooks
            || scene.menu.is_some()
            || scene.timeline.is_some()
            || scene.spawners.is_some()
            || world.has_tasks_awake()
        {
            return None;
        }
        let help = "the game's own `on_tick` stands still under it; give the scene an `on_tick` or a menu that pops it";
        let fault = Fault::new("nothing can leave this pushed scene").with_help(help.to_owned());
        Some(self.script.blame(fault.warning(), &scene.place))
    }

    fn place_of_scene(&self) -> &Place {
        self.world().top_scene(&self.content).map_or(&self.content.game.place, |scene| &scene.place)
    }

    /// The scene on top gets what `go` or `push` was given for it.
    fn enter_scene(&self) -> Result<(), Fault> {
        let (scene, depth) = (self.world().top_scene(&self.content), self.world().depth());
        self.script.enter_scene(scene.map_or(&[], |scene| &scene.on_enter), depth)
    }

    fn go(&self) -> Result<(), Fault> {
        let left = self.world().globals.flow.passage.is_some().then(|| self.copy());
        while self.world().depth() > 0 {
            self.pop()?;
        }
        self.call_scene(|scene| &scene.on_leave, &[Arg::World])?;
        let next = self.world().globals.next_scene;
        let passage = self.world_mut().globals.flow.passage.take();
        self.script.note_remembered(Remember::InTheRun);
        self.script.keeping_scene_argument(|| self.clear_scene())?;
        self.world_mut().globals.next_scene = None;
        self.set_the_stage(next)?;
        if let Some((passage, left)) = passage.zip(left) {
            self.world_mut().begin_transition(passage, left);
        }
        self.enter_scene()?;
        self.finish_removals()?;
        self.world_mut().follow_with_cameras(&self.content);
        Ok(())
    }

    fn clear_scene(&self) -> Result<(), Fault> {
        let asked = {
            let globals = &self.world().globals;
            (globals.next_scene, globals.flow.requests.clone(), globals.flow.passage)
        };
        // What an `on_remove` spawns belongs to the old scene too.
        for _ in 0..2 {
            self.world_mut().clear_scene(&self.content);
            self.finish_removals()?;
        }
        // A boss that goes to the ending when it is removed must not turn every way out into that one.
        let globals = &mut self.world_mut().globals;
        (globals.next_scene, globals.flow.requests, globals.flow.passage) = asked;
        Ok(())
    }

    fn push(&self, scene: usize) -> Result<(), Fault> {
        self.world_mut().push_scene(scene);
        self.enter_scene()?;
        self.finish_removals()
    }

    fn pop(&self) -> Result<(), Fault> {
        if self.world().depth() > 0 {
            self.call_scene(|scene| &scene.on_leave, &[Arg::World])?;
            self.clear_scene()?;
            self.world_mut().pop_scene();
            self.follow_saved_map()?;
        }
        Ok(())
    }

    /// `world:restart()`.
    fn begin_again(&self) -> Result<(), Fault> {
        let saved = saved::with_nulls(&self.content.game.saved, &self.saved()?);
        let mut fresh = Snapshot::at_the_start(&self.content.schema, self.script.program(), self.world().globals.seed);
        fresh.world.follow_on_from(&self.world());
        self.put_in_place(&fresh)?;
        self.begin_run(self.first_scene()?, &saved)
    }

    /// Design mode's button for a scene. A reload may have taken the scene away since.
    pub(super) fn jump_to_scene(&self, name: &str) -> Result<(), Fault> {
        let _scope = self.script.start_metered_scope();
        self.world_mut().globals.next_scene = self.content.schema.scenes.iter().position(|known| known == name);
        self.change_scenes()?;
        self.world_mut().settle_cameras(&self.content);
        Ok(())
    }
}
