//! Finds the call in a function's new code at which a waiting one goes on, and where each of its registers comes from.
//!
//! Lua trusts its registers, so whatever is not certain to fit is refused.

use super::alignment::{Alignment, Signs};
use super::listing::Listed;
use crate::digest::Digest;
use crate::heap::bytecode::{self as code, Function, Local};
use crate::heap::item::Id;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// A call is known by no more than so many instructions before it.
const LONGEST_CALL: usize = 200;
/// Lua's name for the hidden locals of a `for`.
const LOOP_STATE: &[u8] = b"(for state)";

pub enum CarriedCall {
    /// The code is the same.
    AsItIs,
    Moved(MovedCall),
}

pub struct MovedCall {
    pub pc: usize,
    /// How many registers lie below the called function in the old code.
    pub old_registers: usize,
    /// For each of those in the new code: the old register that it takes, and whether a function captures it.
    pub registers: Vec<(usize, bool)>,
    /// How many registers the new code has in all.
    pub frame_size: usize,
    /// How many results it takes, or -1 for all.
    pub wanted: i16,
}

/// The old code, the instruction in it, and the new code.
type Question = (Id, usize, Id);

/// Remembers the answers, since many tasks wait at one place.
#[derive(Default)]
pub struct Calls(RefCell<FxHashMap<Question, Option<Rc<CarriedCall>>>>);

impl Calls {
    pub fn carry(&self, old: &Listed, pc: usize, new: &Listed) -> Option<Rc<CarriedCall>> {
        let work_out = || match old.hash == new.hash {
            true => Some(CarriedCall::AsItIs),
            false => moved(&old.function, pc, new).map(CarriedCall::Moved),
        };
        self.0.borrow_mut().entry((old.id, pc, new.id)).or_insert_with(|| work_out().map(Rc::new)).clone()
    }
}

fn moved(old: &Function, old_pc: usize, listed: &Listed) -> Option<MovedCall> {
    let new = &listed.function;
    let pc = same_call(old, old_pc, new)?;
    let [old_call, call] = [old.instructions[old_pc], new.instructions[pc]];
    let takes_the_same = old.is_vararg == new.is_vararg && (!old.is_vararg || old.parameters == new.parameters);
    if old_call.code() != call.code() || !takes_the_same {
        return None;
    }

    let [old_locals, locals] = [old.locals_at(old_pc), new.locals_at(pc)];
    let [old_names, names] = [&old_locals, &locals].map(|locals| names_of(locals));
    let mut registers = Vec::new();
    for (register, name) in names.iter().enumerate() {
        let old_register = old_names.iter().position(|old_name| old_name == name)?;
        registers.push((old_register, is_captured(listed, locals[register], register)));
    }

    // What an expression has worked out before it came to the call.
    let [old_temporaries, temporaries] = [old_locals.len()..old_call.a(), locals.len()..call.a()];
    if old_temporaries.len() != temporaries.len() {
        return None;
    }
    for (old_register, register) in old_temporaries.zip(temporaries) {
        let [old_writer, writer] = [last_writer(old, old_pc, old_register)?, last_writer(new, pc, register)?];
        if sign(old, old_writer) != sign(new, writer) || new.instructions[writer].code() == code::NEW_TABLE {
            return None;
        }
        registers.push((old_register, false));
    }
    let wanted = if call.code() == code::CALL { call.c() as i16 - 1 } else { -1 };
    Some(MovedCall { pc, old_registers: old_call.a(), registers, frame_size: new.registers, wanted })
}

/// A call, by what it calls and by all that it is given.
struct Site {
    pc: usize,
    callee: u64,
    whole: u64,
}

fn sites(function: &Function) -> Vec<Site> {
    let is_call = |&pc: &usize| matches!(function.instructions[pc].code(), code::CALL | code::TAIL_CALL);
    let site = |pc: usize| {
        let first = last_writer(function, pc, function.instructions[pc].a()).unwrap_or(pc);
        let whole = (first..pc).fold(0, |earlier, at| Digest::of(earlier, &sign(function, at).to_le_bytes()));
        Site { pc, callee: sign(function, first), whole }
    };
    (0..function.instructions.len()).filter(is_call).map(site).collect()
}

fn same_call(old: &Function, pc: usize, new: &Function) -> Option<usize> {
    let sites = [old, new].map(sites);
    let at = sites[0].iter().position(|site| site.pc == pc)?;
    let signs = |sign: fn(&Site) -> u64| -> Signs {
        sites.each_ref().map(|sites| sites.iter().map(|site| Some(sign(site))).collect())
    };
    let [callees, wholes] = [signs(|site| site.callee), signs(|site| site.whole)];
    // Only numbers and the like were edited.
    if callees[0] == callees[1] {
        return Some(sites[1][at].pc);
    }
    let mut alignment = Alignment::new(sites.each_ref().map(Vec::len));
    alignment.match_anywhere(&wholes);
    alignment.match_in_place(&wholes);
    alignment.match_in_place(&callees);
    alignment.partner_in_order(at).map(|partner| sites[1][partner].pc)
}

/// The last instruction before `pc` that puts a value into a register.
fn last_writer(function: &Function, pc: usize, register: usize) -> Option<usize> {
    (pc.saturating_sub(LONGEST_CALL)..pc).rev().find(|&at| function.instructions[at].writes(register))
}

/// What an instruction names or gives, whichever registers and constants it uses.
fn sign(function: &Function, pc: usize) -> u64 {
    let instruction = function.instructions[pc];
    let name = |name: &[u8]| Digest::of(0, name);
    match instruction.code() {
        code::MOVE => function.locals_at(pc).get(instruction.b()).map_or(0, |local| name(local.name)),
        code::GET_CAPTURED => name(function.captured[instruction.b()].name),
        code::GET_FIELD | code::GET_FIELD_OF_CAPTURED => function.constants[instruction.c()].hash(),
        code::GET_METHOD if instruction.k() => function.constants[instruction.c()].hash(),
        code::LOAD_CONSTANT => function.constants[instruction.bx()].hash(),
        code::LOAD_INTEGER | code::LOAD_FLOAT => Digest::of(1, &instruction.signed_bx().to_le_bytes()),
        other => other.into(),
    }
}

/// Tells apart the locals of one name, by which of how many each is. The hidden locals of a loop go by its variable.
fn names_of(locals: &[&Local]) -> Vec<(u64, usize, usize)> {
    let mut names: Vec<u64> = locals.iter().map(|local| Digest::of(0, local.name)).collect();
    for at in (1..locals.len()).rev().filter(|&at| locals[at - 1].name == LOOP_STATE) {
        names[at - 1] = Digest::of(names[at], LOOP_STATE);
    }
    // A numeric loop has three of them and a generic loop four, so the first of each run says which it is.
    for at in (1..locals.len()).filter(|&at| locals[at - 1].name == LOOP_STATE && locals[at].name == LOOP_STATE) {
        names[at] = Digest::of(names[at - 1], b"next");
    }
    let count = |among: &[u64], name: u64| among.iter().filter(|&&other| other == name).count();
    names.iter().enumerate().map(|(at, &name)| (name, count(&names[..at], name), count(&names, name))).collect()
}

fn is_captured(listed: &Listed, local: &Local, register: usize) -> bool {
    // A `local function` captures itself just before its scope begins.
    let instructions = &listed.function.instructions[local.scope.start.saturating_sub(1)..local.scope.end];
    let mut closures = instructions.iter().filter(|instruction| instruction.code() == code::CLOSURE);
    closures.any(|closure| listed.captured_registers[closure.bx()].contains(&register))
}
