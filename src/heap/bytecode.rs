//! Reads a function in the form that Lua 5.4 dumps it in.
//!
//! The bytes always come from the Lua that is built into this program, so their layout is known.

use crate::digest::Digest;
use crate::values::Scalar;
use std::ops::Range;

/// The signature, the version, some sizes, a sample integer and float, and the count of captured variables.
const HEADER_BYTES: usize = 32;
/// In place of a step in lines: the line stands in a second list.
const LINE_IS_LISTED: i8 = i8::MIN;

// The numbers of the instructions that are understood, or that get a reason of their own.
pub const MOVE: u32 = 0;
pub const LOAD_INTEGER: u32 = 1;
pub const LOAD_FLOAT: u32 = 2;
pub const LOAD_CONSTANT: u32 = 3;
pub const LOAD_FALSE: u32 = 5;
pub const LOAD_FALSE_AND_SKIP: u32 = 6;
pub const LOAD_TRUE: u32 = 7;
pub const LOAD_NILS: u32 = 8;
pub const GET_CAPTURED: u32 = 9;
pub const SET_CAPTURED: u32 = 10;
pub const GET_FIELD_OF_CAPTURED: u32 = 11;
pub const GET_BY_REGISTER: u32 = 12;
pub const GET_BY_INTEGER: u32 = 13;
pub const GET_FIELD: u32 = 14;
pub const SET_FIELD_OF_CAPTURED: u32 = 15;
pub const SET_BY_REGISTER: u32 = 16;
pub const SET_BY_INTEGER: u32 = 17;
pub const SET_FIELD: u32 = 18;
pub const NEW_TABLE: u32 = 19;
pub const GET_METHOD: u32 = 20;
pub const ADD_INTEGER: u32 = 21;
/// Ten operators follow each other from here, and twelve from [`FIRST_WITH_REGISTER`], in the same order.
pub const FIRST_WITH_CONSTANT: u32 = 22;
pub const SHIFT_RIGHT_BY_INTEGER: u32 = 32;
pub const SHIFT_INTEGER_LEFT: u32 = 33;
pub const FIRST_WITH_REGISTER: u32 = 34;
/// Three instructions that call a metamethod, if the operator before them has failed.
pub const FIRST_METAMETHOD: u32 = 46;
pub const NEGATE: u32 = 49;
pub const BITWISE_NOT: u32 = 50;
pub const NOT: u32 = 51;
pub const LENGTH: u32 = 52;
pub const CONCATENATE: u32 = 53;
pub const FIRST_OF_CLOSING: u32 = 54;
pub const JUMP: u32 = 56;
pub const EQUAL: u32 = 57;
pub const LESS: u32 = 58;
pub const LESS_OR_EQUAL: u32 = 59;
pub const EQUAL_TO_CONSTANT: u32 = 60;
pub const EQUAL_TO_INTEGER: u32 = 61;
pub const LESS_THAN_INTEGER: u32 = 62;
pub const AT_MOST_INTEGER: u32 = 63;
pub const MORE_THAN_INTEGER: u32 = 64;
pub const AT_LEAST_INTEGER: u32 = 65;
pub const TEST: u32 = 66;
pub const TEST_AND_SET: u32 = 67;
pub const CALL: u32 = 68;
pub const TAIL_CALL: u32 = 69;
pub const RETURN: u32 = 70;
pub const RETURN_NOTHING: u32 = 71;
pub const RETURN_ONE: u32 = 72;
pub const FIRST_OF_LOOPS: u32 = 73;
pub const PREPARE_COUNTING: u32 = 74;
pub const PREPARE_ITERATING: u32 = 75;
pub const CALL_ITERATOR: u32 = 76;

pub const SET_LIST: u32 = 78;
pub const CLOSURE: u32 = 79;
pub const VARARGS: u32 = 80;
pub const PREPARE_VARARGS: u32 = 81;

/// What its parts mean depends on its [`code`](Self::code). They have the names that Lua gives them.
#[derive(Clone, Copy)]
pub struct Instruction(u32);

impl Instruction {
    pub fn code(self) -> u32 {
        self.0 & 0x7f
    }

    pub fn a(self) -> usize {
        (self.0 >> 7 & 0xff) as usize
    }

    pub fn k(self) -> bool {
        self.0 >> 15 & 1 == 1
    }

    pub fn b(self) -> usize {
        (self.0 >> 16 & 0xff) as usize
    }

    pub fn c(self) -> usize {
        (self.0 >> 24) as usize
    }

    pub fn signed_b(self) -> i64 {
        self.b() as i64 - 127
    }

    pub fn signed_c(self) -> i64 {
        self.c() as i64 - 127
    }

    pub fn bx(self) -> usize {
        (self.0 >> 15) as usize
    }

    pub fn signed_bx(self) -> i64 {
        self.bx() as i64 - 0xffff
    }

    /// Whether it puts a value into a register. Of an instruction that fills several, only the first two count.
    pub fn writes(self, register: usize) -> bool {
        match self.code() {
            GET_METHOD => register == self.a() || register == self.a() + 1,
            SET_CAPTURED | SET_FIELD_OF_CAPTURED..=SET_FIELD | FIRST_METAMETHOD..NEGATE => false,
            FIRST_OF_CLOSING..=TEST | TAIL_CALL..=SET_LIST | PREPARE_VARARGS.. => false,
            _ => register == self.a(),
        }
    }

    /// Whether it may read or write the register of a parameter. No instruction has those in a list of registers that
    /// it reads, since the values of such a list are copied first.
    pub fn may_use(self, register: usize) -> bool {
        let b_is_a_register = matches!(
            self.code(),
            MOVE | GET_BY_REGISTER..=GET_FIELD | SET_BY_REGISTER | GET_METHOD..=FIRST_METAMETHOD | NEGATE..=LENGTH
                | EQUAL..=LESS_OR_EQUAL | TEST_AND_SET
        );
        let c_is_a_register = match self.code() {
            SET_FIELD_OF_CAPTURED..=SET_FIELD | GET_METHOD => !self.k(),
            code => matches!(code, GET_BY_REGISTER | FIRST_WITH_REGISTER..FIRST_METAMETHOD),
        };
        let a_is_a_register = !matches!(self.code(), JUMP | SET_FIELD_OF_CAPTURED | PREPARE_VARARGS..);
        let parts = [(a_is_a_register, self.a()), (b_is_a_register, self.b()), (c_is_a_register, self.c())];
        parts.contains(&(true, register))
    }

    /// Where a jump leads, if this is the instruction `at`.
    pub fn target(self, at: usize) -> usize {
        at + 1 + (self.0 >> 7) as usize - 0xff_ffff
    }
}

pub enum Constant<'a> {
    Plain(Scalar<'static>),
    Text(&'a [u8]),
}

impl<'a> Constant<'a> {
    pub fn text(&self) -> Option<&'a [u8]> {
        if let Self::Text(text) = *self { Some(text) } else { None }
    }

    pub fn hash(&self) -> u64 {
        match *self {
            Self::Text(text) => Digest::of(0, text),
            Self::Plain(Scalar::Int(number)) => Digest::of(1, &number.to_le_bytes()),
            Self::Plain(Scalar::Float(number)) => Digest::of(2, &number.to_le_bytes()),
            Self::Plain(other) => Digest::of(3, other.describe().as_bytes()),
        }
    }
}

pub struct Local<'a> {
    pub name: &'a [u8],
    /// The instructions that can see it.
    pub scope: Range<usize>,
}

/// A variable from outside that a function uses.
pub struct Captured<'a> {
    pub name: &'a [u8],
    /// Whether `index` is a register of the function around it, or else one of the variables that that captures.
    pub is_local: bool,
    pub index: usize,
}

pub struct Function<'a> {
    pub first_line: u32,
    pub parameters: usize,
    pub is_vararg: bool,
    pub registers: usize,
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub lines: Vec<u32>,
    pub constants: Vec<Constant<'a>>,
    pub captured: Vec<Captured<'a>>,
    /// In the order in which their scopes begin.
    pub locals: Vec<Local<'a>>,
    /// The functions that are written directly inside it.
    pub inside: Vec<Function<'a>>,
}

impl<'a> Function<'a> {
    pub fn read(dump: &'a [u8]) -> Self {
        Reader(&dump[HEADER_BYTES..]).function()
    }

    /// Itself and all functions inside it, in the order in which they begin.
    pub fn with_all_inside(mut self) -> Vec<Self> {
        let inside = std::mem::take(&mut self.inside);
        std::iter::once(self).chain(inside.into_iter().flat_map(Self::with_all_inside)).collect()
    }

    /// Those that an instruction can see. The place of each in the list is its register.
    pub fn locals_at(&self, pc: usize) -> Vec<&Local<'a>> {
        let begun = self.locals.iter().take_while(|local| local.scope.start <= pc);
        begun.filter(|local| pc < local.scope.end).collect()
    }

    /// Adds all of it but its lines and the functions inside it.
    pub fn add_to(&self, digest: &mut Digest) {
        digest.word((self.parameters << 1 | usize::from(self.is_vararg)) as u64);
        for instruction in &self.instructions {
            digest.word(instruction.0.into());
        }
        for constant in &self.constants {
            digest.word(constant.hash());
        }
        for captured in &self.captured {
            digest.bytes(captured.name);
        }
        for local in &self.locals {
            digest.bytes(local.name);
        }
    }
}

/// What is still to be read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).expect("Lua dumps whole functions")
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.bytes(N).try_into().expect("that many were read")
    }

    fn byte(&mut self) -> u8 {
        self.bytes(1)[0]
    }

    /// Seven bits in each byte, the highest first. The last byte has its top bit set.
    fn count(&mut self) -> usize {
        let mut count = 0;
        loop {
            let byte = self.byte();
            count = count << 7 | usize::from(byte & 0x7f);
            if byte & 0x80 != 0 {
                return count;
            }
        }
    }

    fn text(&mut self) -> &'a [u8] {
        let length = self.count().saturating_sub(1);
        self.bytes(length)
    }

    fn constant(&mut self) -> Constant<'a> {
        Constant::Plain(match self.byte() {
            0 => Scalar::Nil,
            1 => Scalar::Bool(false),
            17 => Scalar::Bool(true),
            3 => Scalar::Int(i64::from_ne_bytes(self.array())),
            19 => Scalar::Float(f64::from_ne_bytes(self.array())),
            _ => return Constant::Text(self.text()),
        })
    }

    fn function(&mut self) -> Function<'a> {
        let _source = self.text();
        let first_line = self.count() as u32;
        let _last_line = self.count();
        let [parameters, has_varargs, registers] = self.array().map(usize::from);
        let instructions = (0..self.count()).map(|_| Instruction(u32::from_ne_bytes(self.array()))).collect();
        let constants = (0..self.count()).map(|_| self.constant()).collect();
        let mut captured: Vec<_> = (0..self.count()).map(|_| self.captured()).collect();
        let inside = (0..self.count()).map(|_| self.function()).collect();
        let lines = self.lines(first_line);
        let locals =
            (0..self.count()).map(|_| Local { name: self.text(), scope: self.count()..self.count() }).collect();
        for captured in captured.iter_mut().take(self.count()) {
            captured.name = self.text();
        }
        let is_vararg = has_varargs != 0;
        Function {
            first_line,
            parameters,
            is_vararg,
            registers,
            instructions,
            lines,
            constants,
            captured,
            locals,
            inside,
        }
    }

    /// Its name comes later.
    fn captured(&mut self) -> Captured<'a> {
        let [is_local, index, _attribute] = self.array();
        Captured { name: &[], is_local: is_local != 0, index: index.into() }
    }

    fn lines(&mut self, mut line: u32) -> Vec<u32> {
        let count = self.count();
        let steps = self.bytes(count);
        let _listed_lines = self.count();
        let mut lines = Vec::with_capacity(count);
        for step in steps.iter().map(|&byte| byte as i8) {
            if step == LINE_IS_LISTED {
                let _instruction = self.count();
                line = self.count() as u32;
            } else {
                line = line.wrapping_add_signed(step.into());
            }
            lines.push(line);
        }
        lines
    }
}
