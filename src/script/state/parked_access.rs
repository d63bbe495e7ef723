//! The metatable that answers for a [parked](super::parked) table. In all of it, argument 1 is the table, 2 the key
//! and 3 the value to write.

use super::parked::{push_for_script, unseen};
use crate::fault::Fault;
use crate::script::context::{Context, Native, Parking, Registry, Returns, Stack};
use crate::script::lua::Number;
use crate::world::{Item, Value};

/// Opening a table and parking it again costs about as much as so many uses for each entry.
const USES_PER_ENTRY: usize = 4;
const USES_OF_ANY_TABLE: usize = 16;

pub fn install(stack: Stack) {
    let metatable = stack.push_registry(Registry::ParkedMetatable);
    let natives = [("__index", Native::new(read)), ("__newindex", Native::new(write)), ("__len", Native::new(length))];
    stack.add_natives(metatable, &natives);
    stack.pop(1);
}

/// Where a key is among a table's entries.
enum Lookup {
    At(usize),
    Absent,
    /// The key is of a rare type.
    Unknown,
}

impl Parking {
    /// Counts a use of the table, and gives its number unless it has been used so much that it should be opened.
    #[inline]
    fn count_use(&self, stack: Stack) -> Option<usize> {
        let number = self.number_of(stack, 1)?;
        let uses = &self.tables[number].uses;
        uses.set(uses.get() + 1);
        (uses.get() <= USES_OF_ANY_TABLE + USES_PER_ENTRY * self.base.tables[number].entries.len()).then_some(number)
    }

    /// Numbers come first among the keys, and then strings.
    #[inline]
    fn look_up(&self, stack: Stack, number: usize) -> Lookup {
        let entries = &self.base.tables[number].entries;
        let found = if let Some(Number::Int(wanted)) = stack.only_number(2) {
            let in_a_list = (wanted as usize).wrapping_sub(1);
            if matches!(entries.get(in_a_list), Some(&(Item::Plain(Value::Int(key)), _)) if key == wanted) {
                return Lookup::At(in_a_list);
            }
            entries.binary_search_by(|&(key, _)| match key {
                Item::Plain(Value::Int(key)) => key.cmp(&wanted),
                Item::Plain(Value::Float(key)) if key < wanted as f64 => std::cmp::Ordering::Less,
                _ => std::cmp::Ordering::Greater,
            })
        } else if let Some(wanted) = stack.text(2) {
            entries.binary_search_by(|&(key, _)| match key {
                Item::Plain(Value::Int(_) | Value::Float(_)) => std::cmp::Ordering::Less,
                Item::Text(text) => self.base.texts[text][..].cmp(&wanted),
                _ => std::cmp::Ordering::Greater,
            })
        } else {
            return Lookup::Unknown;
        };
        found.map_or(Lookup::Absent, Lookup::At)
    }

    /// Pushes the value, unless the table must be opened for that.
    fn read(&self, stack: Stack) -> Option<()> {
        let number = self.count_use(stack)?;
        match self.look_up(stack, number) {
            Lookup::At(entry) => push_for_script(stack, self.item_at(number, entry)),
            Lookup::Absent if self.base.tables[number].metatable.is_none() => stack.push_nil(),
            Lookup::Absent | Lookup::Unknown => return None,
        }
        Some(())
    }

    /// Notes an edit, unless the table must be opened for the write.
    fn write(&self, stack: Stack) -> Option<()> {
        let number = self.count_use(stack).filter(|_| !stack.context().is_read_only())?;
        let new = stack.value(3).filter(|new| !matches!(new, Value::Nil | Value::Boxed(_)))?;
        let Lookup::At(entry) = self.look_up(stack, number) else { return None };
        let Item::Plain(old) = self.base.tables[number].entries[entry].1 else { return None };
        let mut edits = self.edits.borrow_mut();
        if old.is_same(new) {
            edits.remove(&(number, entry));
        } else {
            edits.insert((number, entry), new);
        }
        Some(())
    }
}

/// What the parking makes of a use. Where that is nothing, the next raw access opens the table.
#[inline]
fn ask<T>(context: &Context, stack: Stack, question: impl FnOnce(&Parking) -> Option<T>) -> Option<T> {
    unseen(stack, || question(context.parking.borrow().as_ref()?))
}

fn read(context: &Context, stack: Stack) -> Returns {
    if ask(context, stack, |parking| parking.read(stack)).is_some() {
        return Ok(1);
    }
    stack.announce_raw_access(1);
    stack.call_prelude("look_up", || {
        stack.push_copy(1);
        stack.push_copy(2);
    })?;
    Ok(1)
}

fn write(context: &Context, stack: Stack) -> Returns {
    if ask(context, stack, |parking| parking.write(stack)).is_some() {
        return Ok(0);
    }
    match stack.only_number(2) {
        Some(Number::Float(key)) if key.is_nan() => return Err(Fault::new("table index is NaN")),
        _ if stack.is_nil(2) => return Err(Fault::new("table index is nil")),
        _ => stack.set(1),
    }
    Ok(0)
}

fn length(context: &Context, stack: Stack) -> Returns {
    if let Some(length) = ask(context, stack, |parking| parking.tables[parking.count_use(stack)?].length) {
        stack.push_integer(length);
        return Ok(1);
    }
    stack.announce_raw_access(1);
    stack.call_prelude("length", || stack.push_copy(1))?;
    Ok(1)
}
