//! One tick, phase by phase.

use super::Game;
use super::timeline::Owner;
use super::turns::Turns;
use crate::content::{Hook, Remember};
use crate::fault::{Fault, FaultKind};
use crate::script::Arg;
use crate::system::uptime;
use crate::values::Scalar;
use crate::world::{Detector, EntityRef, Handle, Movers, Pushes, TickInput};
use std::time::Duration;

pub const PHASES: [&str; 6] = ["game script", "entity scripts", "motion", "spawners", "contacts", "tick end"];

// As "why?" names these rules.
const SLIDING: &str = "a slide, a bounce or a push";
const CAMERA: &str = "the camera's own movement";

/// Memory that one tick leaves for the next to use again.
#[derive(Default)]
pub struct Scratch {
    pub detector: Detector,
    pub movers: Movers,
    pub pushes: Pushes,
    pub turns: Turns,
    /// The entities that draw themselves, in spawn order.
    pub drawers: Vec<EntityRef>,
}

/// Adds the time of each phase to the profile, if one is being taken.
struct Stopwatch<'a> {
    game: &'a Game,
    phase: usize,
    began: Option<Duration>,
}

impl<'a> Stopwatch<'a> {
    fn new(game: &'a Game) -> Self {
        Self { game, phase: 0, began: game.phase_times.borrow().is_some().then(uptime) }
    }

    fn end_phase(&mut self) {
        if let Some(began) = &mut self.began
            && let Some(times) = self.game.phase_times.borrow_mut().as_mut()
        {
            let now = uptime();
            times[self.phase] += now - std::mem::replace(began, now);
        }
        self.phase += 1;
    }
}

impl Game {
    /// Plays one tick with these [actions](Self::action) held, unless the game is over. After an
    /// error the world is half way through the tick, so restore a snapshot or restart.
    pub fn step(&mut self, held: u64) -> Result<(), Fault> {
        self.step_with(TickInput::holding(held))
    }

    /// As [`step`](Self::step), with every kind of input.
    pub(crate) fn step_with(&mut self, input: TickInput) -> Result<(), Fault> {
        if self.is_over() {
            return Ok(());
        }
        self.script.begin_rule("the start of a tick", None);
        if self.world().globals.flow.frozen > 0 {
            self.world_mut().stand_still(input);
            return Ok(());
        }
        let scratch = &mut *self.scratch.borrow_mut();
        let scope = self.script.start_metered_scope();
        let mut stopwatch = Stopwatch::new(self);
        self.begin_tick(input);
        if !self.content.responders.is_empty() {
            self.script.begin_rule(SLIDING, None);
            scratch.movers.find_footing(&mut self.world_mut(), &self.content);
        }
        // Listed now, so that what the game spawns in this tick first acts in the next.
        self.list_turns(&mut scratch.turns);

        self.run_tasks(scratch.turns.take_tasks_of(Handle::WORLD))?;
        self.run_game_script()?;
        stopwatch.end_phase();

        self.run_turns(&mut scratch.turns)?;
        self.finish_deaths(None)?;
        stopwatch.end_phase();

        let is_anyone_awake = !self.world().is_everyone_asleep();
        if is_anyone_awake {
            self.move_entities()?;
            self.script.begin_rule(SLIDING, None);
            self.run_responses(scratch)?;
            self.world_mut().extend_trails();
        }
        stopwatch.end_phase();

        self.run_spawners()?;
        stopwatch.end_phase();

        if is_anyone_awake {
            self.run_contacts(&mut scratch.detector)?;
            self.script.begin_rule("`edges` or `lifetime`", None);
            self.world_mut().remove_departed(&self.content);
        }
        stopwatch.end_phase();

        self.script.begin_rule(CAMERA, None);
        self.world_mut().follow_with_cameras(&self.content);
        if self.world().depth() == 0 {
            self.script.call_all(&self.content.game.on_tick_end, &[Arg::World])?;
        }
        self.call_scene(|scene| &scene.on_tick_end, &[Arg::World])?;
        self.finish_removals()?;
        self.script.note_remembered(Remember::Saved);
        self.change_scenes()?;
        self.script.begin_rule(CAMERA, None);
        self.world_mut().settle_cameras(&self.content);
        drop(scope);
        self.script.audit_saved()?;
        stopwatch.end_phase();
        Ok(())
    }

    fn begin_tick(&self, input: TickInput) {
        let mut world = self.world_mut();
        world.begin_tick(input);
        let depth = world.depth();
        world.bursts.advance(&self.content, depth);
    }

    /// The game's own script lies under every pushed scene, and stands still with the rest.
    fn run_game_script(&self) -> Result<(), Fault> {
        if self.world().depth() == 0 {
            if let Some(timeline) = &self.content.game.timeline {
                self.play_timeline(timeline, Owner::Game)?;
            }
            self.script.call_all(&self.content.game.on_tick, &[Arg::World])?;
        }
        let scene = self.world().top_scene(&self.content);
        if let Some(timeline) = scene.and_then(|scene| scene.timeline.as_ref()) {
            self.play_timeline(timeline, Owner::Scene)?;
        }
        self.call_scene(|scene| &scene.on_tick, &[Arg::World])?;
        self.script.begin_rule("the scene's menu", None);
        self.run_menu()
    }

    fn move_entities(&self) -> Result<(), Fault> {
        self.script.begin_rule("movement: the velocity, `motion`, `edges` or a parent", None);
        let mut world = self.world_mut();
        if let Err(too_slow) =
            world.home(&self.content).and_then(|()| world.seek(&self.content, &mut self.script.navigation()))
        {
            let fault = Fault::new("the tick used up its allowance of work while these were homing or seeking")
                .of_kind(FaultKind::Time);
            return Err(self.script.blame(fault, &self.content.kinds[too_slow.kind].place));
        }
        world.move_all(&self.content);
        Ok(())
    }

    /// Lets those die whose hit points are used up. In a contact, each side is the other's killer.
    pub(super) fn finish_deaths(&self, contact: Option<[Handle; 2]>) -> Result<(), Fault> {
        loop {
            let dying = self.world_mut().take_dying();
            if dying.is_empty() {
                return Ok(());
            }
            for handle in dying {
                self.script.begin_rule("a death", Some(self.content.kinds[handle.kind()].place.pos));
                if !self.world_mut().die(&self.content, handle) {
                    continue;
                }
                let killer = match contact {
                    Some([victim, killer] | [killer, victim]) if victim == handle => Some(killer),
                    _ => None,
                };
                let args = [Arg::Entity(handle), Arg::World, Arg::entity_or_nil(killer)];
                self.script.call_all(self.content.kinds[handle.kind()].hooks(Hook::Death), &args)?;
            }
        }
    }

    /// Deaths, orphans and `on_remove` can each cause more of the others, so they go round until none are left.
    pub(super) fn finish_removals(&self) -> Result<(), Fault> {
        loop {
            self.finish_deaths(None)?;
            self.script.begin_rule("a removal, or the end of the tick", None);
            self.world_mut().remove_orphans(&self.content);
            self.world_mut().follow_members(&self.content);
            let leaving = self.world_mut().take_leaving();
            if leaving.is_empty() {
                self.script.drop_removed();
                return Ok(());
            }
            for (handle, reason) in leaving {
                let args = [Arg::Entity(handle), Arg::World, Arg::Plain(Scalar::Text(reason.name()))];
                self.script.call_all(self.content.kinds[handle.kind()].hooks(Hook::Remove), &args)?;
            }
        }
    }
}
