//! One order for the keys of any table. Lua's own differs between processes, and between a table and its copy.

use super::handles::Target;
use super::host::Shelf;
use super::vm::{Stack, Type};
use crate::content::Scalar;
use crate::fault::Fault;
use std::cmp::Ordering;
use std::ffi::c_int;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum SortKey<'a> {
    /// An integer also has its exact value.
    Number(f64, Option<i64>),
    Text(&'a [u8]),
    Bool(bool),
    Handle(u64),
    Constant(u64),
}

/// The path of a table that was made while the scripts loaded.
pub fn constant_path(stack: Stack, table: c_int) -> Option<u64> {
    let paths = stack.push_shelf(Shelf::Paths);
    stack.push_copy(table);
    stack.get(paths);
    let path = stack.as_integer(-1);
    stack.pop(2);
    path.map(|path| path as u64)
}

impl<'a> SortKey<'a> {
    pub fn at(stack: Stack<'a>, index: c_int) -> Option<Self> {
        Some(match stack.type_of(index) {
            Type::Text => Self::Text(stack.bytes(index)?),
            Type::Number => Self::Number(
                stack.as_number(index)?,
                if let Scalar::Int(exact) = stack.scalar(index) { Some(exact) } else { None },
            ),
            Type::Bool => Self::Bool(stack.truthy(index)),
            Type::Handle if Target::at(stack, index) != Target::Nothing => Self::Handle(stack.handle(index)),
            Type::Table => Self::Constant(constant_path(stack, index)?),
            _ => return None,
        })
    }

    pub fn push(self, stack: Stack) {
        match self {
            Self::Number(number, exact) => stack.push(exact.map_or(Scalar::Float(number), Scalar::Int)),
            Self::Text(bytes) => stack.push_bytes(bytes),
            Self::Bool(flag) => stack.push(Scalar::Bool(flag)),
            Self::Handle(bits) => stack.push_handle(bits),
            Self::Constant(path) => stack.push_from(Shelf::Constants, path as i64),
        }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

/// The keys that have an order, unsorted, and whether those are all of them.
pub fn keys<'a>(stack: Stack<'a>, table: c_int) -> Result<(Vec<SortKey<'a>>, bool), Fault> {
    let (mut keys, mut complete) = (Vec::new(), true);
    stack.each(table, |key| {
        let key = SortKey::at(stack, key);
        complete &= key.is_some();
        keys.extend(key);
        Ok(())
    })?;
    Ok((keys, complete))
}

pub fn sorted_keys<'a>(stack: Stack<'a>, table: c_int) -> Result<(Vec<SortKey<'a>>, bool), Fault> {
    let (mut keys, complete) = keys(stack, table)?;
    keys.sort_unstable_by(SortKey::order);
    Ok((keys, complete))
}

pub fn unordered() -> Fault {
    Fault::new("a table or function is used as a key, and such keys have no order that a replay could repeat")
        .with_help("use a list, or keys that are numbers, strings or entities".to_owned())
}
