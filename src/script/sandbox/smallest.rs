//! Lets `next(t)` find the smallest key of a large table without reading all of them each time.
//!
//! The table's probe keeps the keys that it had in a sorted list, and its `__newindex` adds new ones to a binary heap.
//! A key that has been cleared stays until it is the smallest. All of this is only a cache, and changes no result.
//!
//! Every function here expects the table at index 1.

use super::LUA_GLOBALS;
use crate::script::context::{Context, Stack};
use crate::script::lua::{Index, Number};
use crate::script::value::SortKey;

/// Fewer keys than this are quicker to read than to keep.
const FEWEST_KEYS: usize = 24;

// The probe's fields.
const SORTED: &str = "sorted";
/// How many at the front of that list have been dropped.
const DROPPED: &str = "dropped";
const HEAP: &str = "heap";
/// The size past which all is forgotten, since the heap may be mostly keys that have been cleared.
const MOST: &str = "most";
/// Whether the list was made after the load, whose end changes the order of tables as keys.
const IS_FROM_PLAY: &str = "is from play";

/// A Lua list in which no key is smaller than the one at half its position.
struct KeyHeap<'a> {
    stack: Stack<'a>,
    probe: Index,
    list: Index,
    size: i64,
    most: i64,
}

impl<'a> KeyHeap<'a> {
    /// Leaves values on the stack, whether the table has a heap or not.
    fn of_the_table(context: &Context, stack: Stack<'a>) -> Option<Self> {
        let probe = stack.push_probe(1)?;
        let most = stack.as_integer(stack.push_field(probe, MOST))?;
        if stack.is_truthy(stack.push_field(probe, IS_FROM_PLAY)) != context.loaded.get().is_some() {
            forget(stack);
            return None;
        }
        let list = stack.push_field(probe, HEAP);
        Some(Self { stack, probe, list, size: stack.raw_length(list) as i64, most })
    }

    fn key_at(&self, position: i64) -> SortKey<'a> {
        key_in(self.stack, self.list, position).expect("only keys with an order are added")
    }

    fn put(&self, position: i64, key: &SortKey) {
        key.push(self.stack);
        self.stack.set_at(self.list, position);
    }

    fn add(&mut self, key: &SortKey) {
        self.size += 1;
        let mut position = self.size;
        while position > 1 {
            let parent = self.key_at(position / 2);
            if parent.order(key).is_le() {
                break;
            }
            self.put(position, &parent);
            position /= 2;
        }
        self.put(position, key);
    }

    fn drop_smallest(&mut self) {
        let last = self.key_at(self.size);
        let mut position = 1;
        loop {
            let children = (2 * position..self.size).take(2).map(|at| (at, self.key_at(at)));
            let smaller = children.min_by(|(_, a), (_, b)| a.order(b));
            let Some((at, child)) = smaller.filter(|(_, child)| child.order(&last).is_lt()) else { break };
            self.put(position, &child);
            position = at;
        }
        self.put(position, &last);
        self.stack.push_nil();
        self.stack.set_at(self.list, self.size);
        self.size -= 1;
    }
}

/// `None` past the end of the list.
fn key_in(stack: Stack<'_>, list: Index, position: i64) -> Option<SortKey<'_>> {
    stack.get_at(list, position);
    let key = SortKey::at(stack, stack.top());
    stack.pop(1);
    key
}

fn forget(stack: Stack) {
    stack.clear_in_probe(1, &["__newindex", SORTED, DROPPED, HEAP, MOST, IS_FROM_PLAY]);
}

/// Keeps all the table's keys for the next time, if that is possible and worth it.
pub fn remember(context: &Context, stack: Stack, keys: Vec<SortKey>) {
    if keys.len() < FEWEST_KEYS {
        return;
    }
    let Some(probe) = stack.push_or_add_probe(1) else { return };
    stack.push_integer(keys.len() as i64);
    stack.set_field(probe, MOST);
    stack.push_bool(context.loaded.get().is_some());
    stack.set_field(probe, IS_FROM_PLAY);
    stack.push_sorted(keys);
    stack.set_field(probe, SORTED);
    stack.push_integer(0);
    stack.set_field(probe, DROPPED);
    stack.push_table(0, 0);
    stack.set_field(probe, HEAP);
    // The guard of `rawset` calls `note_write`.
    stack.push_registered(LUA_GLOBALS);
    stack.push_field(stack.top(), "rawset");
    stack.set_field(probe, "__newindex");
    stack.set_top(probe - 1);
}

/// Pushes the table's smallest key, or nil if it is empty. Says whether that was known.
pub fn push_known(context: &Context, stack: Stack) -> bool {
    let Some(mut heap) = KeyHeap::of_the_table(context, stack) else { return false };
    let sorted = stack.push_field(heap.probe, SORTED);
    let mut dropped = stack.as_integer(stack.push_field(heap.probe, DROPPED)).expect("it is set with the heap");
    let known = stack.raw_length(sorted) as i64 - dropped + heap.size;
    // Taking out many cleared keys one by one would cost more than reading the table afresh.
    for _ in 0..=known / 16 {
        let old = key_in(stack, sorted, dropped + 1);
        let new = key_in(stack, heap.list, 1).filter(|new| old.as_ref().is_none_or(|old| new.order(old).is_lt()));
        let Some(smallest) = new.as_ref().or(old.as_ref()) else {
            stack.push_nil();
            return true;
        };
        let key = smallest.push_entry(stack, 1);
        if !stack.is_nil(key + 1) {
            stack.pop(1);
            return true;
        }
        stack.pop(2);
        if new.is_some() {
            heap.drop_smallest();
        } else {
            dropped += 1;
            stack.push_integer(dropped);
            stack.set_field(heap.probe, DROPPED);
        }
    }
    forget(stack);
    false
}

/// Call before the key at index 2 gets the value at index 3.
pub fn note_write(context: &Context, stack: Stack) {
    let key = match stack.only_number(2) {
        // Lua refuses this key.
        Some(Number::Float(number)) if number.is_nan() => None,
        // And stores 2.0 as 2.
        Some(Number::Float(number)) => Some(stack.as_integer(2).map_or(SortKey::Float(number), SortKey::Int)),
        _ => SortKey::at(stack, 2),
    };
    if !stack.is_nil(3)
        && let Some(mut heap) = KeyHeap::of_the_table(context, stack)
    {
        match key {
            Some(key) if heap.size < heap.most => heap.add(&key),
            _ => forget(stack),
        }
    }
    stack.set_top(3);
}
