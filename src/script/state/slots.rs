//! Reading and writing one `state` field.

use crate::content::Layout;
use crate::fault::Fault;
use crate::script::context::{Registry, Stack};
use crate::script::lua::Index;
use crate::script::value::push_data;
use crate::world::{Handle, Slot, Value};

/// Pushes the `value` that a slot holds.
#[inline(always)]
pub fn push_state(stack: Stack, slot: Slot, value: Value) {
    match value {
        Value::Boxed(_) => _ = stack.push_from(Registry::Boxed, slot.key()),
        _ => stack.push_value(value),
    }
}

/// Puts a value in the place of `stored`. If the value is boxed, what it stands for is at `index`.
#[inline(always)]
pub fn store_state(stack: Stack, slot: Slot, stored: &mut Value, value: Value, index: Index) {
    if matches!(value, Value::Boxed(_)) {
        stack.push_copy(index);
        stack.store_in(Registry::Boxed, slot.key());
    } else if matches!(stored, Value::Boxed(_)) {
        stack.push_nil();
        stack.store_in(Registry::Boxed, slot.key());
    }
    *stored = value;
}

/// Gives a new entity its own copies of the strings and tables that its type declares.
#[inline]
pub fn box_defaults(stack: Stack, owner: Handle, layout: &Layout) -> Result<(), Fault> {
    for (field, declared) in layout.state.iter().enumerate() {
        if matches!(Value::of_data(&declared.default), Value::Boxed(_)) {
            box_default(stack, Slot { owner, field })?;
        }
    }
    Ok(())
}

pub fn box_default(stack: Stack, slot: Slot) -> Result<(), Fault> {
    let kind = (slot.owner != Handle::WORLD).then(|| slot.owner.kind());
    push_data(stack, &stack.context().content().schema.layout(kind).state[slot.field].default)?;
    stack.store_in(Registry::Boxed, slot.key());
    Ok(())
}
