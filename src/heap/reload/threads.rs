//! Moves the calls of a waiting coroutine to new code.

use super::calls::{CarriedCall, MovedCall};
use crate::heap::contents::Heap;
use crate::heap::item::Id;
use crate::heap::record::{Body, Thread};
use std::rc::Rc;

pub struct CarriedThread {
    /// Its items are still those of the old heap.
    pub thread: Thread,
    /// The outermost first.
    pub in_old_code: Vec<OldCall>,
}

/// A call that must go on in its old code.
pub struct OldCall {
    /// That of its function on the stack.
    pub place: usize,
    pub code: Id,
    pub pc: usize,
}

/// Is given a function, its old code and the instruction that it is at.
pub type CarryCall<'a> = &'a dyn Fn(Id, Id, usize) -> Option<Rc<CarriedCall>>;

pub fn carry(heap: &Heap, old: &Thread, carry_call: CarryCall) -> CarriedThread {
    let mut carried = CarriedThread { thread: old.clone(), in_old_code: Vec::new() };
    // From the bottom up, since moving one call shifts all above it.
    for index in 0..old.frames.len() {
        let frame = carried.thread.frames[index];
        let place = frame.function as usize;
        let Some(function) = carried.thread.stack[place].object() else { continue };
        let Body::Function { code, .. } = heap.record(function).body else { continue };
        let pc = frame.pc as usize;
        let is_carried = carry_call(function, code, pc).is_some_and(|call| match &*call {
            CarriedCall::AsItIs => true,
            CarriedCall::Moved(call) => move_call(heap, &mut carried.thread, index, call),
        });
        if !is_carried {
            carried.in_old_code.push(OldCall { place, code, pc });
        }
    }
    carried
}

/// Says whether that was possible.
fn move_call(heap: &Heap, thread: &mut Thread, index: usize, call: &MovedCall) -> bool {
    let base = thread.frames[index].function + 1;
    let end = base + call.old_registers as i32;
    // Whether the new code closes it is not known.
    if thread.closing.iter().any(|place| (base..end).contains(place)) {
        return false;
    }
    let growth = call.registers.len() as i32 - call.old_registers as i32;
    let shift = |place: &mut i32| *place += if *place >= end { growth } else { 0 };

    let (own, mut captured): (Vec<_>, Vec<_>) =
        thread.captured.iter().partition(|(place, _)| (base..end).contains(place));
    captured.iter_mut().for_each(|(place, _)| shift(place));
    let mut registers = Vec::new();
    for (place, &(old_register, is_captured)) in (base..).zip(&call.registers) {
        let old_place = base + old_register as i32;
        let mut value = thread.stack[old_place as usize];
        match own.iter().find(|&&(other, _)| other == old_place) {
            Some(&(_, variable)) if is_captured => captured.push((place, variable)),
            Some(&(_, variable)) => heap.record(variable).body.each_part(&mut |held| value = held),
            None => {}
        }
        registers.push(value);
    }
    captured.sort_unstable();
    thread.captured = captured;
    thread.stack.splice(base as usize..end as usize, registers);

    thread.frames[index].pc = call.pc as i32;
    thread.frames[index].top = base + call.frame_size as i32;
    thread.frames[index + 1].wanted = call.wanted;
    shift(&mut thread.handler);
    thread.closing.iter_mut().for_each(shift);
    for frame in &mut thread.frames[index + 1..] {
        frame.function += growth;
        frame.top += growth;
        shift(&mut frame.outer_handler);
        shift(&mut frame.protected_call);
    }
    true
}
