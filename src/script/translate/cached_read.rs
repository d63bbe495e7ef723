//! What a callback reads besides its own entity. Each read goes to the code that would serve the interpreter, so
//! the two cannot differ.

use super::atom::{Atom, Numbering};
use crate::script::api;
use crate::script::context::{Context, Stack};
use crate::script::lua::Index;
use crate::script::value::Object;
use crate::world::Handle;
use rustc_hash::FxHashMap;

/// How many times `__index` may lead on to another table.
const MOST_CLASSES: usize = 4;

/// A method of `world` that changes nothing, and takes no more than two arguments.
pub struct ReadingMethod {
    pub name: &'static str,
    pub arguments: usize,
    pub results: u8,
}

pub const READING_METHODS: [ReadingMethod; 8] = [
    ReadingMethod { name: "first", arguments: 1, results: 1 },
    ReadingMethod { name: "count", arguments: 1, results: 1 },
    ReadingMethod { name: "held", arguments: 2, results: 1 },
    ReadingMethod { name: "pressed", arguments: 2, results: 1 },
    ReadingMethod { name: "released", arguments: 2, results: 1 },
    ReadingMethod { name: "axis", arguments: 2, results: 2 },
    ReadingMethod { name: "pointer", arguments: 1, results: 2 },
    ReadingMethod { name: "bounds", arguments: 0, results: 4 },
];

/// What is asked about two operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReadKind {
    /// The variable with this number that a function has captured.
    Captured(u8),
    /// `a[b]`
    Entry,
    /// `#a`
    Length,
    /// The entity of the type or layer `a` that comes after `b`, or with nil the first.
    Next,
    /// A number that changes whenever a tile does.
    Tiles,
    /// One of the results of one of the [`READING_METHODS`].
    Method { index: u8, result: u8 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CachedRead {
    pub topic: ReadKind,
    pub operands: [Atom; 2],
}

impl CachedRead {
    /// `None` if Lua would run a script or raise an error, or if there is no atom for the answer.
    pub fn answer(self, stack: Stack, numbering: &mut Numbering) -> Option<Atom> {
        let context = stack.context();
        let noted_before = notes(context).map(|note| note.get());
        stack.set_top(0);
        let mut answer = self.push_answer(stack, numbering).and_then(|index| numbering.atom_at(stack, index));
        stack.set_top(0);
        // The read may be from a branch that no row takes. If one does, Lua makes the note, and then it is known.
        for (note, before) in notes(context).into_iter().zip(noted_before) {
            if note.replace(before) != before {
                answer = None;
            }
        }
        answer
    }

    fn push_answer(self, stack: Stack, numbering: &Numbering) -> Option<Index> {
        let [subject, detail] = self.operands;
        if self.operands.contains(&Atom::UNSEEN) {
            return None;
        }
        if let ReadKind::Method { .. } = self.topic {
            Object::World.push(stack);
        }
        let first = numbering.push(stack, subject);
        let second = numbering.push(stack, detail);
        match (self.topic, subject) {
            (ReadKind::Captured(number), _) => stack.push_only_captured(first, number.into()),
            (ReadKind::Entry, Atom::Object(_)) => {
                api::read_member(stack).ok().map(|_| stack.top()).filter(|&answer| !is_a_shared_name(stack, answer))
            }
            (ReadKind::Entry, Atom::Table(_)) => push_entry(stack, first, second),
            (ReadKind::Length, Atom::Text(_) | Atom::Table(_)) => push_length(stack, first),
            (ReadKind::Next, _) => push_next(stack, first, detail),
            (ReadKind::Tiles, _) => {
                stack.push_integer((stack.context().world.borrow().globals.tile_edits.hash() >> 12) as i64);
                Some(stack.top())
            }
            (ReadKind::Method { index, result }, _) => {
                let results = api::call_world_method(stack, READING_METHODS[usize::from(index)].name).ok()?;
                Some(stack.top() - results + 1 + Index::from(result))
            }
            _ => None,
        }
    }

    /// The entity whose fields the answer depends on.
    fn entity(self) -> Option<Handle> {
        match self.operands[0].as_object()? {
            Object::Entity(handle) | Object::Group(handle, _) => Some(handle),
            _ => None,
        }
    }
}

/// How that reads depends on whose line is reading, which only Lua knows.
fn is_a_shared_name(stack: Stack, index: Index) -> bool {
    let scopes = &stack.context().content().schema.scopes;
    stack.text(index).is_some_and(|text| str::from_utf8(&text).is_ok_and(|name| scopes.is_shared(name)))
}

/// What the context notes about a script's reading.
fn notes(context: &Context) -> [&std::cell::Cell<bool>; 4] {
    [&context.observed.clock, &context.observed.tick, &context.observed.camera, &context.has_touched_saved]
}

fn push_entry(stack: Stack, mut table: Index, key: Index) -> Option<Index> {
    for _ in 0..=MOST_CLASSES {
        if !stack.is_table(table) {
            return None;
        }
        stack.push_copy(key);
        stack.get(table);
        let entry = stack.top();
        if !stack.is_nil(entry) || !stack.push_metatable(table) {
            return Some(entry);
        }
        table = stack.push_field(entry + 1, "__index");
        if stack.is_nil(table) {
            return Some(entry);
        }
    }
    None
}

fn push_next(stack: Stack, name: Index, last: Atom) -> Option<Index> {
    let context = stack.context();
    let selector = context.selector(stack, name).ok()?;
    let last = match last.as_object() {
        Some(Object::Entity(last)) => last,
        _ => Handle::WORLD,
    };
    let next = context.world.borrow_mut().next_in(context.content(), selector, last);
    next.map_or_else(|| stack.push_nil(), |next| Object::Entity(next.handle).push(stack));
    Some(stack.top())
}

fn push_length(stack: Stack, value: Index) -> Option<Index> {
    let length = match stack.is_table(value) {
        true if stack.push_metatable(value) => return None,
        true => stack.pointer(value)?.settled_length()?,
        false => stack.raw_length(value) as i64,
    };
    stack.push_integer(length);
    Some(stack.top())
}

/// Whether an entry is a built-in global or part of a standard library, which cannot change once the pack has loaded.
pub fn is_fixed(stack: Stack, numbering: &Numbering, table: Atom, key: Atom) -> bool {
    let table = numbering.push(stack, table);
    let key = numbering.push(stack, key);
    let is_fixed = stack.pointer(table).is_some_and(|table| table.is_fixed(stack.raw(key)));
    stack.set_top(table - 1);
    is_fixed
}

/// The cached reads that some results rest on.
#[derive(Default)]
pub struct ReadCache {
    known: FxHashMap<CachedRead, Option<Atom>>,
    /// The entities that have been asked about, for the caller to take.
    pub entities: Vec<Handle>,
    /// How many times Lua has been asked, for the caller to take.
    pub work: usize,
}

impl ReadCache {
    pub fn ask(&mut self, stack: Stack, numbering: &mut Numbering, cached_read: CachedRead) -> Option<Atom> {
        *self.known.entry(cached_read).or_insert_with(|| {
            self.work += 1;
            self.entities.extend(cached_read.entity());
            cached_read.answer(stack, numbering)
        })
    }

    pub fn count(&self) -> usize {
        self.known.len()
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// Asks everything again.
    pub fn still_hold(&mut self, stack: Stack, numbering: &mut Numbering) -> bool {
        self.work += self.known.len();
        self.known.iter().all(|(cached_read, &answer)| cached_read.answer(stack, numbering) == answer)
    }
}
