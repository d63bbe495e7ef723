//! Searches the tables in `state` for what a snapshot could not copy.
//!
//! Scripts write to those tables as to any other, so nothing sees the write itself. If only a snapshot found the
//! mistake, a game would fail in the window, which takes snapshots, and pass in `sim`, which does not. So the tick
//! itself looks: small state on every tick, and large state as seldom as it takes to keep the cost the same.

use super::encode::copy_out;
use super::holes::{ListShape, watch_for_length};
use super::parked::push_base_table;
use crate::fault::Fault;
use crate::script::context::{Registry, Stack};
use crate::script::lua::{Index, Number, Type};
use crate::world::{Item, Slot};
use rustc_hash::FxHashSet;

/// About how many entries are looked at for each tick that is played.
const ENTRIES_PER_TICK: usize = 16;

struct Auditor<'a> {
    stack: Stack<'a>,
    /// A Lua list of the tables that are yet to be searched.
    pending: Index,
    pending_count: i64,
    /// The tables that have been met, by address.
    met: FxHashSet<usize>,
    entries: usize,
    is_all_data: bool,
}

/// Gives the number of ticks until the next audit is due.
pub fn audit(stack: Stack) -> Result<u32, Fault> {
    stack.reserve(24)?;
    let boxed = stack.push_registry(Registry::Boxed);
    stack.push_nil();
    let mut auditor = Auditor {
        stack,
        pending: boxed + 1,
        pending_count: 0,
        met: FxHashSet::default(),
        entries: 0,
        is_all_data: true,
    };
    let searched = stack.each(boxed, |key| {
        auditor.entries += 1;
        if stack.is_table(key + 1) && auditor.is_new(key + 1) {
            auditor.search_field(Slot::from_key(stack.as_integer(key).unwrap_or(0)), key + 1)?;
        }
        Ok(())
    });
    stack.set_top(boxed - 1);
    searched?;
    if !auditor.is_all_data {
        // The encoder goes in a fixed order, and so names the same mistake in every run.
        copy_out(stack, &|_| true)?;
    }
    Ok(1 + (auditor.entries / ENTRIES_PER_TICK) as u32)
}

impl Auditor<'_> {
    fn search_field(&mut self, slot: Slot, root: Index) -> Result<(), Fault> {
        let stack = self.stack;
        self.search_table(slot, root)?;
        while self.pending_count > 0 {
            stack.get_at(self.pending, self.pending_count);
            self.pending_count -= 1;
            self.search_table(slot, stack.top())?;
            stack.pop(1);
        }
        Ok(())
    }

    /// Says whether the table is parked. Such a table is all data, and counts as if it had been searched.
    fn search_if_parked(&mut self, table: Index) -> bool {
        let stack = self.stack;
        let Some(parking) = &*stack.context().parking.borrow() else { return false };
        let Some(number) = parking.number_of(stack, table).filter(|&number| parking.is_parked(number)) else {
            return false;
        };
        let stored = &parking.base.tables[number];
        self.entries += stored.entries.len();
        stored.items().for_each(|item| {
            if let Item::Table(inner) = item {
                self.meet_table(push_base_table(stack, inner));
                stack.pop(1);
            }
        });
        true
    }

    fn search_table(&mut self, slot: Slot, table: Index) -> Result<(), Fault> {
        if self.search_if_parked(table) {
            return Ok(());
        }
        let stack = self.stack;
        let mut shape = ListShape::default();
        stack.each(table, |key| {
            self.entries += 1;
            match stack.only_number(key) {
                Some(Number::Int(position)) => shape.add(position),
                _ => self.meet(key),
            }
            self.meet(key + 1);
            Ok(())
        })?;
        if let Some(metatable) = stack.push_own_metatable(table) {
            self.meet(metatable);
            stack.pop(1);
        }
        if shape.has_holes() {
            watch_for_length(stack, table, shape, slot);
        }
        Ok(())
    }

    #[inline]
    fn meet(&mut self, value: Index) {
        let stack = self.stack;
        match stack.type_of(value) {
            Type::Number | Type::Text | Type::Bool => {}
            Type::Table => self.meet_table(value),
            _ => self.is_all_data &= stack.value(value).is_some(),
        }
    }

    /// Whether a table is part of the world, and is met for the first time.
    fn is_new(&mut self, table: Index) -> bool {
        self.stack.constant_path(table).is_none() && self.met.insert(self.stack.address(table))
    }

    fn meet_table(&mut self, table: Index) {
        let stack = self.stack;
        if !self.is_new(table) {
            return;
        }
        // The list is made only now, since most state has no table inside a table.
        if stack.is_nil(self.pending) {
            stack.push_table(0, 0);
            stack.replace(self.pending);
        }
        self.pending_count += 1;
        stack.push_copy(table);
        stack.set_at(self.pending, self.pending_count);
    }
}
