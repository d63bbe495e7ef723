//! Copies the tables in `state` out of Lua at the least cost, and decides when to [park](super::parked) them.

use super::encode::{Encoded, encode, encode_changes};
use super::parked::{adopt_base, drop_base, park_after_drawing, unseen};
use crate::fault::Fault;
use crate::script::context::{Registry, Stack};
use crate::world::Heap;

/// Less than this is copied whole every time. It is about 250 entries.
const LEAST_PARKED_BYTES: usize = 8 << 10;
const LEAST_PARKED_ENTRIES: usize = 250;
/// After each base that did not help, twice as much must have been copied before the next, up to so many times.
const MOST_DOUBLINGS: u32 = 6;
/// Of the drawings that copy much, one in so many tries to park what it has copied.
const DRAWINGS_PER_TRY: u32 = 32;

pub fn capture(stack: Stack) -> Result<Heap, Fault> {
    let heap = match capture_changes(stack) {
        Some(heap) if !is_new_base_due(stack, &heap) => heap,
        // After a failure too: what is not data may lie in a table that the world no longer has.
        _ => capture_all(stack)?,
    };
    stack.context().copy_costs.last_size.set(heap.own_bytes() + heap.base_bytes());
    Ok(heap)
}

/// `None` without a base, or if something is not data.
fn capture_changes(stack: Stack) -> Option<Heap> {
    let parking = stack.context().parking.borrow();
    let parking = parking.as_ref()?;
    stack.reserve(32).ok()?;
    unseen(stack, || {
        parking.park_what_has_hardly_changed(stack);
        encode_changes(stack, parking).ok()
    })
}

/// Once the copies have cost as much as a new base would.
fn is_new_base_due(stack: Stack, heap: &Heap) -> bool {
    let costs = &stack.context().copy_costs;
    let copied = heap.movable_bytes();
    if copied < LEAST_PARKED_BYTES {
        costs.failures.set(0);
        return false;
    }
    costs.copied.set(costs.copied.get().saturating_add(copied));
    costs.copied.get() >> costs.failures.get() >= heap.base_bytes() + copied
}

fn capture_all(stack: Stack) -> Result<Heap, Fault> {
    drop_base(stack);
    let top = stack.top();
    let Encoded { mut heap, group_ends, originals } = encode(stack, &|_| true)?;
    let costs = &stack.context().copy_costs;
    if heap.movable_bytes() >= LEAST_PARKED_BYTES && !costs.never_parks.get() {
        costs.copied.set(0);
        costs.failures.set((costs.failures.get() + 1).min(MOST_DOUBLINGS));
        stack.push_copy(originals);
        stack.register_as(Registry::BaseTables as u32);
        super::decode::push_texts(stack, &heap.texts);
        stack.register_as(Registry::BaseTexts as u32);
        heap.make_base(&group_ends);
        adopt_base(stack, &heap);
    }
    stack.set_top(top);
    Ok(heap)
}

/// Call once the world is no longer read-only.
pub fn finish_drawing(stack: Stack) {
    stack.clear(Registry::Copies);
    park_after_drawing(stack);
    let costs = &stack.context().copy_costs;
    if costs.for_drawing.take() >= LEAST_PARKED_ENTRIES {
        let earlier = costs.costly_drawings.replace(costs.costly_drawings.get().wrapping_add(1));
        if earlier.is_multiple_of(DRAWINGS_PER_TRY) {
            // Whether the state is data is for the tick to say.
            _ = capture(stack);
        }
    }
}
