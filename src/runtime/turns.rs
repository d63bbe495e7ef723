//! The entities' turns in a tick: for each, in the order of spawning, its tasks, its timeline and its `on_tick`.

use super::Game;
use super::timeline::Owner;
use super::volley::Leads;
use crate::content::{Hook, Timeline};
use crate::fault::Fault;
use crate::script::Arg;
use crate::world::{EntityRef, Handle, World, sort_by_spawning};
use std::collections::BTreeMap;

/// The limit of work is looked at only between two volleys.
const LARGEST_VOLLEY: usize = 256;

/// Those whose turn is to come. An entity that waits in its timeline needs none, unless it has an `on_tick` that is
/// not translated.
#[derive(Default)]
pub struct Turns {
    /// In the order of spawning. The first `taken` have had theirs.
    listed: Vec<EntityRef>,
    taken: usize,
    /// Those that a jump to a phase has woken since the list was made.
    woken: BTreeMap<Handle, EntityRef>,
    /// Who had the last turn.
    last: Handle,
    /// The tasks that are due, by their owners. The first `tasks_taken` have gone on.
    tasks: Vec<(Handle, u64)>,
    tasks_taken: usize,
    /// The types whose `on_tick`s are translated in this tick.
    translated: Vec<usize>,
    /// For tests: whether every entity plays its timeline by itself, and how many have not.
    pub(super) has_no_volleys: bool,
    pub(super) followers: u64,
}

impl Turns {
    #[inline]
    fn next(&mut self, world: &mut World) -> Option<EntityRef> {
        if !world.woken.is_empty() || !self.woken.is_empty() {
            return self.next_of_both(world);
        }
        self.listed.get(self.taken).copied()
    }

    #[cold]
    fn next_of_both(&mut self, world: &mut World) -> Option<EntityRef> {
        while let Some(entity) = world.woken.pop() {
            let is_to_come = entity.handle > self.last && entity.row < world.table(entity).settled;
            if is_to_come && !world.is_asleep(entity.handle) {
                self.woken.insert(entity.handle, entity);
            }
        }
        let listed = self.listed.get(self.taken);
        listed.into_iter().chain(self.woken.values().next()).copied().min_by_key(|entity| entity.handle)
    }

    /// Notes that an entity has its turn now, whether it is listed or not.
    #[inline]
    fn take(&mut self, entity: EntityRef) {
        self.taken += usize::from(self.listed.get(self.taken) == Some(&entity));
        if !self.woken.is_empty() {
            self.woken.remove(&entity.handle);
        }
        self.last = entity.handle;
    }

    /// The tasks of an owner that are due. Owners ask in the order of their handles.
    #[inline]
    pub(super) fn take_tasks_of(&mut self, owner: Handle) -> &[(Handle, u64)] {
        let to_come = &self.tasks[self.tasks_taken..];
        let passed = to_come.iter().take_while(|&&(other, _)| other < owner).count();
        let own = to_come[passed..].iter().take_while(|&&(other, _)| other == owner).count();
        self.tasks_taken += passed + own;
        &to_come[passed..][..own]
    }

    /// The next so many of those listed have had their turns.
    fn pass_over(&mut self, count: usize) {
        if count > 0 {
            self.taken += count;
            self.last = self.listed[self.taken - 1].handle;
        }
    }
}

impl Game {
    pub(super) fn list_turns(&self, turns: &mut Turns) {
        self.script.choose_translated(&mut turns.translated);
        self.world_mut().list_due_tasks(&mut turns.tasks);
        turns.tasks_taken = 0;
        let world = self.world();
        let listed = &mut turns.listed;
        listed.clear();
        for (index, (kind, table)) in self.content.kinds.iter().zip(&world.tables).enumerate() {
            if kind.has_hook(Hook::Tick) && turns.translated.binary_search(&index).is_err() {
                listed.extend(table.living().map(|row| table.entity(row)));
            } else if kind.timeline.is_some() {
                table.timelines.each_due(world.clock(), |row| listed.push(table.entity(row)));
            }
        }
        listed.extend(turns.tasks.iter().filter_map(|&(owner, _)| world.find_living(owner)));
        sort_by_spawning(listed);
        if !turns.tasks.is_empty() {
            listed.dedup();
        }
        turns.taken = listed.partition_point(|entity| world.is_asleep(entity.handle));
        turns.woken.clear();
        turns.last = Handle::WORLD;
    }

    pub(super) fn run_turns(&self, turns: &mut Turns) -> Result<(), Fault> {
        let script = &self.script;
        let is_any_translated = !turns.translated.is_empty();
        if is_any_translated {
            script.begin_translated_turns();
        }
        let mut leads = Leads::default();
        loop {
            let listed = turns.next(&mut self.world_mut());
            let next = if is_any_translated { script.run_translated_turns(listed) } else { listed };
            let Some(entity) = next else { break };
            turns.take(entity);
            self.run_turn(entity, turns, &mut leads).map_err(|fault| fault.in_the_turn_of(entity.handle.id()))?;
            if is_any_translated {
                script.review_translated_turns();
            }
        }
        script.end_translated_turns()
    }

    #[inline]
    fn run_turn<'a>(&'a self, entity: EntityRef, turns: &mut Turns, leads: &mut Leads<'a>) -> Result<(), Fault> {
        let script = &self.script;
        let kind = &self.content.kinds[entity.kind()];
        script.hint(entity);
        if turns.tasks_taken < turns.tasks.len() {
            self.run_tasks(turns.take_tasks_of(entity.handle))?;
        }
        if let Some(timeline) = &kind.timeline
            && self.world().has_steps_due(entity)
        {
            if kind.has_hook(Hook::Tick) {
                self.play_timeline(timeline, Owner::Entity(entity))?;
            } else {
                self.play_with_those_alike(timeline, entity, turns, leads)?;
            }
            script.check_limits().map_err(|fault| script.blame(fault, &kind.place))?;
        }
        if kind.has_hook(Hook::Tick) && self.world().is_alive(entity) {
            script.call_all(kind.hooks(Hook::Tick), &[Arg::Entity(entity.handle), Arg::World])?;
        }
        Ok(())
    }

    /// Plays an entity's timeline, and those of the next in turn if they are of its volley.
    #[inline]
    fn play_with_those_alike<'a>(
        &self,
        timeline: &'a Timeline,
        entity: EntityRef,
        turns: &mut Turns,
        leads: &mut Leads<'a>,
    ) -> Result<(), Fault> {
        let to_come = &turns.listed[turns.taken..];
        let plays_alone = turns.has_no_volleys || self.script.is_traced();
        if plays_alone || !turns.woken.is_empty() || !self.may_lead_a_volley(entity, to_come) {
            return self.play_timeline(timeline, Owner::Entity(entity));
        }
        let end = self.script.next_translated_turn();
        let end = turns.tasks.get(turns.tasks_taken).map_or(end, |&(owner, _)| owner.min(end));
        let others = &to_come[..to_come.len().min(LARGEST_VOLLEY)];
        let others = &others[..others.partition_point(|other| other.handle < end)];
        let count = self.play_volley(timeline, entity, others, leads)?;
        turns.pass_over(count);
        turns.followers += count as u64;
        Ok(())
    }
}
