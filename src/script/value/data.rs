//! Copies declared values out of Lua, and back in.

use crate::content::{SHAPES, STEPS};
use crate::digest::Digest;
use crate::fault::{Fault, shorten};
use crate::heap::bytecode::{self, Function};
use crate::pack::Pos;
use crate::script::context::Stack;
use crate::script::lua::{Index, Number, Type};
use crate::values::{Call, Callback, ContactUse, Data, DataTable, DataValue, Key, Place, Scalar};
use crate::{limits, meter};

// A constructor's result is a list of its arguments with these fields beside.
const MADE_BY: &str = "__made_by";
const MADE_AT: &str = "__made_at";
const COUNT: &str = "__count";

const LONGEST_KEY: usize = 200;
const USABLE_KEYS: &str = "keys that are names or whole numbers";
/// A long string counts as one value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

/// The functions such as `box` and `wait`, which only note their arguments.
pub fn constructors() -> impl Iterator<Item = &'static str> {
    let shapes = SHAPES.iter().map(|(name, _)| *name);
    let steps = STEPS.iter().map(|(name, _)| *name);
    shapes.chain(steps).chain(["also", "range", "replace"])
}

/// The constructor whose name is the string at `index`.
fn constructor_named(stack: Stack, index: Index) -> Option<&'static str> {
    let text = stack.text(index)?;
    constructors().find(|name| name.as_bytes() == &*text)
}

/// Where a constructor was called.
#[derive(Clone, Copy)]
pub struct CallSite {
    pub pos: Pos,
    /// How many of the same name had been called on that line before.
    pub nth: u16,
}

impl CallSite {
    fn packed(self) -> i64 {
        i64::from(self.pos.script) << 48 | i64::from(self.pos.line) << 16 | i64::from(self.nth)
    }

    fn unpacked(bits: i64) -> Self {
        Self { pos: Pos { script: (bits >> 48) as u32, line: (bits >> 16) as u32 }, nth: bits as u16 }
    }
}

/// Makes a list of so many arguments into the result of a constructor.
pub fn mark_as_call(stack: Stack, list: Index, name: &str, count: usize, site: Option<CallSite>) {
    stack.put(list, MADE_BY, Scalar::Text(name));
    stack.put(list, COUNT, Scalar::Int(count as i64));
    if let Some(site) = site {
        stack.put(list, MADE_AT, Scalar::Int(site.packed()));
    }
}

pub struct Reader<'a> {
    stack: Stack<'a>,
    /// The name of the declaration.
    owner: &'a str,
    /// How many values have been copied, because tables that share their parts can stand for a huge tree.
    count: &'a mut usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(stack: Stack<'a>, owner: &'a str, count: &'a mut usize) -> Self {
        Self { stack, owner, count, depth: 0 }
    }

    pub fn read(&mut self, index: Index, place: Place) -> Result<Data, Fault> {
        let guard = self.stack.scalar(index);
        let scalar = guard.get();
        *self.count += if let Scalar::Text(text) = scalar { 1 + text.len() / BYTES_PER_VALUE } else { 1 };
        if *self.count > limits::DECLARED_VALUES {
            return Err(Fault::past_limit(format!(
                "the declarations hold more than {} values",
                limits::DECLARED_VALUES
            )));
        }
        let value = match scalar {
            Scalar::Nil => DataValue::Nil,
            Scalar::Bool(value) => DataValue::Bool(value),
            Scalar::Int(value) => DataValue::Int(value),
            Scalar::Float(value) => DataValue::Float(value),
            Scalar::Text(text) => DataValue::Text(text.into()),
            Scalar::Function => DataValue::Function(self.read_function(index, &place)?),
            Scalar::Table => return self.read_nested(index, place),
            Scalar::Other(_) => return Err(scalar.mismatch(&place.path, "plain data")),
        };
        Ok(Data { value, place })
    }

    fn read_nested(&mut self, table: Index, mut place: Place) -> Result<Data, Fault> {
        if self.depth == limits::NESTING {
            let path = shorten(&place.path, 60);
            return Err(Fault::past_limit(format!(
                "`{path}` holds itself, or is nested more than {} deep",
                self.depth
            )));
        }
        let stack = self.stack;
        stack.reserve(16)?;
        let base = stack.top();
        self.depth += 1;
        let value = match constructor_named(stack, stack.push_field(table, MADE_BY)) {
            Some(name) => DataValue::Call(self.read_call(table, name, &mut place)?),
            None => DataValue::Table(self.read_table(table, &place)?),
        };
        self.depth -= 1;
        stack.set_top(base);
        Ok(Data { value, place })
    }

    /// Moves `place` to where the constructor was called.
    fn read_call(&mut self, table: Index, name: &'static str, place: &mut Place) -> Result<Call, Fault> {
        let stack = self.stack;
        if let Some(bits) = stack.as_integer(stack.push_field(table, MADE_AT)) {
            let site = CallSite::unpacked(bits);
            place.pos = site.pos;
            place.nth = site.nth.into();
        }
        let mut args = Vec::new();
        for number in 1..=stack.as_integer(stack.push_field(table, COUNT)).unwrap_or(0) {
            stack.get_at(table, number);
            // The fields of a table are found by their own keys. Anything else goes by the call's name.
            let path = if stack.is_table(-1) { "" } else { name };
            let mut arg = self.read(stack.top(), Place { path: path.into(), nth: 0, ..place.clone() })?;
            if let DataValue::Call(_) = arg.value {
                arg.place.path = name.into();
            }
            args.push(arg);
            stack.pop(1);
        }
        Ok(Call { name, args })
    }

    fn read_table(&mut self, index: Index, place: &Place) -> Result<DataTable, Fault> {
        let stack = self.stack;
        let mut table = DataTable::default();
        // In order, so that functions and metatables get the same slots in every process.
        stack.each_in_order(index, &mut |key| {
            let mut inner = Place { nth: 0, ..place.clone() };
            match stack.only_number(key) {
                Some(Number::Int(number)) if number == table.list.len() as i64 + 1 => {
                    table.list.push(self.read(key + 1, inner)?);
                }
                Some(Number::Int(number)) => _ = table.keys.insert(Key::Int(number), self.read(key + 1, inner)?),
                _ => {
                    let name = stack.string(key, "").ok().filter(|name| name.len() <= LONGEST_KEY);
                    let name = name.ok_or_else(|| stack.mismatch(key, &place.path, USABLE_KEYS))?;
                    inner.path = path_to(&place.path, &name).into();
                    table.keys.insert(Key::Text(name), self.read(key + 1, inner)?);
                }
            }
            Ok(())
        })?;
        if stack.push_metatable(index) {
            table.metatable = self.keep(stack.top(), place);
        }
        Ok(table)
    }

    fn read_function(&self, function: Index, place: &Place) -> Result<Callback, Fault> {
        let stack = self.stack;
        let Some(slot) = self.keep(function, place) else {
            return Ok(Callback { slot: 0, contact_use: ContactUse::None });
        };
        let callback = Callback { slot, contact_use: contact_use(stack, function) };
        if stack.written_at(function).is_some() {
            return Ok(callback);
        }
        stack.context().registered.given_at.borrow_mut().insert(callback.slot, place.pos);
        let base = stack.top();
        // A constructor's first upvalue is its name.
        let is_constructor = stack.push_captured(function, 1).is_some() && stack.type_of(-1) == Type::Text;
        if let Some(name) = constructor_named(stack, -1).filter(|_| is_constructor) {
            let fault = Fault::new(format!("`{name}` is named here, but not called")).about(name);
            return Err(fault.with_help(format!("write {name}(...)")));
        }
        stack.set_top(base);
        Ok(callback)
    }

    /// Registers a value. Data that is read during play, such as a query's shape, is dropped again at once.
    fn keep(&self, index: Index, place: &Place) -> Option<u32> {
        if self.stack.context().loaded.get().is_some() {
            return None;
        }
        self.stack.push_copy(index);
        let slot = self.stack.register();
        let name = Digest::of(Digest::of(3, self.owner.as_bytes()), place.path.as_bytes());
        self.stack.context().registered.names.borrow_mut().insert(slot, name);
        Some(slot)
    }
}

fn path_to(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{}.{name}", shorten(outer, 200)) }
}

/// Pushes a fresh copy of declared data.
pub fn push_data(stack: Stack, data: &Data) -> Result<(), Fault> {
    meter::charge(30);
    match &data.value {
        DataValue::Function(callback) => stack.push_registered(callback.slot),
        DataValue::Call(Call { name, args }) => {
            let list = push_list(stack, args, 2)?;
            mark_as_call(stack, list, name, args.len(), None);
        }
        DataValue::Table(DataTable { list, keys, metatable }) => {
            let table = push_list(stack, list, keys.len())?;
            for (key, item) in keys {
                match key {
                    Key::Int(number) => stack.push_integer(*number),
                    Key::Text(name) => stack.push_str(name),
                }
                push_data(stack, item)?;
                stack.set(table);
            }
            if let Some(metatable) = metatable {
                stack.push_registered(*metatable);
                stack.set_metatable(table);
            }
        }
        _ => stack.push_scalar(data.scalar()),
    }
    Ok(())
}

/// Pushes a list with room for so many keys besides, and gives its index.
fn push_list(stack: Stack, items: &[Data], keyed: usize) -> Result<Index, Fault> {
    stack.reserve(8)?;
    let list = stack.push_table(items.len(), keyed);
    for (item, position) in items.iter().zip(1..) {
        push_data(stack, item)?;
        stack.set_at(list, position);
    }
    Ok(list)
}

fn contact_use(stack: Stack, function: Index) -> ContactUse {
    const REGISTER: usize = 3;
    if usize::from(stack.parameters(function)) <= REGISTER {
        return ContactUse::None;
    }
    let Some(closure) = stack.pointer(function).filter(|_| stack.written_at(function).is_some()) else {
        return ContactUse::Any;
    };
    let dump = stack.dump(stack.code_of(closure));
    let code = Function::read(&dump);
    let mut captured = code.inside.iter().flat_map(|inner| &inner.captured);
    if code.is_vararg || captured.any(|variable| variable.is_local && variable.index == REGISTER) {
        return ContactUse::Any;
    }
    let uses = code.instructions.iter().filter(|instruction| instruction.may_use(REGISTER)).map(|instruction| {
        match (instruction.code(), instruction.a()) {
            (bytecode::GET_FIELD, REGISTER) => ContactUse::Any,
            (bytecode::GET_FIELD, _) if code.constants[instruction.c()].text() == Some(b"began") => {
                ContactUse::ReadsBegan
            }
            (bytecode::GET_FIELD, _) => ContactUse::ReadsFields,
            _ => ContactUse::Any,
        }
    });
    // One that never looks still gets it, for an error to show among its locals.
    uses.max().unwrap_or(ContactUse::ReadsBegan)
}
