//! Warns of `#` on a list with holes in `state`.
//!
//! Lua's answer for such a list depends on how the table grew, which no snapshot holds, so it may differ after a rewind
//! or a reload. Holes alone are fine, as in a set of ids. So a table that has them gets a probe, whose `__len`
//! notes that the length was asked for.

use super::slots::kind_of;
use crate::fault::Fault;
use crate::script::context::{Context, Native, Returns, Stack, StateField};
use crate::script::lua::{Index, Number};
use crate::world::Slot;

/// What a table's integer keys from 1 up come to.
#[derive(Clone, Copy, Default)]
pub struct ListShape {
    count: i64,
    highest: i64,
}

impl ListShape {
    #[inline]
    pub fn add(&mut self, key: i64) {
        self.count += i64::from(key > 0);
        self.highest = self.highest.max(key);
    }

    /// What `#` gives, unless there are holes.
    pub fn length(self) -> Option<i64> {
        (!self.has_holes()).then_some(self.count)
    }

    pub fn has_holes(self) -> bool {
        self.highest > self.count
    }
}

fn field_of(slot: Slot) -> StateField {
    StateField { kind: kind_of(slot), index: slot.field }
}

/// Has a table with holes, somewhere in a slot, tell when its length is taken.
pub fn watch_for_length(stack: Stack, table: Index, shape: ListShape, slot: Slot) {
    let mut measured = stack.context().measured_holes.borrow_mut();
    if measured.contains(&field_of(slot)) {
        return;
    }
    if let Some(probe) = stack.push_or_add_probe(table) {
        if stack.is_nil(stack.push_field(probe, "__len")) {
            stack.push_integer(slot.key());
            stack.push_closure(&Native::new(probed_length), 1);
            stack.set_field(probe, "__len");
        }
        stack.set_top(probe - 1);
        return;
    }
    // There is no room for a probe, so the warning comes as soon as the length would be misleading.
    let has_own_length = !stack.is_nil(stack.push_metafield(table, "__len"));
    stack.pop(1);
    if !has_own_length && stack.raw_length(table) as i64 > shape.count {
        measured.insert(field_of(slot));
    }
}

/// The probe's `__len`. It answers as Lua would, and then leaves, so that no later `#` pays for it.
fn probed_length(context: &Context, stack: Stack) -> Returns {
    let mut shape = ListShape::default();
    stack.each(1, |key| {
        if let Some(Number::Int(position)) = stack.only_number(key) {
            shape.add(position);
        }
        Ok(())
    })?;
    if shape.has_holes() {
        let slot = Slot::from_key(stack.as_integer(stack.upvalue(1)).unwrap_or(0));
        context.measured_holes.borrow_mut().insert(field_of(slot));
    }
    stack.clear_in_probe(1, &["__len"]);
    stack.push_integer(stack.raw_length(1) as i64);
    Ok(1)
}

pub fn hole_warnings(context: &Context) -> Vec<Fault> {
    let warn = |&StateField { kind, index }: &StateField| {
        let layout = context.content().schema.layout(kind);
        let field = &layout.state[index];
        let message = format!(
            "`{}` of `{}` holds a list with holes, whose length (`#`) may differ after a rewind or a reload",
            field.name, layout.name
        );
        let help = "take items out with table.remove, or put `false` in their place".to_owned();
        let place = &field.default.place;
        context.sources.place(Fault::new(message).with_help(help).warning(), place.pos, &place.path)
    };
    context.measured_holes.borrow().iter().map(warn).collect()
}
