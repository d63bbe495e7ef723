//! The `contact` table that collision callbacks and `raycast` get.

use super::method::{TableField, field};
use crate::collision::Contact;
use crate::script::context::{Context, Native, Registry, Returns, Stack};
use crate::values::Scalar;

pub const FIELDS: [TableField; 9] = [
    field("x", "number"),
    field("y", "number"),
    field("nx", "number The normal, toward the receiver."),
    field("ny", "number"),
    field("depth", "number 0 on a swept entry."),
    field("time", "number From 0 to 1 within the tick."),
    field("began", "boolean Whether the two were apart in the last tick."),
    field("tag", "string? Of the receiver's shape."),
    field("other_tag", "string?"),
];

/// Marks a contact between two shapes without area, for `stop_at`.
pub const THIN: &str = "__thin";

/// A contact as its receiver sees it.
#[derive(Clone, Copy)]
pub struct ContactView<'a> {
    pub contact: Contact,
    /// The receiver's, then the other's.
    pub tags: [Option<&'a str>; 2],
    pub began: bool,
    pub is_thin: bool,
}

impl ContactView<'_> {
    /// The same contact as the other entity sees it.
    pub fn flipped(self) -> Self {
        let [own, other] = self.tags;
        Self { contact: self.contact.flipped(), tags: [other, own], ..self }
    }

    pub(in crate::script) fn push(&self, stack: Stack) {
        let Contact { point, normal, depth, time, .. } = self.contact;
        let [tag, other_tag] = self.tags.map(|tag| tag.map_or(Scalar::Nil, Scalar::Text));
        let [x, y, nx, ny, depth, time] = [point.x, point.y, normal.x, normal.y, depth, time].map(Scalar::Float);
        let values: [Scalar; FIELDS.len()] = [x, y, nx, ny, depth, time, Scalar::Bool(self.began), tag, other_tag];
        let table = stack.push_table(0, 8);
        let names = stack.push_registry(Registry::ContactFields);
        for (value, position) in values.into_iter().zip(1..).filter(|(value, _)| !matches!(value, Scalar::Nil)) {
            stack.get_at(names, position);
            stack.push_scalar(value);
            stack.set(table);
        }
        stack.pop(1);
        if self.is_thin {
            stack.put(table, THIN, Scalar::Bool(true));
        }
        stack.push_registry(Registry::ContactMetatable);
        stack.set_metatable(table);
    }
}

pub fn install(stack: Stack) {
    let names = stack.push_registry(Registry::ContactFields);
    for (field, position) in FIELDS.iter().zip(1..) {
        stack.push_str(field.name);
        stack.set_at(names, position);
    }
    stack.pop(1);
    let metatable = stack.push_registry(Registry::ContactMetatable);
    stack.add_natives(metatable, &[("__index", Native::new(missing))]);
    stack.put(metatable, "__metatable", Scalar::Text("locked"));
    stack.pop(1);
}

/// A shape without a tag gives nil. Any other missing name is a slip.
fn missing(_: &Context, stack: Stack) -> Returns {
    stack.one_of(2, "contact field", &FIELDS)?;
    stack.give(Scalar::Nil)
}
