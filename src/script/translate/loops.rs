//! Writes short loops out, round by round. A row that needs more rounds than were expected takes its turn in Lua.

use super::arithmetic::Operator;
use super::atom::Atom;
use super::builder::Reason;
use super::cached_read::ReadKind;
use super::program::{ALWAYS, Id, NEVER, NIL, Op};
use super::walk::Walk;
use crate::content::Outsider;
use crate::heap::bytecode as code;
use crate::values::Scalar;

const MOST_ROUNDS: i64 = 16;
/// Where there is no telling how many there will be.
const USUAL_ROUNDS: i64 = 4;

fn too_long() -> Reason {
    "a long loop".to_owned()
}

impl Walk<'_, '_> {
    /// For the loop that ends at an instruction.
    pub(super) fn take_a_round(&mut self, end: usize) -> Result<(), Reason> {
        let left = self.rounds_left.entry(end).or_insert(USUAL_ROUNDS);
        *left -= 1;
        if *left < 0 { Err(too_long()) } else { Ok(()) }
    }

    fn expect_rounds(&mut self, end: usize, rounds: Option<i64>) -> Result<(), Reason> {
        self.rounds_left.insert(end, rounds.unwrap_or(USUAL_ROUNDS));
        if rounds > Some(MOST_ROUNDS) { Err(too_long()) } else { Ok(()) }
    }

    /// The rows for which a condition holds have a round, which begins at `body`. The others go on after `end`.
    fn round_if(&mut self, condition: Id, body: usize, end: usize) -> Result<(), Reason> {
        let before = self.builder.when;
        let is_over = self.builder.not(condition);
        self.builder.when = self.builder.and(before, is_over);
        self.go_on_at(end + 1);
        self.builder.when = self.builder.and(before, condition);
        if self.builder.when != NEVER {
            self.take_a_round(end)?;
            self.go_on_at(body);
        }
        Ok(())
    }

    fn constant_integer(&self, register: usize) -> Result<i64, Reason> {
        match self.builder.as_constant(self.registers[register]) {
            Some(Atom::Int(number)) => Ok(number),
            _ => Err("a loop whose start or step is no written integer".to_owned()),
        }
    }

    /// `for i = first, last, step`. Those are in three registers, and `i` is in the next.
    pub(super) fn begin_counting(&mut self, at: usize) -> Result<(), Reason> {
        let instruction = self.function.instructions[at];
        let (a, end) = (instruction.a(), at + 1 + instruction.bx());
        let [first, step] = [self.constant_integer(a)?, self.constant_integer(a + 2)?];
        if step == 0 {
            return Err("a loop with a step of 0".to_owned());
        }
        let rounds = match self.builder.guesses(self.registers[a + 1])[..] {
            [Atom::Int(last)] => Some((last - first) / step + 1),
            _ => None,
        };
        self.expect_rounds(end, rounds)?;
        self.count_from(first, end)
    }

    pub(super) fn count_on(&mut self, end: usize) -> Result<(), Reason> {
        let a = self.function.instructions[end].a();
        self.count_from(self.constant_integer(a)? + self.constant_integer(a + 2)?, end)
    }

    fn count_from(&mut self, index: i64, end: usize) -> Result<(), Reason> {
        let instruction = self.function.instructions[end];
        let a = instruction.a();
        let (last, goes_up) = (self.registers[a + 1], self.constant_integer(a + 2)? > 0);
        let counter = self.builder.known(Atom::integer(index))?;
        let has_a_round = match self.builder.as_constant(last) {
            Some(Atom::Int(last)) if if goes_up { index <= last } else { index >= last } => ALWAYS,
            Some(Atom::Int(_)) => NEVER,
            _ => {
                // This fails for NaN, with which Lua may count down for ever.
                self.builder.unary(Operator::Floor, last);
                self.builder.add(Op::LessOrEqual, &if goes_up { [counter, last] } else { [last, counter] })
            }
        };
        self.registers[a] = counter;
        self.registers[a + 3] = counter;
        self.round_if(has_a_round, end + 1 - instruction.bx(), end)
    }

    /// Whether a call stands alone after the `in` of a `for`.
    pub(super) fn calls_for_a_loop(&self, at: usize) -> bool {
        let [call, next] = [at, at + 1].map(|at| self.function.instructions[at]);
        next.code() == code::PREPARE_ITERATING && next.a() == call.a()
    }

    /// `ipairs(list)` or `world:each(name)`. No script can see the three registers of such a loop, so they have whether
    /// it is over a list, the list or the name, and the last index or entity.
    pub(super) fn begin_iterating(&mut self, at: usize) -> Result<(), Reason> {
        let call = self.function.instructions[at];
        let a = call.a();
        let arguments = self.list(a + 1, call.b().checked_sub(1));
        let (registers, rounds) = match (self.builder.iterator_called(self.registers[a]), &arguments[..]) {
            (Some("ipairs"), &[list]) => {
                let length = self.builder.guess_length(list);
                ([ALWAYS, list, self.integer(0)], length)
            }
            (Some("each"), &[world, name]) if self.builder.as_constant(world) == Some(Atom::world()) => {
                let text = self.builder.as_text(name).ok_or_else(|| "a loop over a type that varies".to_owned())?;
                let context = self.builder.stack.context();
                let selector = context.content().selector(Scalar::Text(&text), Outsider).map_err(|_| too_long())?;
                let world = context.world.borrow();
                let count: usize =
                    context.content().selectors[selector].iter().map(|&kind| world.tables[kind].count()).sum();
                self.builder.watch(name);
                // A few more may come.
                let rounds =
                    if count as i64 > MOST_ROUNDS { count as i64 } else { (count as i64 + 2).min(MOST_ROUNDS) };
                ([NEVER, name, NIL], Some(rounds))
            }
            _ => return Err("a loop that is not over `ipairs` or `world:each`".to_owned()),
        };
        self.registers[a..a + 3].copy_from_slice(&registers);
        let step = at + 2 + self.function.instructions[at + 1].bx();
        self.expect_rounds(step + 1, rounds)?;
        self.go_on_at(step);
        Ok(())
    }

    /// Stands for the instruction after it too, which ends the loop.
    pub(super) fn iterate(&mut self, at: usize) -> Result<(), Reason> {
        let instruction = self.function.instructions[at];
        let a = instruction.a();
        let (key, item) = match self.registers[a] {
            ALWAYS => {
                let index = self.integer(self.constant_integer(a + 2)? + 1);
                (index, self.builder.index(self.registers[a + 1], index)?)
            }
            _ => {
                let entity = self.builder.add(Op::Ask(ReadKind::Next), &self.registers[a + 1..a + 3]);
                (entity, entity)
            }
        };
        let values =
            [key, if self.registers[a] == ALWAYS { item } else { NIL }].into_iter().chain(std::iter::repeat(NIL));
        for (register, value) in self.registers[a + 4..][..instruction.c()].iter_mut().zip(values) {
            *register = value;
        }
        self.registers[a + 2] = key;
        let is_over = self.builder.same(item, NIL);
        let has_a_round = self.builder.not(is_over);
        self.round_if(has_a_round, at + 2 - self.function.instructions[at + 1].bx(), at + 1)
    }
}
