//! Between Lua's values and a heap's items.

use crate::heap::{Body, Id, Item};
use crate::script::context::Stack;
use crate::script::lua::{Kind, Pointer, Raw};
use crate::script::value::{narrow, widen};

/// An object or string that is not bound has [`Id::NONE`].
pub fn item_of(raw: Raw) -> Item {
    match raw {
        Raw::Nil => Item::Nil,
        Raw::Bool(flag) => Item::Bool(flag),
        Raw::Int(number) => Item::Int(number),
        Raw::Float(number) => Item::Float(number),
        Raw::Handle(handle) => Item::Handle(widen(handle)),
        Raw::BuiltIn(address) => Item::BuiltIn(address),
        Raw::Object(object) => match object.kind() {
            Kind::Text => Item::Text(object.id(), hash_of(object)),
            // A dead register may still hold what the engine or the library had there.
            kind if kind == Kind::Userdata || object.id() == Id::PRIVATE => Item::Nil,
            _ => Item::Object(object.id()),
        },
    }
}

/// A string has no birth, and keeps its hash in the place of that.
fn hash_of(text: Pointer) -> u64 {
    if text.birth() == 0 {
        text.set_birth(text.with_text(Item::text_hash));
    }
    text.birth()
}

pub fn raw_of(stack: Stack, item: Item) -> Raw {
    match item {
        Item::Nil => Raw::Nil,
        Item::Bool(flag) => Raw::Bool(flag),
        Item::Int(number) => Raw::Int(number),
        Item::Float(number) => Raw::Float(number),
        Item::Handle(bits) => Raw::Handle(narrow(bits)),
        Item::BuiltIn(address) => Raw::BuiltIn(address),
        Item::Text(id, _) | Item::Object(id) => Raw::Object(stack.bound(id)),
    }
}

/// Call when an object is as its record says.
pub fn track(object: Pointer, body: &Body) {
    match body {
        Body::Table(table) => object.track(table.entries.len()),
        Body::Variable(_) | Body::Native { .. } | Body::Thread(_) => object.track(0),
        Body::Text(_) | Body::Function { .. } | Body::Code { .. } | Body::MainThread => {}
    }
}

/// The objects that have changed, each with the keys that were written or with `None` if all of it may differ.
pub fn take_changes(stack: Stack) -> Vec<(Id, Option<Vec<Raw>>)> {
    let mut changes = stack.take_changes();
    changes.sort_by_key(|&(id, _)| id);
    changes
        .chunk_by(|a, b| a.0 == b.0)
        .map(|of_one| (of_one[0].0, of_one.iter().map(|&(_, key)| key).collect()))
        .collect()
}
