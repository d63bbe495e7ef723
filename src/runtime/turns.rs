//! The entities' turns in a tick: for each, in the order of spawning, its timeline and then its `on_tick`.

use super::Game;
use super::timeline::Owner;
use crate::content::Hook;
use crate::fault::Fault;
use crate::script::Arg;
use crate::world::{EntityRef, Handle, World, sort_by_spawning};
use std::collections::BTreeMap;

/// The time limit is looked at only between two volleys.
const LARGEST_VOLLEY: usize = 256;

/// Those whose turn is to come. An entity that only has a timeline, and waits in it, needs none.
#[derive(Default)]
pub struct Turns {
    /// In the order of spawning. The first `taken` have had theirs.
    listed: Vec<EntityRef>,
    taken: usize,
    /// Those that a jump to a phase has woken since the list was made.
    woken: BTreeMap<Handle, EntityRef>,
    /// Who had the last turn.
    last: Handle,
}

impl Turns {
    #[inline]
    fn take_next(&mut self, world: &mut World) -> Option<EntityRef> {
        if !world.woken.is_empty() || !self.woken.is_empty() {
            return self.take_next_of_both(world);
        }
        let next = *self.listed.get(self.taken)?;
        self.taken += 1;
        self.last = next.handle;
        Some(next)
    }

    /// The next so many of those listed have had their turns.
    fn pass_over(&mut self, count: usize) {
        if count > 0 {
            self.taken += count;
            self.last = self.listed[self.taken - 1].handle;
        }
    }

    #[cold]
    fn take_next_of_both(&mut self, world: &mut World) -> Option<EntityRef> {
        while let Some(entity) = world.woken.pop() {
            let is_to_come = entity.handle > self.last && entity.row < world.table(entity).settled;
            if is_to_come && !world.is_asleep(entity.handle) {
                self.woken.insert(entity.handle, entity);
            }
        }
        let listed = self.listed.get(self.taken);
        let next = *listed.into_iter().chain(self.woken.values().next()).min_by_key(|entity| entity.handle)?;
        self.taken += usize::from(listed == Some(&next));
        self.woken.remove(&next.handle);
        self.last = next.handle;
        Some(next)
    }
}

impl Game {
    pub(super) fn list_turns(&self, turns: &mut Turns) {
        let world = self.world();
        let listed = &mut turns.listed;
        listed.clear();
        for (kind, table) in self.content.kinds.iter().zip(&world.tables) {
            if kind.has_hook(Hook::Tick) {
                listed.extend(table.living().map(|row| table.entity(row)));
            } else if kind.timeline.is_some() {
                table.timelines.each_due(world.clock(), |row| listed.push(table.entity(row)));
            }
        }
        sort_by_spawning(listed);
        turns.taken = listed.partition_point(|entity| world.is_asleep(entity.handle));
        turns.woken.clear();
        turns.last = Handle::WORLD;
    }

    pub(super) fn run_turns(&self, turns: &mut Turns) -> Result<(), Fault> {
        loop {
            let next = turns.take_next(&mut self.world_mut());
            let Some(entity) = next else { return Ok(()) };
            self.run_turn(entity, turns)?;
        }
    }

    #[inline]
    fn run_turn(&self, entity: EntityRef, turns: &mut Turns) -> Result<(), Fault> {
        let script = &self.script;
        let kind = &self.content.kinds[entity.kind()];
        script.hint(entity.row);
        if let Some(timeline) = &kind.timeline
            && self.world().has_steps_due(entity)
        {
            let next = turns.listed.get(turns.taken).filter(|_| !kind.has_hook(Hook::Tick) && turns.woken.is_empty());
            if next.is_some_and(|&next| self.may_be_a_volley(entity, next)) {
                let followers = turns.listed[turns.taken..].iter().take(LARGEST_VOLLEY).copied();
                let count = self.play_volley(timeline, entity, followers)?;
                turns.pass_over(count);
            } else {
                self.play_timeline(timeline, Owner::Entity(entity))?;
            }
            script.check_limits().map_err(|fault| script.blame(fault, &kind.place))?;
        }
        if kind.has_hook(Hook::Tick) && self.world().is_alive(entity) {
            script.call_all(kind.hooks(Hook::Tick), &[Arg::Entity(entity.handle), Arg::World])?;
        }
        Ok(())
    }
}
