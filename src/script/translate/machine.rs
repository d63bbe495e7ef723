//! Takes one type's rows through its program, a block at a time.
//!
//! A block is first *worked out*, which changes nothing, and its rows' turns are then *carried out* as they fall due.
//! So the results can be thrown away if a turn in Lua changes what they rest on.

use super::atom::{Atom, Numbering};
use super::cached_read::ReadCache;
use super::evaluate::{self, Block, Company};
use super::firing::Aimed;
use super::program::{Id, Obstacle, Op, Program};
use super::register::{LANES, Mask, Register, first_lanes, has};
use super::writing::{self, Finished};
use crate::pack::Pos;
use crate::script::context::Stack;
use crate::world::{ALL_ROWS, EntityRef, Handle, Table, World};
use std::ops::Range;

/// Later than any entity.
pub const NOBODY: Handle = Handle(u64::MAX);

/// More answers than this are not kept for the next block, since each is checked after every turn in Lua.
const MOST_KEPT_ANSWERS: usize = 32;

// Rough costs, by which a machine knows when the interpreter would be quicker.
const TURN_IN_LUA: isize = 32;
const BLOCK: isize = 4 * TURN_IN_LUA;
const CACHED_READ: isize = TURN_IN_LUA / 4;
const INTERRUPTION: isize = 1;
/// It gives up a tick once it has lost this much in it.
const MOST_LOSS: isize = 32 * TURN_IN_LUA;
/// Good ticks make up for a few bad ones, such as those in which a whole volley fires.
const MOST_CREDIT: isize = 8 * MOST_LOSS;

/// Why a row takes its turn in Lua though no check says so.
#[derive(Clone, Copy)]
pub enum FallbackReason {
    Timeline,
    ReadByOthers,
}

pub struct Machine {
    pub kind: usize,
    pub program: Program,
    pub sees_other_turns: bool,
    /// The nodes that have to be worked out: once, and for each block.
    shared_nodes: Vec<Id>,
    row_nodes: Vec<Id>,
    registers: Vec<Register>,
    pub answers: ReadCache,
    /// The shots of the block, by their rows and then as they are called for. The first `shots_done` are over.
    aimed: Vec<Aimed>,
    shots_done: usize,
    are_shared_nodes_known: bool,

    /// The rows whose turns are still to come in this tick, and the first of them.
    pub rows: Range<usize>,
    pub next: Handle,
    /// The rows that are worked out, though their turns may be over. Lane 0 is the first.
    block: Range<usize>,
    /// The lanes that have passed all checks, and those that must run in Lua. The others are dead, or over.
    passed: Mask,
    leaving: Mask,
    /// The first entity whose turn cannot be carried out as things stand.
    pub stop: Handle,

    /// What it has saved in this tick, less what it has cost.
    balance: isize,
    /// The same for the ticks before.
    credit: isize,
    /// The turns that it has carried out. The profile takes them.
    pub turns: u64,
    /// The turns that have gone to Lua: for each check, and for each [`FallbackReason`].
    departures: Vec<u64>,
    fallbacks: [u64; 2],
}

impl Machine {
    pub fn new(kind: usize, program: Program) -> Self {
        let register_for = |op| match op {
            Op::Constant(atom) => Register::filled_with(atom),
            Op::NewTable(_) => Register::filled_with(Atom::UNSEEN),
            _ => Register::ZERO,
        };
        let variable = (0..program.nodes.len()).filter(|&id| !matches!(program.nodes[id].op, Op::Constant(_)));
        let (shared_nodes, row_nodes) = variable.partition(|&id| program.nodes[id].is_shared);
        Self {
            kind,
            sees_other_turns: program.sees_other_turns(),
            shared_nodes,
            row_nodes,
            registers: program.nodes.iter().map(|node| register_for(node.op)).collect(),
            answers: ReadCache::default(),
            aimed: Vec::new(),
            shots_done: 0,
            are_shared_nodes_known: false,
            rows: 0..0,
            next: NOBODY,
            block: 0..0,
            passed: 0,
            leaving: 0,
            stop: NOBODY,
            balance: 0,
            credit: 0,
            turns: 0,
            departures: vec![0; program.checks.len()],
            fallbacks: [0; 2],
            program,
        }
    }

    pub fn begin_tick(&mut self, world: &World) {
        self.rows = world.awake_rows(self.kind);
        self.forget_answers();
        self.drop_block(&world.tables[self.kind]);
    }

    fn forget_answers(&mut self) {
        self.answers.forget();
        self.are_shared_nodes_known = false;
    }

    pub fn drop_block(&mut self, table: &Table) {
        self.aimed.clear();
        self.block = self.rows.start..self.rows.start;
        self.move_on_to(self.rows.start, table);
    }

    fn has_results(&self) -> bool {
        self.rows.start < self.block.end
    }

    /// The turns of the rows before this one are over.
    fn move_on_to(&mut self, row: usize, table: &Table) {
        self.rows.start = row;
        self.block.end = self.block.end.max(row);
        let to_come = if self.has_results() { !first_lanes(row - self.block.start) } else { 0 };
        self.passed &= to_come;
        self.leaving &= to_come;
        let handle_in = |row: usize| if row < self.rows.end { table.ids[row] } else { NOBODY };
        self.next = handle_in(row);
        self.stop = handle_in(self.row_that_leaves().unwrap_or(self.block.end));
    }

    /// The row of [`stop`](Self::stop), if that must take its turn in Lua. If not, it is yet to be worked out.
    pub fn row_that_leaves(&self) -> Option<usize> {
        (self.leaving != 0).then(|| self.block.start + self.leaving.trailing_zeros() as usize)
    }

    /// The rows that [`work_out`](Self::work_out) would take.
    pub fn next_block(&self) -> Range<usize> {
        self.rows.start..self.rows.end.min(self.rows.start + LANES)
    }

    /// Adds, for each of some entities, the random numbers that this machine's rows will draw before its turn.
    pub fn add_draws_before(&self, table: &Table, entities: &[Handle], draws_before: &mut [u64]) {
        let mut row = self.rows.start;
        let mut living = 0;
        for (&handle, draws) in entities.iter().zip(draws_before) {
            while row < self.rows.end && table.ids[row] < handle {
                living += u64::from(table.is_alive(row));
                row += 1;
            }
            *draws += living * u64::from(self.program.draws);
        }
    }

    pub fn work_out(
        &mut self,
        stack: Stack,
        numbering: &mut Numbering,
        company: &Company,
        draws_before: &[u64; LANES],
    ) {
        if self.answers.count() > MOST_KEPT_ANSWERS {
            self.forget_answers();
        }
        let world = stack.context().world.borrow();
        let rows = self.next_block();
        let living = world.tables[self.kind].living_among(rows.clone());
        let random = world.globals.random;
        drop(world);

        self.block = rows.clone();
        self.aimed.clear();
        self.shots_done = 0;
        let answers = &mut self.answers;
        let kind = self.kind;
        let mut block = Block {
            stack,
            numbering,
            answers,
            kind,
            rows,
            lanes: living,
            random,
            draws_before,
            company,
            shots: &self.program.shots,
            aimed: &mut self.aimed,
            work: 0,
        };
        if !std::mem::replace(&mut self.are_shared_nodes_known, true) {
            evaluate::run(&self.program.nodes, &self.shared_nodes, &mut self.registers, &mut block);
        }
        evaluate::run(&self.program.nodes, &self.row_nodes, &mut self.registers, &mut block);
        crate::meter::charge(block.work);

        if self.program.shots.len() > 1 {
            self.aimed.sort_by_key(|aimed| aimed.lane);
        }
        self.passed = living;
        for (check, departures) in self.program.checks.iter().zip(&mut self.departures) {
            let failing = self.passed & self.registers[check.node].failed & self.registers[check.when].truthy;
            if failing != 0 {
                self.passed &= !failing;
                *departures += u64::from(failing.count_ones());
            }
        }
        self.leaving = living & !self.passed;
        self.aimed.retain(|aimed| has(self.passed, aimed.lane));
        self.charge(BLOCK);
        self.move_on_to(self.rows.start, &stack.context().world.borrow().tables[self.kind]);
    }

    fn charge(&mut self, cost: isize) {
        self.balance -= cost + CACHED_READ * std::mem::take(&mut self.answers.work) as isize;
    }

    pub fn is_losing(&self) -> bool {
        self.balance < -MOST_LOSS
    }

    /// Call after each tick. Says whether the machine has been worth it of late.
    pub fn settle_up(&mut self) -> bool {
        let credit = self.credit + std::mem::take(&mut self.balance);
        self.credit = credit.clamp(0, MOST_CREDIT);
        credit >= 0
    }

    /// Carries out the turns that come before that of `end`, which is no later than [`stop`](Self::stop).
    pub fn carry_out_before(&mut self, end: Handle, stack: Stack, numbering: &Numbering) {
        let world = &mut *stack.context().world.borrow_mut();
        let to_come = &world.tables[self.kind].ids[self.rows.start..self.block.end];
        let end_row = self.rows.start + to_come.partition_point(|&handle| handle < end);
        let lanes = self.passed & first_lanes(end_row - self.block.start);
        let finished = Finished { stack, numbering, kind: self.kind, first_row: self.block.start, lanes };
        writing::carry_out(&self.program.stores, &self.registers, &finished, world);

        let turns = lanes.count_ones();
        world.globals.random = world.globals.random.after(u64::from(turns) * u64::from(self.program.draws));
        self.turns += u64::from(turns);
        self.balance += TURN_IN_LUA * turns as isize;
        self.move_on_to(end_row, &world.tables[self.kind]);
    }

    /// The first shot of a turn that has been carried out, if its bullets are yet to be spawned.
    pub fn due_shot(&self) -> Option<&Aimed> {
        self.aimed.get(self.shots_done).filter(|aimed| aimed.shooter < self.next)
    }

    pub fn note_shot_done(&mut self) {
        self.shots_done += 1;
    }

    /// For when the next of its rows takes its turn in Lua.
    pub fn pass_over(&mut self, entity: EntityRef, fallback_reason: Option<FallbackReason>, table: &Table) {
        if let Some(fallback_reason) = fallback_reason {
            self.fallbacks[fallback_reason as usize] += 1;
        }
        self.move_on_to(entity.row + 1, table);
        while self.due_shot().is_some() {
            self.note_shot_done();
        }
    }

    /// Whether a turn in Lua has written to an entity that the results rest on, beyond what the answers tell.
    pub fn has_stale_results(&self, world: &World) -> bool {
        let is_written = |&kind: &usize| world.tables[kind].may_have_written(ALL_ROWS);
        self.has_written_rows(world) || self.program.searched.iter().any(is_written)
    }

    /// Whether it has written to a row whose turn is still to come.
    pub fn has_written_rows(&self, world: &World) -> bool {
        world.tables[self.kind].may_have_written(self.rows.clone())
    }

    /// Call before a turn in Lua.
    pub fn watch_for_writes(&self, world: &mut World) {
        for &kind in self.program.searched.iter().chain([&self.kind]) {
            world.tables[kind].forget_writes();
        }
    }

    /// After a turn in Lua, throws away what may no longer be right. The caller knows if the block `is_spoilt` anyway.
    pub fn review(&mut self, is_spoilt: bool, stack: Stack, numbering: &mut Numbering) {
        let do_answers_hold = self.has_results() && !is_spoilt && self.answers.still_hold(stack, numbering);
        self.charge(INTERRUPTION);
        if !do_answers_hold {
            self.forget_answers();
            self.drop_block(&stack.context().world.borrow().tables[self.kind]);
        }
    }

    /// What has sent the most rows to Lua. `callback` stands for the line of what has none.
    pub fn main_obstacle(&self, callback: Pos) -> Option<Obstacle> {
        let fallback_reasons = ["a timeline that is not waiting", "entities that other `on_tick`s read"]
            .map(|reason| Obstacle { pos: callback, reason: reason.to_owned() });
        let of_checks = self.program.checks.iter().map(|check| &check.obstacle).zip(&self.departures);
        let counted = of_checks.chain(fallback_reasons.iter().zip(&self.fallbacks)).filter(|&(_, &count)| count > 0);
        counted.max_by_key(|&(_, count)| count).map(|(obstacle, _)| obstacle.clone())
    }
}
