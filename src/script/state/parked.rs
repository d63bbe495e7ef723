//! Lets a snapshot and `on_draw` pay only for the tables that have changed.
//!
//! Nothing sees a write to an ordinary table. So when `state` is large, its tables are *parked*: their entries move
//! to a [`HeapBase`] in Rust, and each stays behind as an empty table whose metatable answers for it. A read, and a
//! write of a number or flag to a key that has one, leave it parked. Anything else *opens* it, which makes it an
//! ordinary table again, until a snapshot finds it much as it was. No script can tell the difference.

use super::copies::replace_for_drawing;
use super::decode::push_constant;
use super::holes::{ListShape, watch_for_length};
use crate::script::context::{BaseTable, Parking, Registry, Stack, Standing};
use crate::script::lua::Index;
use crate::world::{Heap, HeapBase, HeapTable, Item, Value};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// Opening a table works on so many values at once.
const ROOM: usize = 32;

/// Runs `work` on parked tables as they are in Lua, without opening them.
pub fn unseen<T>(stack: Stack, work: impl FnOnce() -> T) -> T {
    let listener = stack.tell_of_raw_access(None);
    let result = work();
    stack.tell_of_raw_access(listener);
    result
}

/// Whether a value is a parked table that is too large to be opened for one read.
pub fn is_costly_to_open(stack: Stack, value: Index) -> bool {
    const FEW_ENTRIES: usize = 64;
    let Some(parking) = &*stack.context().parking.borrow() else { return false };
    let number = parking.number_of(stack, value);
    number.is_some_and(|number| parking.is_parked(number) && parking.base.tables[number].entries.len() > FEW_ENTRIES)
}

/// Rust reads tables raw, and would find a parked one empty.
fn open_before_raw_access(stack: Stack, value: Index) {
    if let Some(parking) = &*stack.context().parking.borrow()
        && let Some(number) = parking.number_of(stack, value)
    {
        parking.open(stack, number);
    }
}

/// Takes up a heap's base, whose tables and strings are in the registry's lists. They are parked as far as they can be.
pub fn adopt_base(stack: Stack, heap: &Heap) {
    let base = heap.base.clone().expect("the heap has a base");
    let group_and_slot = |(&slot, &root)| match root {
        Item::Table(number) if number < base.tables.len() => Some((base.group_of(number), slot)),
        _ => None,
    };
    let mut classes = FxHashMap::default();
    let mut parking = Parking {
        tables: base.tables.iter().map(|table| survey(stack, &base, table, &mut classes)).collect(),
        numbers: FxHashMap::default(),
        open: RefCell::default(),
        edits: RefCell::default(),
        slots: heap.roots.iter().filter_map(group_and_slot).collect(),
        base,
    };
    for number in 0..parking.tables.len() {
        let table = push_base_table(stack, number);
        parking.numbers.insert(stack.address(table), number);
        if parking.tables[number].can_be_parked {
            parking.park(stack, number);
        } else {
            parking.open.get_mut().insert(number);
        }
        stack.pop(1);
    }
    stack.context().parking.replace(Some(parking));
    stack.tell_of_raw_access(Some(open_before_raw_access));
}

/// Makes every table an ordinary one. A script may hold even one that the world no longer has.
pub fn drop_base(stack: Stack) {
    stack.tell_of_raw_access(None);
    let Some(parking) = stack.context().parking.take() else { return };
    for number in 0..parking.tables.len() {
        parking.open(stack, number);
    }
    stack.clear(Registry::BaseTables);
    stack.clear(Registry::BaseTexts);
}

/// Undoes whatever `on_draw` has done to the tables that it opened.
pub fn park_after_drawing(stack: Stack) {
    let Some(parking) = &*stack.context().parking.borrow() else { return };
    for number in parking.open_numbers() {
        if parking.tables[number].standing.get() == Standing::OpenForDrawing {
            unseen(stack, || parking.park(stack, number));
        }
    }
}

pub fn push_base_table(stack: Stack, number: usize) -> Index {
    stack.push_from(Registry::BaseTables, number as i64 + 1)
}

/// Pushes an item of the base.
pub fn push_base_item(stack: Stack, item: Item) {
    match item {
        Item::Plain(value) => stack.push_value(value),
        Item::Text(number) => _ = stack.push_from(Registry::BaseTexts, number as i64 + 1),
        Item::Table(number) => _ = push_base_table(stack, number),
        Item::Constant(path) => push_constant(stack, path),
        Item::Default => stack.push_nil(),
    }
}

/// Takes every entry and the metatable from a table, which keeps its room.
pub fn empty(stack: Stack, table: Index) {
    // The walk fails only on a full stack. Clearing a key does not disturb it.
    _ = stack.each(table, |key| {
        stack.push_copy(key);
        stack.push_nil();
        stack.set(table);
        Ok(())
    });
    stack.push_nil();
    stack.set_metatable(table);
}

fn shape_of(table: &HeapTable) -> ListShape {
    let mut shape = ListShape::default();
    for &(key, _) in &table.entries {
        if let Item::Plain(Value::Int(position)) = key {
            shape.add(position);
        }
    }
    shape
}

/// `classes` remembers what [`is_plain_class`] has said of each path.
fn survey(stack: Stack, base: &HeapBase, table: &HeapTable, classes: &mut FxHashMap<u64, bool>) -> BaseTable {
    let length = shape_of(table).length();
    let has_plain_metatable = match table.metatable {
        None => true,
        Some(Item::Constant(path)) => {
            length.is_some() && *classes.entry(path).or_insert_with(|| is_plain_class(stack, path))
        }
        Some(_) => false,
    };
    // Lua itself reads a metatable raw.
    let may_be_a_metatable =
        table.entries.iter().any(|&(key, _)| matches!(key, Item::Text(text) if base.texts[text].starts_with(b"__")));
    let refers_to_what_is_gone = table.items().any(|item| matches!(item, Item::Constant(path) if is_gone(stack, path)));
    BaseTable {
        standing: Cell::new(Standing::Open),
        can_be_parked: has_plain_metatable && !may_be_a_metatable && !refers_to_what_is_gone,
        length,
        uses: Cell::new(0),
    }
}

fn is_gone(stack: Stack, path: u64) -> bool {
    let is_gone = stack.is_nil(stack.push_from(Registry::Constants, path as i64));
    stack.pop(1);
    is_gone
}

/// Whether a metatable that was made while loading does no more than lead to a table of methods.
fn is_plain_class(stack: Stack, path: u64) -> bool {
    push_constant(stack, path);
    let mut is_plain = true;
    let walked = stack.each(-1, |key| {
        if let Some(name) = stack.text(key).filter(|name| name.starts_with(b"__")) {
            is_plain &= &name[..] == b"__index" && stack.is_table(key + 1);
        }
        Ok(())
    });
    stack.pop(1);
    is_plain && walked.is_ok()
}

// Those that change a table must run [`unseen`].
impl Parking {
    #[inline]
    pub(super) fn number_of(&self, stack: Stack, value: Index) -> Option<usize> {
        self.numbers.get(&stack.address(value)).copied().filter(|_| stack.is_table(value))
    }

    pub(super) fn is_parked(&self, number: usize) -> bool {
        self.tables[number].standing.get() == Standing::Parked
    }

    pub(super) fn open_numbers(&self) -> Vec<usize> {
        self.open.borrow().iter().copied().collect()
    }

    /// The value of an entry of a parked table.
    #[inline]
    pub(super) fn item_at(&self, number: usize, entry: usize) -> Item {
        let edited = self.edits.borrow().get(&(number, entry)).copied();
        edited.map_or(self.base.tables[number].entries[entry].1, Item::Plain)
    }

    pub(super) fn forget_edits(&self, number: usize) {
        self.edits.borrow_mut().extract_if((number, 0)..(number + 1, 0), |_, _| true).for_each(drop);
    }

    /// Gives a table back what the base and the edits say, whatever it holds now.
    pub(super) fn park(&self, stack: Stack, number: usize) {
        let table = push_base_table(stack, number);
        empty(stack, table);
        stack.push_registry(Registry::ParkedMetatable);
        stack.set_metatable(table);
        stack.pop(1);
        self.tables[number].standing.set(Standing::Parked);
        self.tables[number].uses.set(0);
        self.open.borrow_mut().remove(&number);
    }

    pub(super) fn open(&self, stack: Stack, number: usize) {
        if !self.is_parked(number) {
            return;
        }
        assert!(stack.try_reserve(ROOM));
        let is_drawing = stack.context().is_read_only();
        self.tables[number].standing.set(if is_drawing { Standing::OpenForDrawing } else { Standing::Open });
        self.open.borrow_mut().insert(number);

        let stored = &self.base.tables[number];
        let table = push_base_table(stack, number);
        for (entry, &(key, _)) in stored.entries.iter().enumerate() {
            push_for_script(stack, key);
            push_for_script(stack, self.item_at(number, entry));
            stack.set(table);
        }
        push_base_item(stack, stored.metatable.unwrap_or(Item::Plain(Value::Nil)));
        stack.set_metatable(table);
        if !is_drawing {
            self.forget_edits(number);
        }
        if self.tables[number].length.is_none()
            && let Some(&slot) = self.slots.get(&self.base.group_of(number))
        {
            watch_for_length(stack, table, shape_of(stored), slot);
        }
        stack.pop(1);
    }

    /// Parks the open tables that differ from the base by no more than a few plain values.
    pub(super) fn park_what_has_hardly_changed(&self, stack: Stack) {
        for number in self.open_numbers().into_iter().filter(|&number| self.tables[number].can_be_parked) {
            let table = push_base_table(stack, number);
            if let Some(edits) = self.edits_in(stack, table, number) {
                self.edits.borrow_mut().extend(edits);
                self.park(stack, number);
            }
            stack.set_top(table - 1);
        }
    }

    /// `None` if the table has changed by more than edits, or by many.
    fn edits_in(&self, stack: Stack, table: Index, number: usize) -> Option<Vec<((usize, usize), Value)>> {
        let stored = &self.base.tables[number];
        let metatable = table + 1;
        if stack.push_own_metatable(table).is_none() {
            stack.push_nil();
        }
        push_base_item(stack, stored.metatable.unwrap_or(Item::Plain(Value::Nil)));
        if !stack.is_same(metatable, metatable + 1) {
            return None;
        }
        let mut edits = Vec::new();
        for (entry, &(key, old)) in stored.entries.iter().enumerate() {
            stack.set_top(table);
            push_base_item(stack, key);
            stack.get(table);
            match (old, stack.value(table + 1)?) {
                (_, Value::Nil) => return None,
                (Item::Plain(old), new) if old.is_same(new) => {}
                (Item::Plain(_), Value::Boxed(_)) => return None,
                (Item::Plain(_), new) => edits.push(((number, entry), new)),
                _ => {
                    push_base_item(stack, old);
                    stack.is_same(table + 1, table + 2).then_some(())?;
                }
            }
            (edits.len() <= stored.entries.len().div_ceil(2)).then_some(())?;
        }
        let mut count = 0;
        let counted = stack.each(table, |_| {
            count += 1;
            Ok(())
        });
        (counted.is_ok() && count == stored.entries.len()).then_some(edits)
    }
}

/// Pushes an item of the base, or while drawing what stands for it.
#[inline]
pub fn push_for_script(stack: Stack, item: Item) {
    push_base_item(stack, item);
    if matches!(item, Item::Table(_)) && stack.context().is_read_only() {
        // It fails only once the script has been stopped, which the script is then told at its next step.
        _ = replace_for_drawing(stack);
    }
}
