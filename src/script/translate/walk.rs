//! Follows every way through a function's instructions, and turns branches into conditions.
//!
//! It always goes on with the way that is furthest behind, so all the ways that lead to an instruction can be merged
//! into one there. A loop is written out, round by round: see `loops.rs`.

use super::arithmetic::Operator;
use super::atom::Atom;
use super::builder::{Builder, Reason};
use super::program::{ALWAYS, Id, NEVER, NIL, Op};
use crate::heap::bytecode::{self as code, Constant, Function, Instruction};
use crate::world::Value;
use rustc_hash::FxHashMap;

/// Of one program, with its helpers counted once for each call.
const MOST_STEPS: usize = 2000;
const MOST_NODES: usize = 4000;

/// In the order of their instructions.
const OPERATORS: [Operator; 12] = [
    Operator::Add,
    Operator::Subtract,
    Operator::Multiply,
    Operator::Modulo,
    Operator::Power,
    Operator::Divide,
    Operator::FloorDivide,
    Operator::BitAnd,
    Operator::BitOr,
    Operator::BitXor,
    Operator::ShiftLeft,
    Operator::ShiftRight,
];

/// The rows that have gone one way, and the values that they have: in Lua's registers, or as results.
pub struct Way {
    pub when: Id,
    pub values: Vec<Id>,
}

impl Builder<'_> {
    /// Adds a way to those that have come to the same point. No row is on both.
    pub fn merge(&mut self, earlier: Option<Way>, way: Way) -> Way {
        let Some(earlier) = earlier else { return way };
        let pairs = way.values.iter().zip(&earlier.values);
        let values = pairs.map(|(&new, &old)| self.choose(way.when, new, old)).collect();
        Way { when: self.or(earlier.when, way.when), values }
    }

    /// The same for the results of a call, whose number must not depend on the way.
    pub fn merge_results(&mut self, earlier: &mut Option<Way>, values: Vec<Id>) -> Result<(), Reason> {
        if earlier.as_ref().is_some_and(|earlier| earlier.values.len() != values.len()) {
            return Err("a varying number of results".to_owned());
        }
        *earlier = Some(self.merge(earlier.take(), Way { when: self.when, values }));
        Ok(())
    }
}

/// One call of a Lua function.
pub struct Walk<'w, 'a> {
    pub(super) builder: &'w mut Builder<'a>,
    /// The function, as a node and as instructions.
    closure: Id,
    pub(super) function: &'w Function<'w>,
    /// How many results the caller takes, unless it takes all.
    wanted: Option<usize>,
    pub(super) registers: Vec<Id>,
    /// Where the results of the last call end, if it was asked for all of them.
    top: usize,
    /// The ways that go on at later instructions, each with the number of that. The earliest is last.
    ahead: Vec<(usize, Way)>,
    returned: Option<Way>,
    /// The nodes from here on have been made in this call.
    first_node: Id,
    /// How many more rounds each loop may have, by the instruction that ends it.
    pub(super) rounds_left: FxHashMap<usize, i64>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(builder: &'w mut Builder<'a>, closure: Id, function: &'w Function, wanted: Option<usize>) -> Self {
        Self {
            first_node: builder.program.nodes.len(),
            builder,
            closure,
            function,
            wanted,
            registers: Vec::new(),
            top: 0,
            ahead: Vec::new(),
            returned: None,
            rounds_left: FxHashMap::default(),
        }
    }

    /// Gives the results, unless every way leaves for Lua.
    pub fn run(mut self, arguments: &[Id]) -> Option<Vec<Id>> {
        let entered_when = self.builder.when;
        self.registers.extend(arguments.iter().take(self.function.parameters));
        self.go_on_at(0);
        while let Some((at, way)) = self.ahead.pop() {
            // What the rows that have left for Lua would do does not matter, so this way may stand for them too.
            let is_the_only_way = self.ahead.is_empty() && self.returned.is_none();
            self.builder.when = if is_the_only_way { entered_when } else { way.when };
            self.builder.pos.line = self.function.lines[at];
            self.registers = way.values;
            if let Err(reason) = self.step(at) {
                self.builder.leave(reason);
            }
        }
        self.builder.when = entered_when;
        self.returned.map(|way| way.values)
    }

    pub(super) fn go_on_at(&mut self, at: usize) {
        if self.builder.when == NEVER {
            return;
        }
        let mut values = self.registers.clone();
        values.resize(self.function.registers.max(self.top), NIL);
        let place = self.ahead.partition_point(|&(other, _)| other > at);
        let has_company = self.ahead.get(place).is_some_and(|&(other, _)| other == at);
        let earlier = has_company.then(|| self.ahead.remove(place).1);
        let way = self.builder.merge(earlier, Way { when: self.builder.when, values });
        self.ahead.insert(place, (at, way));
    }

    fn step(&mut self, at: usize) -> Result<(), Reason> {
        self.builder.steps += 1;
        if self.builder.steps > MOST_STEPS || self.builder.program.nodes.len() > MOST_NODES {
            return Err("too much code".to_owned());
        }
        let instruction = self.function.instructions[at];
        let a = instruction.a();
        match instruction.code() {
            code::JUMP => return self.jump(at),
            code::EQUAL..=code::TEST_AND_SET => return self.branch(at),
            code::RETURN_NOTHING => return self.finish(Vec::new()),
            code::RETURN_ONE => return self.finish(vec![self.registers[a]]),
            code::RETURN => return self.finish(self.list(a, instruction.b().checked_sub(1))),
            code::TAIL_CALL => {
                let results = self.call(instruction, self.wanted)?;
                return self.finish(results);
            }
            code::PREPARE_COUNTING => return self.begin_counting(at),
            code::FIRST_OF_LOOPS => return self.count_on(at),
            code::CALL if self.calls_for_a_loop(at) => return self.begin_iterating(at),
            code::CALL_ITERATOR => return self.iterate(at),
            // Nothing is open, since neither a new function nor `<close>` is understood.
            code::FIRST_OF_CLOSING => {}
            code::CALL => {
                let results = self.call(instruction, instruction.c().checked_sub(1))?;
                self.top = a + results.len();
                self.registers.truncate(a);
                self.registers.extend(results);
            }
            code::LOAD_FALSE_AND_SKIP => {
                self.registers[a] = NEVER;
                self.go_on_at(at + 2);
                return Ok(());
            }
            code::NEW_TABLE => {
                self.registers[a] = self.builder.new_table(Vec::new());
                // The next instruction has only more of its size.
                self.go_on_at(at + 2);
                return Ok(());
            }
            code::LOAD_NILS => self.registers[a..=a + instruction.b()].fill(NIL),
            code::GET_METHOD => {
                let object = self.registers[instruction.b()];
                let name = self.register_or_constant(instruction)?;
                self.registers[a] = self.builder.index(object, name)?;
                self.registers[a + 1] = object;
            }
            code::SET_BY_REGISTER | code::SET_FIELD => self.assign(instruction)?,
            code::FIRST_METAMETHOD..code::NEGATE => {}
            _ => self.registers[a] = self.value_of(instruction)?,
        }
        self.go_on_at(at + 1);
        Ok(())
    }

    /// For the instructions that put one value into register A.
    fn value_of(&mut self, instruction: Instruction) -> Result<Id, Reason> {
        let [b, c] = [instruction.b(), instruction.c()];
        match instruction.code() {
            code::MOVE => Ok(self.registers[b]),
            code::LOAD_INTEGER => Ok(self.integer(instruction.signed_bx())),
            code::LOAD_FLOAT => Ok(self.builder.constant(Atom::float(instruction.signed_bx() as f64))),
            code::LOAD_CONSTANT => self.constant(instruction.bx()),
            code::LOAD_FALSE => Ok(NEVER),
            code::LOAD_TRUE => Ok(ALWAYS),
            code::GET_CAPTURED => Ok(self.builder.captured(self.closure, b)),
            code::GET_FIELD_OF_CAPTURED => {
                let table = self.builder.captured(self.closure, b);
                let key = self.constant(c)?;
                self.builder.index(table, key)
            }
            code::GET_BY_REGISTER => self.builder.index(self.registers[b], self.registers[c]),
            code::GET_BY_INTEGER => {
                let key = self.integer(c as i64);
                self.builder.index(self.registers[b], key)
            }
            code::GET_FIELD => {
                let key = self.constant(c)?;
                self.builder.index(self.registers[b], key)
            }
            code::ADD_INTEGER..code::FIRST_METAMETHOD | code::BITWISE_NOT => self.arithmetic(instruction),
            code::NEGATE => Ok(self.builder.unary(Operator::Negate, self.registers[b])),
            code::NOT => Ok(self.builder.choose(self.registers[b], NEVER, ALWAYS)),
            code::LENGTH => Ok(self.builder.length(self.registers[b])),
            other => Err(not_understood(other).to_owned()),
        }
    }

    fn arithmetic(&mut self, instruction: Instruction) -> Result<Id, Reason> {
        let left = self.registers[instruction.b()];
        let (operator, operands) = match instruction.code() {
            code::ADD_INTEGER => (Operator::Add, [left, self.integer(instruction.signed_c())]),
            code::SHIFT_RIGHT_BY_INTEGER => (Operator::ShiftRight, [left, self.integer(instruction.signed_c())]),
            code::SHIFT_INTEGER_LEFT => (Operator::ShiftLeft, [self.integer(instruction.signed_c()), left]),
            code::BITWISE_NOT => (Operator::BitXor, [left, self.integer(-1)]),
            other @ ..code::FIRST_WITH_REGISTER => {
                (OPERATORS[(other - code::FIRST_WITH_CONSTANT) as usize], [left, self.constant(instruction.c())?])
            }
            other => (OPERATORS[(other - code::FIRST_WITH_REGISTER) as usize], [left, self.registers[instruction.c()]]),
        };
        let [a, b] = operands;
        if operator == Operator::Power && self.builder.as_constant(b) == Some(Atom::Int(2)) {
            return Ok(self.builder.unary(Operator::Square, a));
        }
        Ok(self.builder.binary(operator, a, b))
    }

    fn assign(&mut self, instruction: Instruction) -> Result<(), Reason> {
        let key = match instruction.code() {
            code::SET_FIELD => self.constant(instruction.b())?,
            _ => self.registers[instruction.b()],
        };
        let value = self.register_or_constant(instruction)?;
        let object = self.registers[instruction.a()];
        let Some(mut entries) = self.builder.tables.get(&object).cloned() else {
            return self.builder.assign(object, key, value);
        };
        // While only this register has a new table, a changed one can take its place.
        let is_shared = object < self.first_node || self.registers.iter().filter(|&&other| other == object).count() > 1;
        let name = self.builder.as_constant(key).filter(|key| matches!(key, Atom::Text(_)) && !is_shared);
        let name = name.ok_or_else(|| "a write to a table".to_owned())?;
        entries.retain(|&(earlier, _)| earlier != name);
        entries.push((name, value));
        self.registers[instruction.a()] = self.builder.new_table(entries);
        Ok(())
    }

    fn jump(&mut self, at: usize) -> Result<(), Reason> {
        let target = self.function.instructions[at].target(at);
        if target <= at {
            self.take_a_round(at)?;
        }
        self.go_on_at(target);
        Ok(())
    }

    /// A test is followed by a jump, which is taken if the test comes out as `k` says.
    fn branch(&mut self, at: usize) -> Result<(), Reason> {
        let instruction = self.function.instructions[at];
        let holds = self.condition(instruction)?;
        let fails = self.builder.not(holds);
        let (jumps, skips) = if instruction.k() { (holds, fails) } else { (fails, holds) };
        let before = self.builder.when;

        self.builder.when = self.builder.and(before, skips);
        self.go_on_at(at + 2);

        self.builder.when = self.builder.and(before, jumps);
        if instruction.code() == code::TEST_AND_SET {
            self.registers[instruction.a()] = self.registers[instruction.b()];
        }
        self.go_on_at(at + 1);
        Ok(())
    }

    fn condition(&mut self, instruction: Instruction) -> Result<Id, Reason> {
        let left = self.registers[instruction.a()];
        let right = match instruction.code() {
            code::TEST => return Ok(left),
            code::TEST_AND_SET => return Ok(self.registers[instruction.b()]),
            code::EQUAL | code::LESS | code::LESS_OR_EQUAL => self.registers[instruction.b()],
            code::EQUAL_TO_CONSTANT => self.constant(instruction.b())?,
            _ => self.integer(instruction.signed_b()),
        };
        Ok(match instruction.code() {
            code::EQUAL | code::EQUAL_TO_CONSTANT | code::EQUAL_TO_INTEGER => self.builder.equal(left, right),
            code::LESS | code::LESS_THAN_INTEGER => self.builder.add(Op::Less, &[left, right]),
            code::LESS_OR_EQUAL | code::AT_MOST_INTEGER => self.builder.add(Op::LessOrEqual, &[left, right]),
            code::MORE_THAN_INTEGER => self.builder.add(Op::Less, &[right, left]),
            code::AT_LEAST_INTEGER => self.builder.add(Op::LessOrEqual, &[right, left]),
            _ => unreachable!("there is no other test"),
        })
    }

    fn call(&mut self, instruction: Instruction, wanted: Option<usize>) -> Result<Vec<Id>, Reason> {
        let arguments = self.list(instruction.a() + 1, instruction.b().checked_sub(1));
        self.builder.call(self.registers[instruction.a()], &arguments, wanted)
    }

    fn finish(&mut self, mut results: Vec<Id>) -> Result<(), Reason> {
        results.resize(self.wanted.unwrap_or(results.len()), NIL);
        self.builder.merge_results(&mut self.returned, results)
    }

    /// So many registers, or with `None` all up to the end of the last call's results.
    pub(super) fn list(&self, first: usize, count: Option<usize>) -> Vec<Id> {
        self.registers[first..count.map_or(self.top, |count| first + count)].to_vec()
    }

    pub(super) fn integer(&mut self, small: i64) -> Id {
        self.builder.constant(Atom::Int(small))
    }

    fn constant(&mut self, index: usize) -> Result<Id, Reason> {
        match self.function.constants[index] {
            Constant::Plain(scalar) => self.builder.known(Atom::of_value(Value::of_scalar(scalar))),
            Constant::Text(text) => self.builder.text(text),
        }
    }

    fn register_or_constant(&mut self, instruction: Instruction) -> Result<Id, Reason> {
        if instruction.k() { self.constant(instruction.c()) } else { Ok(self.registers[instruction.c()]) }
    }
}

fn not_understood(instruction: u32) -> &'static str {
    match instruction {
        code::SET_CAPTURED => "a write to an outer variable",
        code::SET_FIELD_OF_CAPTURED | code::SET_BY_INTEGER => "a write to a table",
        code::SET_LIST => "a new list",
        code::CONCATENATE => "`..`",
        code::PREPARE_ITERATING => "a loop with an iterator of its own",
        code::CLOSURE => "a new function",
        code::VARARGS | code::PREPARE_VARARGS => "`...`",
        _ => "a rare instruction",
    }
}
