//! `on_draw` gets copies of the tables in `state`, so whatever it does to them, the world is as it was. Each table is
//! copied once for the whole frame, so what is shared stays shared.

use crate::fault::Fault;
use crate::script::host::{Registry, Stack};
use crate::script::lua::Index;
use crate::world::Slot;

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
        if !stack.is_table(value) || stack.constant_path(value).is_some() {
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
        stack.each(original, |key| {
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

pub fn push_copy_for_drawing(stack: Stack, slot: Slot) -> Result<(), Fault> {
    stack.reserve(24)?;
    let mut copier = Copier { stack, copies: stack.push_registry(Registry::Copies), unfilled: 0 };
    copier.push_counterpart(stack.push_from(Registry::Boxed, slot.key()));
    while copier.unfilled > 0 {
        stack.check()?;
        copier.fill_one()?;
    }
    stack.keep_top_at(copier.copies);
    Ok(())
}
