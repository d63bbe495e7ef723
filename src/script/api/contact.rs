//! The `contact` table that collision callbacks and `raycast` get.

use super::method::{TableField, field};
use crate::collision::Contact;
use crate::script::context::{Context, Native, Registry, Returns, Stack};
use crate::script::lua::{Pointer, Raw};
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

/// The tables that are made in advance, by their places in [`Registry::ContactTemplates`].
#[derive(Clone, Copy)]
enum Ready {
    /// Most contacts have no tags, and need only half the room.
    PlainTemplate = 1,
    TaggedTemplate,
    BeganTemplate,
    Lent,
    OnlyBegan,
}

impl Ready {
    #[inline]
    fn table(self, stack: Stack) -> Pointer {
        let Raw::Object(table) = stack.registry_table(Registry::ContactTemplates).get(Raw::Int(self as i64)) else {
            unreachable!("they are made with the state")
        };
        table
    }
}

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

    pub(in crate::script) fn push_began(stack: Stack, began: bool) {
        stack.push_copy_of(Ready::BeganTemplate.table(stack), Some(Ready::OnlyBegan.table(stack)), &[Raw::Bool(began)]);
    }

    /// Unless it `may_be_kept`, the same table serves again and again.
    pub(in crate::script) fn push(&self, stack: Stack, may_be_kept: bool) {
        let Contact { point, normal, depth, time, .. } = self.contact;
        let [x, y, nx, ny, depth, time] = [point.x, point.y, normal.x, normal.y, depth, time].map(Raw::Float);
        let began = Raw::Bool(self.began);

        if self.tags == [None; 2] && !self.is_thin {
            let earlier = (!may_be_kept).then(|| Ready::Lent.table(stack));
            return stack.push_copy_of(Ready::PlainTemplate.table(stack), earlier, &[x, y, nx, ny, depth, time, began]);
        }
        let base = stack.top();
        // The stack keeps them alive meanwhile.
        let [tag, other_tag] = self.tags.map(|tag| {
            stack.push_scalar(tag.map_or(Scalar::Nil, Scalar::Text));
            stack.raw(-1)
        });
        let thin = if self.is_thin { Raw::Bool(true) } else { Raw::Nil };
        stack.push_copy_of(
            Ready::TaggedTemplate.table(stack),
            None,
            &[x, y, nx, ny, depth, time, began, tag, other_tag, thin],
        );
        stack.keep_top_at(base + 1);
    }
}

pub fn install(stack: Stack) {
    let metatable = stack.push_registry(Registry::ContactMetatable);
    stack.add_natives(metatable, &[("__index", Native::new(missing))]);
    stack.put(metatable, "__metatable", Scalar::Text("locked"));
    let templates = stack.push_registry(Registry::ContactTemplates);
    let names: Vec<&str> = FIELDS.iter().map(|field| field.name).chain([THIN]).collect();
    let plain = &names[..FIELDS.len() - 2];
    for (ready, names) in
        [(Ready::PlainTemplate, plain), (Ready::TaggedTemplate, &names), (Ready::BeganTemplate, &["began"])]
    {
        let template = stack.push_table(0, names.len());
        stack.make_private(template);
        for (name, index) in names.iter().zip(0..) {
            stack.put(template, name, Scalar::Int(index));
        }
        stack.push_copy(metatable);
        stack.set_metatable(template);
        stack.set_at(templates, ready as i64);
    }
    for (ready, template) in [(Ready::Lent, Ready::PlainTemplate), (Ready::OnlyBegan, Ready::BeganTemplate)] {
        stack.push_copy_of(template.table(stack), None, &[]);
        stack.make_private(-1);
        stack.set_at(templates, ready as i64);
    }
    stack.pop(2);
}

/// A shape without a tag gives nil. Any other missing name is a slip.
fn missing(_: &Context, stack: Stack) -> Returns {
    stack.one_of(2, "contact field", &FIELDS)?;
    stack.give(Scalar::Nil)
}
