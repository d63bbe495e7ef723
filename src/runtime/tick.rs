//! One tick, phase by phase.

use super::{Game, contacts, spawners, timeline};
use crate::content::{Content, Field, Hook, Scalar};
use crate::fault::Fault;
use crate::script::{Arg, Script};
use crate::world::{Handle, Reason, TickInput};
use std::time::Instant;

pub const PHASES: [&str; 6] = ["game script", "entity scripts", "motion", "spawners", "contacts", "tick end"];

impl Game {
    /// Plays one tick with these [actions](Self::action) held, unless the game is over. After an
    /// error the world is half way through the tick, so restore a snapshot or restart.
    pub fn step(&mut self, held: u64) -> Result<(), Fault> {
        self.step_with(TickInput::holding(held))
    }

    /// As [`step`](Self::step), with every kind of input.
    pub(crate) fn step_with(&mut self, input: TickInput) -> Result<(), Fault> {
        let held = input.buttons;
        if self.is_over() {
            return Ok(());
        }
        let Self { script, content, detector, order, slots, phases } = self;
        let _watch = script.watch();
        let (mut clock, mut phase) = (phases.is_some().then(Instant::now), 0);
        let mut lap = || {
            if let Some((clock, phases)) = clock.as_mut().zip(phases.as_mut()) {
                phases[phase] += std::mem::replace(clock, Instant::now()).elapsed();
                phase += 1;
            }
        };
        let is_scripted =
            |&kind: &usize| content.kinds[kind].timeline.is_some() || !content.kinds[kind].hooks(Hook::Tick).is_empty();
        script.world_mut().begin_tick(held & !u64::MAX.unbounded_shl(content.schema.actions.len() as u32));
        // Listed now, so that what the game spawns in this tick first acts in the next.
        script.world().in_order((0..content.kinds.len()).filter(is_scripted), order);

        if let Some(steps) = &content.game.timeline {
            timeline::run(script, steps, (Handle::WORLD, 0), slots)?;
        }
        script.call_all(&content.game.on_tick, &[Arg::World])?;
        lap();
        for &(handle, row) in order.iter() {
            let (kind, is_alive) =
                (&content.kinds[handle.kind()], || script.world().tables[handle.kind()].is_alive(row));
            script.hint(row);
            if let Some(steps) = kind.timeline.as_ref().filter(|_| is_alive()) {
                timeline::run(script, steps, (handle, row), slots)?;
                script.check_limits().map_err(|fault| script.blame(fault, &kind.place))?;
            }
            if is_alive() {
                script.call_all(kind.hooks(Hook::Tick), &[Arg::Entity(handle), Arg::World])?;
            }
        }
        Self::finish_deaths(script, content, None)?;
        lap();
        let homed = script.world_mut().home(content, script.expired());
        homed.map_err(|kind| {
            script.blame(Fault::new("the tick ran out of time while these were homing"), &content.kinds[kind].place)
        })?;
        script.world_mut().move_all(content);
        lap();
        spawners::run(script, content)?;
        lap();
        contacts::run(script, content, detector)?;
        script.world_mut().remove_departed(content);
        lap();
        script.call_all(&content.game.on_tick_end, &[Arg::World])?;
        Self::finish_removals(script, content)?;
        lap();
        Ok(())
    }

    /// Lets those die whose hit points are used up. In a contact, each side is the other's killer.
    pub(super) fn finish_deaths(
        script: &Script,
        content: &Content,
        contact: Option<(Handle, Handle)>,
    ) -> Result<(), Fault> {
        while !script.world().dying.is_empty() {
            let dying = std::mem::take(&mut script.world_mut().dying);
            for handle in dying {
                let (mut world, kind) = (script.world_mut(), handle.kind());
                let Some(row) = world.living_row(handle).filter(|&row| world.tables[kind].get(Field::Hp, row) <= 0.0)
                else {
                    continue;
                };
                world.remove(content, kind, row, Reason::Died);
                drop(world);
                let killer = contact.and_then(|(a, b)| (handle == a).then_some(b).or((handle == b).then_some(a)));
                let args = [Arg::Entity(handle), Arg::World, killer.map_or(Arg::Plain(Scalar::Nil), Arg::Entity)];
                script.call_all(content.kinds[kind].hooks(Hook::Death), &args)?;
            }
        }
        Ok(())
    }

    /// Each of these can cause more of the others, so they go round until none are left.
    pub(super) fn finish_removals(script: &Script, content: &Content) -> Result<(), Fault> {
        loop {
            Self::finish_deaths(script, content, None)?;
            script.world_mut().remove_orphans(content);
            let leaving = std::mem::take(&mut script.world_mut().leaving);
            if leaving.is_empty() {
                script.end_tick();
                return Ok(());
            }
            for (handle, reason) in leaving {
                let args = [Arg::Entity(handle), Arg::World, Arg::Plain(Scalar::Text(reason.name()))];
                script.call_all(content.kinds[handle.kind()].hooks(Hook::Remove), &args)?;
            }
        }
    }
}
