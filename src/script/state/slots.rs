//! Reading and writing one `state` field.

use super::copies::replace_for_drawing;
use crate::content::Layout;
use crate::fault::{Fault, FaultKind, shorten};
use crate::script::context::{Registry, Stack};
use crate::script::lua::{Index, Type};
use crate::script::value::push_data;
use crate::values::Scalar;
use crate::world::{Handle, Slot, Value};

/// The type of a slot's owner, or `None` for the world.
pub fn kind_of(slot: Slot) -> Option<usize> {
    (slot.owner != Handle::WORLD).then(|| slot.owner.kind())
}

pub fn layout_of(stack: Stack<'_>, slot: Slot) -> &Layout {
    stack.context().content().schema.layout(kind_of(slot))
}

/// Pushes the `value` that a slot holds.
#[inline(always)]
pub fn push_state(stack: Stack, slot: Slot, value: Value) -> Result<(), Fault> {
    match value {
        Value::Boxed(_) if stack.context().is_read_only() => {
            stack.push_from(Registry::Boxed, slot.key());
            replace_for_drawing(stack)?;
        }
        Value::Boxed(_) => _ = stack.push_from(Registry::Boxed, slot.key()),
        _ => stack.push_value(value),
    }
    Ok(())
}

/// Checks the value at `index` for the field with this index in a layout.
#[inline(always)]
pub fn check_state(stack: Stack, index: Index, layout: &Layout, field: usize) -> Result<Value, Fault> {
    stack.value(index).ok_or_else(|| not_data(stack, layout, field, index, None))
}

/// Puts a checked value in the place of `stored`. If the value is boxed, its string or table is at `index`.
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
            push_data(stack, &declared.default)?;
            stack.store_in(Registry::Boxed, Slot { owner, field }.key());
        }
    }
    Ok(())
}

/// The fault for the value at `value`, which is not data. It is in a field, or somewhere inside that under `key`.
#[cold]
pub fn not_data(stack: Stack, layout: &Layout, field: usize, value: Index, key: Option<Index>) -> Fault {
    let under = key.map_or(String::new(), |key| match stack.scalar(key).get() {
        Scalar::Text(name) => format!(" (under `{}`)", shorten(name, 60)),
        other => format!(" (under `{}`)", other.describe()),
    });
    let name = &layout.state[field].name;
    let what = stack.scalar(value).get().describe();
    let help = "store a name, and look the function up in a table that is made while the file loads";
    Fault::new(format!("`{name}` of `{}` cannot hold {what}{under}: state is only data", layout.name))
        .of_kind(FaultKind::NotData)
        .about(name)
        .with_help((stack.type_of(value) == Type::Function).then(|| help.to_owned()))
}
