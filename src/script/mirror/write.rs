//! From a heap to Lua. No script may be running.

use super::items::{item_of, raw_of, take_changes, track};
use crate::heap::{Body, Heap, Id, Item, LOADED, ROOTS, Record, Table, order_of_key};
use crate::script::context::Stack;
use crate::script::lua::{Kind, Pointer, Raw};

/// Takes back all that has changed since the last capture or restore.
pub fn undo(stack: Stack) {
    if !stack.has_changes() {
        return;
    }
    let heap = stack.context().heap.borrow();
    let mut whole = Vec::new();
    for (id, keys) in take_changes(stack) {
        let record = heap.record(id);
        match (keys, &record.body) {
            (Some(keys), Body::Table(table)) => undo_keys(stack, id, table, keys),
            _ => whole.push(Write { id, over: None, record }),
        }
    }
    for write in whole.iter().filter(|write| matches!(write.record.body, Body::Thread(_))) {
        stack.bound(write.id).empty_thread();
    }
    write_all(stack, whole);
}

fn undo_keys(stack: Stack, id: Id, table: &Table, keys: Vec<Raw>) {
    let object = stack.bound(id);
    for key in keys {
        let value = table.entries.get(order_of_key(item_of(key))).map_or(Item::Nil, |&(_, value)| value);
        stack.put_entry(object, key, raw_of(stack, value));
    }
    write_head(stack, object, table);
    object.track(table.entries.len());
}

/// The heap must be of this version of the scripts.
pub fn restore(stack: Stack, target: &Heap) {
    undo(stack);
    let current = stack.context().heap.replace(target.clone());
    if current.is(target) {
        return;
    }
    let mut writes = Vec::new();
    let mut gone = Vec::new();
    let mut new = Vec::new();
    // What must be taken apart goes first, while ids still mean what they did.
    current.compare(target, &mut |id, old, record| {
        if let Some(Body::Thread(_)) = old.map(|old| &old.body) {
            stack.bound(id).empty_thread();
        }
        match old.zip(record).filter(|(old, record)| is_the_same_object(id, old, record)) {
            Some((old, record)) => {
                remove_keys(stack, id, old, record);
                writes.push(Write { id, over: old.body.table(), record });
            }
            None => {
                gone.extend(old.map(|_| id));
                new.extend(record.map(|record| Write { id, over: None, record }));
            }
        }
    });
    for id in gone {
        stack.unbind(id);
    }
    for write in &new {
        stack.bind(write.id, create(stack, write.record));
    }
    writes.extend(new);
    write_all(stack, writes);
    stack.skip_births_to(target.births());
}

/// What only one of two heaps has may well have the id of something else in the other.
fn is_the_same_object(id: Id, old: &Record, new: &Record) -> bool {
    let can_become = match (&old.body, &new.body) {
        (Body::Table(_), Body::Table(_))
        | (Body::Variable(_), Body::Variable(_))
        | (Body::Thread(_), Body::Thread(_)) => true,
        (Body::Native { address, values }, Body::Native { address: other, values: others }) => {
            address == other && values.len() == others.len()
        }
        _ => false,
    };
    matches!(id.part(), LOADED | ROOTS) || (can_become && old.birth == new.birth)
}

/// An object that is a key in both tables may be another by then, so it goes too.
fn remove_keys(stack: Stack, id: Id, old: &Record, new: &Record) {
    let Some((old, new)) = old.body.table().zip(new.body.table()) else { return };
    let object = stack.bound(id);
    old.entries.compare(&new.entries, &mut |old, new| {
        if let Some(&(key, _)) =
            old.filter(|(key, _)| new.is_none() || key.object().is_some_and(|id| id.part() != LOADED))
        {
            stack.put_entry(object, raw_of(stack, key), Raw::Nil);
        }
    });
}

fn create(stack: Stack, record: &Record) -> Pointer {
    let object = match &record.body {
        Body::Text(bytes) => return stack.new_text(bytes),
        Body::MainThread => return stack.main_thread(),
        Body::Code { chunk, index } => stack.with_all_inside(stack.undump(&chunk.dump))[*index as usize],
        Body::Table(_) => stack.new_object(Kind::Table, 0, 0),
        Body::Variable(_) => stack.new_object(Kind::Variable, 1, 0),
        Body::Function { variables, .. } => stack.new_object(Kind::Function, 1 + variables.len(), 0),
        Body::Native { address, values } => stack.new_object(Kind::Native, values.len(), *address),
        Body::Thread(_) => stack.new_object(Kind::Thread, 0, 0),
    };
    object.set_birth(record.birth);
    object
}

struct Write<'a> {
    id: Id,
    /// The table as it is in Lua, if only what differs from that need be written.
    over: Option<&'a Table>,
    record: &'a Record,
}

fn write_all(stack: Stack, mut writes: Vec<Write>) {
    // A thread needs the code of its functions, and the values of its captured locals.
    writes.sort_by_key(|write| matches!(write.record.body, Body::Thread(_)));
    for Write { id, over, record } in writes {
        let object = stack.bound(id);
        match &record.body {
            Body::Table(table) => write_table(stack, object, over, table),
            Body::Thread(thread) => {
                let values = thread.stack.iter().map(|&item| raw_of(stack, item));
                object.fill_thread(thread, values, thread.captured.iter().map(|&(_, id)| stack.bound(id)));
            }
            other => {
                let mut index = 0;
                other.each_part(&mut |item| {
                    stack.set_part(object, index, raw_of(stack, item));
                    index += 1;
                });
            }
        }
        track(object, &record.body);
    }
}

fn write_table(stack: Stack, object: Pointer, over: Option<&Table>, table: &Table) {
    let mut put = |&(key, value): &(Item, Item)| stack.put_entry(object, raw_of(stack, key), raw_of(stack, value));
    match over {
        Some(old) => old.entries.compare(&table.entries, &mut |_, entry| entry.into_iter().for_each(&mut put)),
        None => {
            let count = table.entries.len();
            let mut listed = 0;
            table
                .entries
                .each(&mut |(key, _)| listed += usize::from(matches!(*key, Item::Int(at @ 1..) if at <= count as i64)));
            let fits_the_list = listed > 0 && table.get(Item::Int(listed as i64)) != Item::Nil;
            let listed = if fits_the_list { listed } else { 0 };
            stack.clear_table(object, listed, count - listed);
            table.entries.each(&mut put);
        }
    }
    write_head(stack, object, table);
}

fn write_head(stack: Stack, object: Pointer, table: &Table) {
    stack.set_head(object, table.metatable.object().map(|id| stack.bound(id)), table.length);
}
