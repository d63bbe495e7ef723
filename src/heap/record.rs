//! One Lua object as plain data.

use super::item::{Id, Item, offset_in_program};
use super::trie::{Entry, Order, Summary, Trie, spread};
use crate::digest::Digest;
use std::sync::Arc;

/// About what the allocations around a record take.
const RECORD_BYTES: usize = 128;

#[derive(Clone)]
pub struct Record {
    /// Greater for an object that was made later. That is their order as keys.
    pub birth: u64,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Text(Box<[u8]>),
    Table(Table),
    /// A local that a function has captured. Functions share it by its id.
    Variable(Item),
    Function {
        code: Id,
        variables: Box<[Id]>,
    },
    /// A function in C or Rust, with its upvalues.
    Native {
        address: usize,
        values: Box<[Item]>,
    },
    /// `index` counts the chunk's functions in the order in which they begin, from 0 for the chunk itself.
    Code {
        chunk: Arc<Chunk>,
        index: u32,
    },
    Thread(Box<Thread>),
    MainThread,
}

#[derive(Clone, Default)]
pub struct Table {
    pub entries: Trie<(Item, Item)>,
    pub metatable: Item,
    /// Where `#` begins its search.
    pub length: u32,
}

/// Compiled code, as Lua dumps it.
pub struct Chunk {
    pub dump: Box<[u8]>,
    hash: u64,
}

impl Chunk {
    pub fn new(dump: Vec<u8>) -> Self {
        Self { hash: Digest::of(0, &dump), dump: dump.into() }
    }
}

/// A coroutine that is not running. Places on its stack count from 0 at the bottom.
#[derive(Clone, Default)]
pub struct Thread {
    pub status: i32,
    /// The place of the handler of errors, or 0.
    pub handler: i32,
    /// A captured local is nil here.
    pub stack: Vec<Item>,
    /// The outermost first.
    pub frames: Vec<Frame>,
    /// The captured locals and those that are to be closed, each from the bottom up.
    pub captured: Vec<(i32, Id)>,
    pub closing: Vec<i32>,
}

/// A call that has not returned. It is the same as `Frame` in lua/threads.c.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Frame {
    pub continuation: usize,
    pub context: isize,
    /// The places of the function, which its registers follow, and of their end.
    pub function: i32,
    pub top: i32,
    /// The instruction that is running, or -1 in a C function.
    pub pc: i32,
    pub extra_arguments: i32,
    /// In a `pcall`, the places of the handler outside it and of what it has called. Otherwise 0.
    pub outer_handler: i32,
    pub protected_call: i32,
    pub returning: i32,
    /// How many results its caller takes, or -1 for all.
    pub wanted: i16,
    pub status: u16,
}

/// Sums up a row of items.
#[derive(Default)]
struct Tally {
    summary: Summary,
    digest: Digest,
}

impl Tally {
    fn add(&mut self, item: Item) {
        let (kind, content) = item.words();
        self.digest.word(kind.into());
        if item.is_exit() {
            self.summary.has_exits = true;
            return;
        }
        self.digest.word(content);
        self.summary.parts |= item.object().map_or(0, |id| 1 << id.part());
    }

    fn finish(self, bytes: usize) -> Summary {
        Summary { sum: self.digest.finish(), bytes, count: 1, ..self.summary }
    }
}

pub fn order_of_key(key: Item) -> Order {
    let (kind, content) = key.words();
    (spread(content, if let Item::Int(_) = key { 4 } else { 0 }), kind, content)
}

impl Entry for (Item, Item) {
    const LEAF: usize = 32;

    fn order(&self) -> Order {
        order_of_key(self.0)
    }

    fn summary(&self) -> Summary {
        let mut tally = Tally::default();
        tally.add(self.0);
        tally.add(self.1);
        tally.finish(size_of::<Self>())
    }
}

impl Table {
    /// No two of the entries may have one key.
    pub fn of(mut entries: Vec<(Item, Item)>) -> Self {
        entries.retain(|&(_, value)| value != Item::Nil);
        Self { entries: Trie::new(entries), ..Self::default() }
    }

    pub fn get(&self, key: Item) -> Item {
        self.entries.get(order_of_key(key)).map_or(Item::Nil, |&(_, value)| value)
    }

    /// Nil takes a key out.
    pub fn with(&self, changes: impl IntoIterator<Item = (Item, Item)>) -> Self {
        let change = |(key, value)| (order_of_key(key), (value != Item::Nil).then_some((key, value)));
        Self { entries: self.entries.changed(changes.into_iter().map(change).collect()), ..*self }
    }

    /// The keys whose values differ in `newer`, with the values that they have there.
    pub fn changes_in(&self, newer: &Self) -> Vec<(Item, Item)> {
        let mut changes = Vec::new();
        self.entries.compare(&newer.entries, &mut |old, new| match (old, new) {
            (Some(&(key, _)), None) => changes.push((key, Item::Nil)),
            _ if old != new => changes.extend(new),
            _ => {}
        });
        changes
    }
}

impl Body {
    pub fn table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Visits what it holds, but for the entries of a table.
    pub fn each_part(&self, visit: &mut dyn FnMut(Item)) {
        match self {
            Self::Text(_) | Self::Code { .. } | Self::MainThread => {}
            Self::Table(table) => visit(table.metatable),
            Self::Variable(value) => visit(*value),
            Self::Function { code, variables } => {
                visit(Item::Object(*code));
                for &variable in variables {
                    visit(Item::Object(variable));
                }
            }
            Self::Native { values, .. } => values.iter().copied().for_each(visit),
            Self::Thread(thread) => {
                for &item in &thread.stack {
                    visit(item);
                }
                for &(_, variable) in &thread.captured {
                    visit(Item::Object(variable));
                }
            }
        }
    }

    /// Visits its parts, and the keys and values in those leaves of a table that are wanted.
    pub(super) fn each_item(&self, is_wanted: fn(Summary) -> bool, visit: &mut dyn FnMut(Item)) {
        self.each_part(visit);
        if let Self::Table(table) = self {
            table.entries.each_where(is_wanted, &mut |&(key, value)| {
                visit(key);
                visit(value);
            });
        }
    }

    pub(super) fn summary(&self) -> Summary {
        let mut tally = Tally::default();
        let mut bytes = RECORD_BYTES;
        self.each_part(&mut |item| {
            tally.add(item);
            bytes += size_of::<Item>();
        });
        match self {
            Self::Text(text) => bytes += text.len(),
            Self::Table(table) => {
                let entries = table.entries.summary();
                tally.summary.parts |= entries.parts;
                tally.summary.has_exits |= entries.has_exits;
                tally.digest.word(entries.sum);
                tally.digest.word(table.length.into());
                bytes += entries.bytes;
            }
            Self::Native { address, .. } => tally.digest.word(offset_in_program(*address)),
            Self::Code { chunk, index } => {
                tally.digest.word(chunk.hash ^ u64::from(*index));
                bytes += if *index == 0 { chunk.dump.len() } else { 0 };
            }
            Self::Thread(thread) => {
                thread.add_calls(&mut tally.digest);
                bytes += size_of_val(&thread.frames[..]);
            }
            Self::Variable(_) | Self::Function { .. } | Self::MainThread => {}
        }
        tally.finish(bytes)
    }
}

impl Thread {
    fn add_calls(&self, digest: &mut Digest) {
        let frames = self.frames.iter().flat_map(|frame| [frame.function, frame.pc, frame.status.into()]);
        let captured = self.captured.iter().map(|&(place, _)| place);
        for number in [self.status].into_iter().chain(frames).chain(captured).chain(self.closing.iter().copied()) {
            digest.word(number as u64);
        }
    }
}

/// A record where it lies in a heap.
#[derive(Clone)]
pub struct Placed {
    pub id: Id,
    pub(super) stored: Arc<(Record, Summary)>,
}

impl Placed {
    pub(super) fn new(id: Id, record: Record) -> Self {
        let summary = record.body.summary();
        Self { id, stored: Arc::new((record, summary)) }
    }

    pub fn record(&self) -> &Record {
        &self.stored.0
    }

    pub(super) fn order_of(id: Id) -> Order {
        (spread(id.0.into(), 3), 0, id.0.into())
    }
}

impl Entry for Placed {
    const LEAF: usize = 8;

    fn order(&self) -> Order {
        Self::order_of(self.id)
    }

    fn summary(&self) -> Summary {
        let own = self.stored.1;
        Summary { sum: Digest::of(own.sum, &self.id.0.to_le_bytes()), ..own }
    }
}
