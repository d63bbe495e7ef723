//! `on_draw` gets copies of the tables in `state`, so whatever it does to them, the world is as it was. Each table is
//! copied once for the whole frame, so what is shared stays shared. A [parked](super::parked) table needs no copy.

use crate::fault::Fault;
use crate::script::context::{Registry, Stack, Standing};
use crate::script::lua::Index;

struct Copier<'a> {
    stack: Stack<'a>,
    /// The copies by their originals. Its list part holds the originals whose copies are still empty.
    copies: Index,
    unfilled: i64,
}

impl Copier<'_> {
    /// Pushes what stands for a value in the copy, and gives its index.
    fn push_counterpart(&mut self, value: Index) -> Index {
        let stack = self.stack;
        stack.push_copy(value);
        let counterpart = stack.top();
        if !stack.is_table(value) || is_protected(stack, value) || stack.constant_path(value).is_some() {
            return counterpart;
        }
        stack.get(self.copies);
        if stack.is_nil(counterpart) {
            stack.pop(1);
            stack.push_table(0, 0);
            stack.inherit_birth(counterpart, value);
            stack.push_copy(value);
            stack.push_copy(counterpart);
            stack.set(self.copies);
            self.unfilled += 1;
            stack.push_copy(value);
            stack.set_at(self.copies, self.unfilled);
        }
        counterpart
    }

    fn fill_one(&mut self) -> Result<(), Fault> {
        let stack = self.stack;
        stack.get_at(self.copies, self.unfilled);
        self.unfilled -= 1;
        let original = stack.top();
        let copy = self.push_counterpart(original);
        let copied = &stack.context().copy_costs.for_drawing;
        stack.each(original, |key| {
            copied.set(copied.get() + 1);
            self.push_counterpart(key);
            self.push_counterpart(key + 1);
            stack.set(copy);
            Ok(())
        })?;
        if let Some(metatable) = stack.push_own_metatable(original) {
            self.push_counterpart(metatable);
            stack.set_metatable(copy);
        }
        stack.set_top(original - 1);
        Ok(())
    }
}

/// Whether it is a table of the base, whose changes are undone after the drawing.
fn is_protected(stack: Stack, table: Index) -> bool {
    let parking = stack.context().parking.borrow();
    let standing = parking.as_ref().and_then(|parking| parking.tables.get(parking.number_of(stack, table)?));
    standing.is_some_and(|table| table.standing.get() != Standing::Open)
}

/// Replaces the value on top with what `on_draw` gets for it.
pub fn replace_for_drawing(stack: Stack) -> Result<(), Fault> {
    let value = stack.top();
    if !stack.is_table(value) || is_protected(stack, value) {
        return Ok(());
    }
    stack.reserve(24)?;
    let mut copier = Copier { stack, copies: stack.push_registry(Registry::Copies), unfilled: 0 };
    let counterpart = copier.push_counterpart(value);
    let mut filled = Ok(());
    while copier.unfilled > 0 && filled.is_ok() {
        filled = stack.check().and_then(|()| copier.fill_one());
    }
    stack.set_top(counterpart);
    stack.keep_top_at(value);
    filled
}
