//! Keeps the machines of one tick in step with each other and with the turns in Lua.
//!
//! A translated turn writes only to its own entity, so the order of two such turns shows only in what they fire. It does matter
//! against a turn in Lua, and an entity that a program reads is given a turn in Lua for that reason. Before each turn
//! in Lua, all earlier turns are carried out and no later ones. After it, each machine checks what it has worked out.

use super::atom::Numbering;
use super::evaluate::Company;
use super::machine::{FallbackReason, Machine, NOBODY};
use super::register::LANES;
use crate::fault::Fault;
use crate::meter;
use crate::script::context::Stack;
use crate::system::uptime;
use crate::world::{EntityRef, Handle, Random};
use std::collections::BTreeMap;
use std::time::Duration;

/// For one block of rows.
const WORK_PER_NODE: usize = 16;

#[derive(Default)]
#[allow(clippy::vec_box, reason = "a machine is large, and joins the crew anew in every tick")]
pub struct Scheduler {
    /// Those that have rows to come, and those that have none.
    working: Vec<Box<Machine>>,
    done: Vec<Box<Machine>>,
    company: Company,
    /// The first spawn that has failed in this tick.
    pub fault: Option<Fault>,
    /// Entities of those types that must take their turns in Lua, though no check says so.
    for_lua: BTreeMap<Handle, EntityRef>,
    /// Where the random numbers will stand after the turn in Lua, if it draws no more than the machines count on.
    expected_random: Random,
    /// Whether a machine goes on even where the interpreter would be quicker.
    pub is_stubborn: bool,
    /// By type, the time that its machine has taken. It is empty unless that is being measured.
    pub times: Vec<Duration>,
}

impl Scheduler {
    pub fn add(&mut self, machine: Box<Machine>) {
        self.company.translated.push(machine.kind);
        self.company.watched.extend(&machine.program.watched);
        self.working.push(machine);
    }

    /// Gives all machines back.
    pub fn disband(&mut self) -> impl Iterator<Item = Box<Machine>> {
        self.company.translated.clear();
        self.company.watched.clear();
        self.fault = None;
        self.for_lua.clear();
        self.working.drain(..).chain(self.done.drain(..))
    }

    /// Call once the game's own script has run.
    pub fn begin(&mut self, stack: Stack) {
        let world = stack.context().world.borrow();
        for machine in &mut self.working {
            machine.begin_tick(&world);
        }
    }

    /// The first entity that the scheduler still has to see to.
    pub fn next(&self) -> Handle {
        let handles = self.working.iter().map(|machine| machine.next).chain(self.for_lua.keys().next().copied());
        handles.min().unwrap_or(NOBODY)
    }

    /// Carries out turns up to the next one in Lua, and says whose that is. It is `listed` at the latest.
    pub fn run(&mut self, listed: Option<EntityRef>, stack: Stack, numbering: &mut Numbering) -> Option<EntityRef> {
        let turn = loop {
            let known = listed.into_iter().chain(self.for_lua.values().next().copied());
            let turn = known.min_by_key(|entity| entity.handle);
            let end = turn.map_or(NOBODY, |entity| entity.handle);
            let earliest = self.working.iter().enumerate().min_by_key(|(_, machine)| machine.stop);
            let Some((index, machine)) = earliest.filter(|(_, machine)| machine.stop < end) else { break turn };
            match machine.row_that_leaves() {
                Some(row) => break Some(EntityRef { handle: machine.stop, row }),
                None => self.go_on_with(index, stack, numbering),
            }
        };
        self.carry_out_before(turn.map_or(NOBODY, |entity| entity.handle), stack, numbering);
        self.hand_to_lua(turn?, turn == listed, stack);
        turn
    }

    fn timed(&mut self, index: usize, work: impl FnOnce(&mut Machine)) {
        let machine = &mut self.working[index];
        let Some(time) = self.times.get_mut(machine.kind) else { return work(machine) };
        let started = uptime();
        work(machine);
        *time += uptime() - started;
    }

    fn carry_out_before(&mut self, end: Handle, stack: Stack, numbering: &Numbering) {
        for index in 0..self.working.len() {
            self.carry_out_of_one(index, end, stack, numbering);
        }
        self.spawn_bullets(stack);
    }

    /// In the order of the turns that have fired them.
    fn spawn_bullets(&mut self, stack: Stack) {
        let shooter = |machine: &Machine| machine.due_shot().map_or(NOBODY, |shot| shot.shooter);
        while let Some(machine) = self.working.iter_mut().min_by_key(|machine| shooter(machine))
            && let Some(shot) = machine.due_shot()
        {
            if let Err(fault) = shot.spawn(stack) {
                self.fault.get_or_insert(fault);
            }
            machine.note_shot_done();
        }
    }

    fn carry_out_of_one(&mut self, index: usize, end: Handle, stack: Stack, numbering: &Numbering) {
        if self.working[index].next < end {
            self.timed(index, |machine| machine.carry_out_before(end, stack, numbering));
        }
    }

    /// Takes the machine that is furthest behind to its next block.
    fn go_on_with(&mut self, index: usize, stack: Stack, numbering: &mut Numbering) {
        let Machine { stop, sees_other_turns, .. } = *self.working[index];
        if sees_other_turns {
            self.carry_out_before(stop, stack, numbering);
        } else {
            self.carry_out_of_one(index, stop, stack, numbering);
        }
        // Once the work is used up, it is for Lua to say at which line.
        if (self.working[index].is_losing() && !self.is_stubborn) || meter::is_spent() {
            return self.give_up(index, stack);
        }
        meter::charge(WORK_PER_NODE * self.working[index].program.nodes.len());
        let draws_before = self.draws_before(&self.working[index], stack);
        let company = std::mem::take(&mut self.company);
        self.timed(index, |machine| machine.work_out(stack, numbering, &company, &draws_before));
        self.company = company;

        let world = stack.context().world.borrow();
        while let Some(handle) = self.working[index].answers.entities.pop() {
            let Some(machine) = self.working.iter().find(|machine| machine.kind == handle.kind()) else { continue };
            let to_come = world.find(handle).filter(|entity| machine.rows.contains(&entity.row));
            self.for_lua.extend(to_come.map(|entity| (handle, entity)));
        }
    }

    /// For each row of a machine's next block, how many random numbers will be drawn before its turn.
    fn draws_before(&self, machine: &Machine, stack: Stack) -> [u64; LANES] {
        let mut draws_before = [0; LANES];
        if machine.program.draws > 0 {
            let world = stack.context().world.borrow();
            let entities = &world.tables[machine.kind].ids[machine.next_block()];
            for other in self.working.iter().filter(|other| other.program.draws > 0) {
                other.add_draws_before(&world.tables[other.kind], entities, &mut draws_before);
            }
        }
        draws_before
    }

    /// Leaves the rest of a machine's rows to Lua.
    fn give_up(&mut self, index: usize, stack: Stack) {
        let machine = self.working.swap_remove(index);
        let world = stack.context().world.borrow();
        let rest = machine.rows.clone().map(|row| world.tables[machine.kind].entity(row));
        self.for_lua.extend(rest.map(|entity| (entity.handle, entity)));
        // The others have counted on its rows to draw, and nothing would tell them if those did not.
        for other in self.working.iter_mut().filter(|other| machine.program.draws > 0 && other.program.draws > 0) {
            other.drop_block(&world.tables[other.kind]);
        }
        self.done.push(machine);
    }

    fn hand_to_lua(&mut self, entity: EntityRef, is_listed: bool, stack: Stack) {
        let mut world = stack.context().world.borrow_mut();
        let is_read = self.for_lua.remove(&entity.handle).is_some();
        let fallback_reason =
            if is_listed { Some(FallbackReason::Timeline) } else { is_read.then_some(FallbackReason::ReadByOthers) };
        self.expected_random = world.globals.random;
        if let Some(machine) = self.working.iter_mut().find(|machine| machine.next == entity.handle) {
            machine.pass_over(entity, fallback_reason, world.table(entity));
            if world.is_alive(entity) {
                self.expected_random = world.globals.random.after(machine.program.draws.into());
            }
        }
        self.done.extend(self.working.extract_if(.., |machine| machine.rows.is_empty()));
        for machine in &self.working {
            machine.watch_for_writes(&mut world);
        }
    }

    /// Call after the turn that [`run`](Self::run) has asked for.
    pub fn review(&mut self, stack: Stack, numbering: &mut Numbering) {
        let world = &stack.context().world;
        // A row that has been removed will not draw.
        let may_have_lost_rows =
            |machine: &Machine| machine.program.draws > 0 && machine.has_written_rows(&world.borrow());
        let have_draws_shifted = world.borrow().globals.random != self.expected_random
            || self.working.iter().any(|machine| may_have_lost_rows(machine));
        for machine in &mut self.working {
            let is_spoilt =
                machine.has_stale_results(&world.borrow()) || (have_draws_shifted && machine.program.draws > 0);
            machine.review(is_spoilt, stack, numbering);
        }
    }
}
