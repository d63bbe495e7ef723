//! Decides, in each tick, which types' turns are translated, and keeps count for the profile.

use super::atom::Numbering;
use super::builder::translate;
use super::machine::Machine;
use super::program::Obstacle;
use super::scheduler::Scheduler;
use crate::content::Hook;
use crate::fault::Fault;
use crate::pack::Pos;
use crate::script::context::{Stack, Stream};
use crate::world::{EntityRef, Handle};
use std::time::Duration;

/// Fewer entities than this are quicker in Lua.
const FEWEST_ROWS: usize = 8;
/// A machine that has not paid waits so long before it tries again.
const TICKS_OF_REST: u32 = 30;
/// Of all programs together. Each has a register of half a kilobyte.
const MOST_NODES: usize = 40_000;

/// When callbacks are translated. It changes no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Translating {
    Never,
    WhereItPays,
    /// Even for one entity, which lets tests reach every case.
    Always,
}

impl Default for Translating {
    fn default() -> Self {
        let is_set = |name| std::env::var_os(name).is_some();
        if is_set("MOONBOX_NO_TRANSLATION") {
            Self::Never
        } else if is_set("MOONBOX_TEST_TRANSLATE_ALL") {
            Self::Always
        } else {
            Self::WhereItPays
        }
    }
}

#[derive(Default)]
enum Status {
    /// A callback is translated when it is first needed, so that a load pays nothing.
    #[default]
    Untried,
    Refused(Obstacle),
    Ready(Box<Machine>),
    /// Its machine is in the scheduler.
    AtWork,
}

/// A type that has an `on_tick`.
#[derive(Default)]
struct Record {
    kind: usize,
    status: Status,
    rest: u32,
    /// Which rows leave at a branch that draws random numbers. A machine that does not pay is made anew, the other way.
    expects_draws: bool,
    tries_the_other_way: bool,
    /// Since the last [`Account`]: the turns of its entities, those in ticks with enough of them, and those that
    /// went by while the machine rested.
    turns: u64,
    turns_in_crowds: u64,
    turns_at_rest: u64,
}

/// How the `on_tick`s of one type have been run.
pub struct Account {
    pub kind: usize,
    pub turns: u64,
    pub translated_turns: u64,
    /// Whether there have been enough of them for a translation to matter.
    pub was_in_a_crowd: bool,
    pub verdict: Verdict,
}

pub enum Verdict {
    /// With what has sent the most turns to Lua all the same.
    Translated(Option<Obstacle>),
    /// So many turns went to Lua that it was quicker to leave them all to it.
    NoGain(Obstacle),
    /// It would be translated if there were more entities.
    TooFew,
    Refused(Obstacle),
    TurnedOff,
}

#[derive(Default)]
pub struct Translator {
    pub mode: Translating,
    numbering: Numbering,
    /// In the order of their types. `None` until the first tick.
    records: Option<Vec<Record>>,
    nodes: usize,
    scheduler: Scheduler,
}

impl Translator {
    /// Gives the types whose `on_tick`s the scheduler sees to in this tick, in rising order.
    pub fn choose(&mut self, stack: Stack, chosen: &mut Vec<usize>) {
        self.disband(stack);
        chosen.clear();
        let context = stack.context();
        let mut records = self.take_records(stack);
        let is_stubborn = self.mode == Translating::Always;
        for record in &mut records {
            let kind = record.kind;
            let rows = context.world.borrow().tables[kind].count();
            record.turns += rows as u64;
            if self.mode == Translating::Never || rows < if is_stubborn { 1 } else { FEWEST_ROWS } {
                continue;
            }
            record.turns_in_crowds += rows as u64;
            if record.rest > 0 {
                record.rest -= 1;
                record.turns_at_rest += rows as u64;
                continue;
            }
            self.try_translating(stack, record);
            let can_foresee_draws =
                matches!(context.stream.get(), Stream::World) && !context.world.borrow().globals.random.is_pinned();
            match std::mem::replace(&mut record.status, Status::AtWork) {
                Status::Ready(machine) if can_foresee_draws || machine.program.draws == 0 => {
                    self.scheduler.add(machine);
                    chosen.push(kind);
                }
                other => record.status = other,
            }
        }
        self.scheduler.is_stubborn = is_stubborn;
        self.records = Some(records);
    }

    fn take_records(&mut self, stack: Stack) -> Vec<Record> {
        self.records.take().unwrap_or_else(|| {
            let kinds = stack.context().content().kinds.iter().enumerate();
            kinds
                .filter(|(_, kind)| kind.has_hook(Hook::Tick))
                .map(|(kind, _)| Record { kind, ..Record::default() })
                .collect()
        })
    }

    fn try_translating(&mut self, stack: Stack, record: &mut Record) {
        match &record.status {
            Status::Untried => {}
            Status::Ready(machine) if std::mem::take(&mut record.tries_the_other_way) => {
                self.nodes -= machine.program.nodes.len();
                record.expects_draws = !record.expects_draws;
            }
            _ => return,
        }
        let kind = record.kind;
        record.status = match translate(stack, &mut self.numbering, kind, record.expects_draws) {
            Ok(program) if self.nodes + program.nodes.len() <= MOST_NODES => {
                self.nodes += program.nodes.len();
                Status::Ready(Box::new(Machine::new(kind, program)))
            }
            Ok(_) => {
                let pos = place_of_on_tick(stack, kind);
                Status::Refused(Obstacle { pos, reason: "too much code in all types together".to_owned() })
            }
            // It has been translated the first way before.
            Err(_) if record.expects_draws => {
                record.expects_draws = false;
                record.status = Status::Untried;
                return self.try_translating(stack, record);
            }
            Err(obstacle) => Status::Refused(obstacle),
        };
        self.numbering.forget_those_not_kept(stack);
    }

    /// Takes back the machines of the last tick, however that has ended.
    fn disband(&mut self, stack: Stack) {
        let Some(records) = &mut self.records else { return };
        for mut machine in self.scheduler.disband() {
            let place = records.partition_point(|record| record.kind < machine.kind);
            let record = &mut records[place];
            if !machine.settle_up() {
                record.tries_the_other_way = machine.program.draws_in_a_branch;
                let is_patient =
                    self.mode == Translating::Always || (record.tries_the_other_way && !record.expects_draws);
                record.rest = if is_patient { 0 } else { TICKS_OF_REST };
            }
            record.status = Status::Ready(machine);
        }
        self.numbering.forget_those_not_kept(stack);
    }

    pub fn begin_turns(&mut self, stack: Stack, is_timed: bool) {
        let kinds = if is_timed { stack.context().content().kinds.len() } else { 0 };
        self.scheduler.times = vec![Duration::ZERO; kinds];
        self.scheduler.begin(stack);
    }

    /// See [`Scheduler::run`].
    pub fn run(&mut self, stack: Stack, listed: Option<EntityRef>) -> Option<EntityRef> {
        self.scheduler.run(listed, stack, &mut self.numbering)
    }

    /// See [`Scheduler::review`].
    pub fn review(&mut self, stack: Stack) {
        self.scheduler.review(stack, &mut self.numbering);
    }

    /// See [`Scheduler::next`].
    pub fn next(&self) -> Handle {
        self.scheduler.next()
    }

    pub fn take_fault(&mut self) -> Option<Fault> {
        self.scheduler.fault.take()
    }

    /// The time of each type's machine in this tick.
    pub fn take_times(&mut self) -> Vec<Duration> {
        std::mem::take(&mut self.scheduler.times)
    }

    /// One for each type whose entities have had turns since the last call.
    pub fn take_accounts(&mut self, stack: Stack) -> Vec<Account> {
        self.disband(stack);
        let mut records = self.take_records(stack);
        let mut accounts = Vec::new();
        for record in records.iter_mut().filter(|record| record.turns > 0) {
            if self.mode != Translating::Never && matches!(record.status, Status::Untried) {
                self.try_translating(stack, record);
            }
            accounts.push(record.take_account(stack));
        }
        self.records = Some(records);
        accounts
    }
}

impl Record {
    fn take_account(&mut self, stack: Stack) -> Account {
        let [turns, in_crowds, at_rest] =
            [&mut self.turns, &mut self.turns_in_crowds, &mut self.turns_at_rest].map(std::mem::take);
        let mut translated_turns = 0;
        let verdict = match &mut self.status {
            Status::Untried | Status::AtWork => Verdict::TurnedOff,
            Status::Refused(obstacle) => Verdict::Refused(obstacle.clone()),
            Status::Ready(_) if in_crowds == 0 => Verdict::TooFew,
            Status::Ready(machine) => {
                translated_turns = std::mem::take(&mut machine.turns);
                let pos = place_of_on_tick(stack, self.kind);
                let obstacle = machine.main_obstacle(pos);
                if 2 * at_rest < in_crowds {
                    Verdict::Translated(obstacle)
                } else {
                    let reason = "too many turns in Lua between its own".to_owned();
                    Verdict::NoGain(obstacle.unwrap_or(Obstacle { pos, reason }))
                }
            }
        };
        Account { kind: self.kind, turns, translated_turns, was_in_a_crowd: in_crowds > 0, verdict }
    }
}

fn place_of_on_tick(stack: Stack, kind: usize) -> Pos {
    let declared = &stack.context().content().kinds[kind];
    stack.push_registered(declared.hooks(Hook::Tick)[0].slot);
    let written_at = stack.written_at(-1);
    stack.pop(1);
    written_at.unwrap_or(declared.place.pos)
}
