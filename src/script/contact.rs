//! The `contact` table that collision callbacks and `raycast` get.

use super::Host;
use super::host::Shelf;
use super::vm::{Returns, Stack};
use crate::collision::Contact;
use crate::content::Scalar;

pub const FIELDS: [&str; 9] = ["x", "y", "nx", "ny", "depth", "time", "began", "tag", "other_tag"];

/// DrawList a contact between two shapes without area, for `stop_at`.
pub const THIN: &str = "__thin";

/// A contact as its receiver sees it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub contact: Contact,
    pub tags: [Option<&'a str>; 2],
    pub began: bool,
    pub thin: bool,
}

impl Seen<'_> {
    /// The same contact as the other entity sees it.
    pub fn flipped(self) -> Self {
        Self { contact: self.contact.flipped(), tags: [self.tags[1], self.tags[0]], ..self }
    }

    pub(super) fn push(&self, stack: Stack) {
        let (table, Contact { point, normal, depth, time, .. }) = (stack.push_table(0, 8), self.contact);
        let numbers = [point.x, point.y, normal.x, normal.y, depth, time].map(Scalar::Float);
        let tags = self.tags.map(|tag| tag.map_or(Scalar::Nil, Scalar::Text));
        let values = numbers.into_iter().chain([Scalar::Bool(self.began)]).chain(tags);
        FIELDS.iter().zip(values).for_each(|(name, value)| stack.put(table, name, value));
        if self.thin {
            stack.put(table, THIN, Scalar::Bool(true));
        }
        stack.push_shelf(Shelf::ContactMetatable);
        stack.set_metatable(table);
    }
}

/// A shape without a tag gives nil; any other missing name is a slip.
pub fn missing(_: &Host, stack: Stack) -> Returns {
    stack.scalar(2).one_of("contact field", &FIELDS)?;
    stack.give(Scalar::Nil)
}
