//! Decides, in each tick, which types' turns are translated, and keeps count for the profile.

use super::atom::Numbering;
use super::builder::translate;
use super::crew::Crew;
use super::machine::Machine;
use super::program::Obstacle;
use crate::content::Hook;
use crate::script::host::{Stack, Stream};
use crate::world::{EntityRef, Handle};
use std::collections::BTreeMap;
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
enum Standing {
    /// A callback is translated when it is first needed, so that a load pays nothing.
    #[default]
    Untried,
    Refused(Obstacle),
    Ready(Box<Machine>),
    /// Its machine is in the crew.
    AtWork,
}

/// A type that has an `on_tick`.
#[derive(Default)]
struct Record {
    standing: Standing,
    rest: u32,
    /// Since the last [`Account`]: the turns of its entities, and whether there have ever been enough of them.
    turns: u64,
    had_a_crowd: bool,
}

/// How the `on_tick`s of one type have been run.
pub struct Account {
    pub kind: usize,
    pub turns: u64,
    pub translated_turns: u64,
    pub verdict: Verdict,
}

pub enum Verdict {
    /// With what has sent the most turns to Lua all the same.
    Translated(Option<Obstacle>),
    /// It would be translated if there were more entities.
    TooFew,
    Refused(Obstacle),
    TurnedOff,
}

#[derive(Default)]
pub struct Translator {
    pub mode: Translating,
    numbering: Numbering,
    /// By type. `None` until the first tick.
    records: Option<BTreeMap<usize, Record>>,
    nodes: usize,
    crew: Crew,
}

impl Translator {
    /// Gives the types whose `on_tick`s the crew sees to in this tick, in rising order.
    pub fn choose(&mut self, stack: Stack, chosen: &mut Vec<usize>) {
        self.disband(stack);
        chosen.clear();
        let host = stack.host();
        let mut records = self.take_records(stack);
        let is_stubborn = self.mode == Translating::Always;
        for (&kind, record) in &mut records {
            let rows = host.world.borrow().tables[kind].count();
            record.turns += rows as u64;
            if self.mode == Translating::Never || rows < if is_stubborn { 1 } else { FEWEST_ROWS } {
                continue;
            }
            record.had_a_crowd = true;
            record.rest = record.rest.saturating_sub(1);
            self.try_translating(stack, kind, record);
            let can_foresee_draws =
                matches!(host.stream.get(), Stream::World) && !host.world.borrow().globals.random.is_pinned();
            match std::mem::replace(&mut record.standing, Standing::AtWork) {
                Standing::Ready(machine) if record.rest == 0 && (can_foresee_draws || machine.program.draws == 0) => {
                    self.crew.add(machine);
                    chosen.push(kind);
                }
                other => record.standing = other,
            }
        }
        self.crew.is_stubborn = is_stubborn;
        self.records = Some(records);
    }

    fn take_records(&mut self, stack: Stack) -> BTreeMap<usize, Record> {
        self.records.take().unwrap_or_else(|| {
            let kinds = stack.host().content().kinds.iter().enumerate();
            kinds.filter(|(_, kind)| kind.has_hook(Hook::Tick)).map(|(kind, _)| (kind, Record::default())).collect()
        })
    }

    fn try_translating(&mut self, stack: Stack, kind: usize, record: &mut Record) {
        if !matches!(record.standing, Standing::Untried) {
            return;
        }
        record.standing = match translate(stack, &mut self.numbering, kind) {
            Ok(program) if self.nodes + program.nodes.len() <= MOST_NODES => {
                self.nodes += program.nodes.len();
                Standing::Ready(Box::new(Machine::new(kind, program)))
            }
            Ok(_) => {
                let pos = stack.host().content().kinds[kind].place.pos;
                Standing::Refused(Obstacle { pos, reason: "too much code in all types together".to_owned() })
            }
            Err(obstacle) => Standing::Refused(obstacle),
        };
        self.numbering.forget_those_not_kept(stack);
    }

    /// Takes back the machines of the last tick, however that has ended.
    fn disband(&mut self, stack: Stack) {
        let Some(records) = &mut self.records else { return };
        for machine in self.crew.disband() {
            let record = records.get_mut(&machine.kind).expect("every machine has a record");
            if machine.balance < 0 && self.mode != Translating::Always {
                record.rest = TICKS_OF_REST;
            }
            record.standing = Standing::Ready(machine);
        }
        self.numbering.forget_those_not_kept(stack);
    }

    pub fn begin_turns(&mut self, stack: Stack, is_timed: bool) {
        self.crew.times = is_timed.then(BTreeMap::new);
        self.crew.begin(stack);
    }

    /// See [`Crew::run`].
    pub fn run(&mut self, stack: Stack, listed: Option<EntityRef>) -> Option<EntityRef> {
        self.crew.run(listed, stack, &mut self.numbering)
    }

    /// See [`Crew::review`].
    pub fn review(&mut self, stack: Stack, entity: EntityRef) {
        self.crew.review(entity, stack, &mut self.numbering);
    }

    /// See [`Crew::next`].
    pub fn next(&self) -> Handle {
        self.crew.next()
    }

    /// The time of each type's machine in this tick.
    pub fn take_times(&mut self) -> BTreeMap<usize, Duration> {
        self.crew.times.take().unwrap_or_default()
    }

    /// One for each type whose entities have had turns since the last call.
    pub fn take_accounts(&mut self, stack: Stack) -> Vec<Account> {
        self.disband(stack);
        let mut records = self.take_records(stack);
        let mut accounts = Vec::new();
        for (&kind, record) in records.iter_mut().filter(|(_, record)| record.turns > 0) {
            if self.mode != Translating::Never {
                self.try_translating(stack, kind, record);
            }
            let had_a_crowd = std::mem::take(&mut record.had_a_crowd);
            let mut translated_turns = 0;
            let verdict = match &mut record.standing {
                Standing::Untried | Standing::AtWork => Verdict::TurnedOff,
                Standing::Refused(obstacle) => Verdict::Refused(obstacle.clone()),
                Standing::Ready(_) if !had_a_crowd => Verdict::TooFew,
                Standing::Ready(machine) => {
                    translated_turns = std::mem::take(&mut machine.turns);
                    Verdict::Translated(machine.main_obstacle().cloned())
                }
            };
            accounts.push(Account { kind, turns: std::mem::take(&mut record.turns), translated_turns, verdict });
        }
        self.records = Some(records);
        accounts
    }
}
