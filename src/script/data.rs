//! Copies declared values out of Lua, and back in.

use super::keys::sorted_keys;
use super::vm::{Stack, Type};
use crate::content::{Call, Callback, Data, Key, Place, SHAPES, STEPS, Scalar, Table, Value};
use crate::digest::Digest;
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::pack::Pos;
use std::ffi::c_int;

/// A constructor's result is a list of its arguments with these fields beside.
pub const MADE_BY: &str = "__made_by";
pub const MADE_AT: &str = "__made_at";
pub const COUNT: &str = "__count";

pub fn constructors() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().map(|(name, _)| *name).chain(STEPS.map(|(name, _)| name)).chain(["range", "replace"])
}

const KEYS: &str = "keys that are names or whole numbers";

/// Copies one value out of Lua during play, as for a query's shape.
pub fn read(stack: Stack, index: c_int) -> Result<Data, Fault> {
    Reader { count: &mut 0, owner: "" }.read(stack, index, Place::default(), 0)
}

pub struct Reader<'a> {
    /// How many values have been copied, because tables that share their parts can stand for a huge tree.
    pub count: &'a mut usize,
    /// The name of the declaration.
    pub owner: &'a str,
}

impl Reader<'_> {
    pub fn read(&mut self, stack: Stack, index: c_int, place: Place, depth: usize) -> Result<Data, Fault> {
        let scalar = stack.scalar(index);
        *self.count += 1 + scalar.text("").map_or(0, |text| text.len() / 64);
        if *self.count > limits::DECLARED_VALUES {
            return Err(Fault::new(format!("the declarations hold more than {} values", limits::DECLARED_VALUES)));
        }
        let value = match (scalar, stack.type_of(index)) {
            (Scalar::Nil, _) => Value::Nil,
            (Scalar::Bool(value), _) => Value::Bool(value),
            (Scalar::Int(value), _) => Value::Int(value),
            (Scalar::Float(value), _) => Value::Float(value),
            (Scalar::Text(text), _) => Value::Text(text.into()),
            (_, Type::Function) => Value::Function(callback(stack, index, place.pos)?),
            (_, Type::Table) if depth < limits::NESTING => return self.table(stack, index, place, depth + 1),
            (_, Type::Table) => {
                let path = shorten(&place.path, 60);
                return Err(Fault::new(format!(
                    "`{path}` holds itself, or is nested more than {} deep",
                    limits::NESTING
                )));
            }
            _ => return Err(scalar.mismatch(&place.path, "plain data")),
        };
        Ok(Data { value, place })
    }

    fn table(&mut self, stack: Stack, index: c_int, mut place: Place, depth: usize) -> Result<Data, Fault> {
        stack.reserve(16)?;
        let base = stack.top();
        let made_by = stack
            .scalar(stack.field(index, MADE_BY))
            .text("")
            .ok()
            .and_then(|made| constructors().find(|name| *name == made));
        let value = if let Some(name) = made_by {
            if let Scalar::Int(at) = stack.scalar(stack.field(index, MADE_AT)) {
                (place.pos, place.nth) =
                    (Pos { script: (at >> 48) as u32, line: (at >> 16) as u32 }, (at as u16).into());
            }
            let mut args = Vec::new();
            for number in 1..=stack.as_integer(stack.field(index, COUNT)).unwrap_or(0) {
                stack.get_at(index, number);
                // The fields of a table are found by their own keys. Anything else goes by the call's name.
                let path = if stack.type_of(-1) == Type::Table { "" } else { name };
                let mut arg =
                    self.read(stack, stack.top(), Place { pos: place.pos, path: path.into(), nth: 0 }, depth)?;
                if let Value::Call(_) = arg.value {
                    arg.place.path = name.into();
                }
                args.push(arg);
                stack.pop(1);
            }
            Value::Call(Call { name, args })
        } else {
            let mut table = Table::default();
            // In sorted order, so that functions and metatables get the same numbers in every process.
            let (keys, complete) = sorted_keys(stack, index)?;
            if !complete {
                return Err(Scalar::Other("a table or function").mismatch(&place.path, KEYS));
            }
            let key = stack.top() + 1;
            for sorted in keys {
                sorted.push(stack);
                stack.push_copy(key);
                stack.get(index);
                let (name, path) = match stack.scalar(key) {
                    Scalar::Int(number) => (Key::Int(number), place.path.clone()),
                    Scalar::Text(name) if name.len() <= 200 => {
                        let path = if place.path.is_empty() {
                            name.to_owned()
                        } else {
                            format!("{}.{name}", shorten(&place.path, 200))
                        };
                        (Key::Text(name.to_owned()), path.into())
                    }
                    other => return Err(other.mismatch(&place.path, KEYS)),
                };
                table.keys.insert(name, self.read(stack, key + 1, Place { pos: place.pos, path, nth: 0 }, depth)?);
                stack.pop(2);
            }
            while let Some(item) = table.keys.remove(&Key::Int(table.list.len() as i64 + 1)) {
                table.list.push(item);
            }
            table.metatable = stack.push_metatable(index).then(|| keep(stack, stack.top()));
            let path = || Digest::of(Digest::of(3, self.owner.as_bytes()), place.path.as_bytes());
            stack.host().table_paths.borrow_mut().extend(table.metatable.map(|number| (number, path())));
            Value::Table(table)
        };
        stack.set_top(base);
        Ok(Data { value, place })
    }
}

fn callback(stack: Stack, index: c_int, given_at: Pos) -> Result<Callback, Fault> {
    let (callback, base) = (Callback(keep(stack, index)), stack.top());
    if stack.position(stack.definition(index)).is_none() {
        stack.host().given_at.borrow_mut().insert(callback.0, given_at);
        let bound = stack.push_captured(index, 1).and_then(|_| stack.scalar(base + 1).text("").ok());
        if let Some(name) = constructors().find(|&name| Some(name) == bound) {
            return Err(
                Fault::new(format!("`{name}` is named here, but not called")).with_help(format!("write {name}(...)"))
            );
        }
        stack.set_top(base);
    }
    Ok(callback)
}

/// Only what is declared while loading is kept; during play the number is never used.
fn keep(stack: Stack, index: c_int) -> u32 {
    if stack.host().loaded.get().is_some() {
        return 0;
    }
    stack.push_copy(index);
    stack.register()
}

/// Pushes a fresh copy of declared data.
pub fn push(stack: Stack, data: &Data) -> Result<(), Fault> {
    let fill = |items: &[Data], keyed| {
        stack.reserve(8)?;
        let table = stack.push_table(items.len(), keyed);
        for (index, item) in items.iter().enumerate() {
            push(stack, item)?;
            stack.set_at(table, index as i64 + 1);
        }
        Ok::<_, Fault>(table)
    };
    match &data.value {
        Value::Function(callback) => stack.push_registered(callback.0),
        Value::Call(Call { name, args }) => {
            let table = fill(args, 2)?;
            stack.put(table, MADE_BY, Scalar::Text(name));
            stack.put(table, COUNT, Scalar::Int(args.len() as i64));
        }
        Value::Table(Table { list, keys, metatable }) => {
            let table = fill(list, keys.len())?;
            for (key, item) in keys {
                stack.push(match key {
                    Key::Int(number) => Scalar::Int(*number),
                    Key::Text(name) => Scalar::Text(name),
                });
                push(stack, item)?;
                stack.set(table);
            }
            if let Some(metatable) = metatable {
                stack.push_registered(*metatable);
                stack.set_metatable(table);
            }
        }
        _ => stack.push(data.scalar()),
    }
    Ok(())
}
