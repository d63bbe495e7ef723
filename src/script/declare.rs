//! The functions that scripts declare things with, and the copying of their arguments to and from Lua.

use super::Host;
use super::vm::{Returns, Stack, Type};
use crate::content::{
    Call, Callback, Data, Declaration, Declare, Key, LAYERS, Place, SHAPES, STEPS, Scalar, Table, Value,
};
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::pack::{Pos, Sources};
use std::cell::RefMut;
use std::ffi::c_int;

pub enum Module {
    Waiting(u32),
    Running,
    Done,
    Failed(Fault),
}

pub struct Test {
    pub name: String,
    pub pos: Pos,
    pub(super) body: u32,
}

/// What is gathered while the scripts run for the first time.
pub struct Loading {
    pub modules: Vec<Module>,
    pub declarations: Vec<Declaration>,
    pub tests: Vec<Test>,
    /// Each `entity "name"` and the like, until its table follows.
    pub begun: Vec<Option<(Pos, String)>>,
    values: usize,
    calls: rustc_hash::FxHashMap<(Pos, usize), u32>,
}

impl Loading {
    pub fn new(sources: &Sources) -> Self {
        let modules = Vec::with_capacity(sources.scripts.len());
        Self {
            modules,
            declarations: Vec::new(),
            tests: Vec::new(),
            begun: Vec::new(),
            values: 0,
            calls: Default::default(),
        }
    }
}

fn loading(host: &Host) -> Result<RefMut<'_, Loading>, Fault> {
    RefMut::filter_map(host.loading.borrow_mut(), Option::as_mut).map_err(|_| {
        Fault::new("declarations can only be made while a file loads")
            .with_help("to add an entity during play, use world:spawn".to_owned())
    })
}

/// A constructor's result is a list of its arguments with these fields beside.
const MADE_BY: &str = "__made_by";
const MADE_AT: &str = "__made_at";
const COUNT: &str = "__count";

const NAMED: [(&str, Declare); 5] = [
    ("entity", Declare::Entity),
    ("sprite", Declare::Sprite),
    ("sound", Declare::Sound),
    ("spawner", Declare::Spawner),
    ("patch", Declare::Patch),
];

fn constructors() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().map(|(name, _)| *name).chain(STEPS.map(|(name, _)| name)).chain(["range", "replace"])
}

/// Adds the declaring functions and constructors to a table.
pub fn install(stack: Stack, table: c_int) {
    for name in NAMED.map(|(name, _)| name).into_iter().chain(LAYERS) {
        stack.push(Scalar::Text(name));
        stack.push_closure(begin, 1);
        stack.set_field(table, name);
    }
    for name in constructors() {
        stack.push(Scalar::Text(name));
        stack.push_closure(construct, 1);
        stack.set_field(table, name);
    }
    super::host::natives!(stack, table, { "game" => game, "collide" => collide, "test" => test });
}

fn here(stack: Stack) -> Pos {
    stack.callers().next().unwrap_or_default()
}

fn construct(host: &Host, stack: Stack) -> Returns {
    let name = stack.scalar(Stack::bound(1)).text("")?;
    if host.loaded.get().is_some() && STEPS.iter().any(|(step, _)| *step == name) {
        let instead = match name {
            "fire" => "self:fire(...)",
            "emit" => "world:spawn(...)",
            "set" => "self.field = value",
            _ => "a counter in `state`",
        };
        let help = format!("put it in a `timeline`, or here use {instead}");
        return Err(
            Fault::new(format!("`{name}` is a step of a timeline, and does nothing in a callback")).with_help(help)
        );
    }
    let count = stack.top();
    let table = stack.push_table(count as usize, 3);
    for index in 1..=count {
        stack.push_copy(index);
        stack.set_at(table, index.into());
    }
    stack.put(table, MADE_BY, Scalar::Text(name));
    stack.put(table, COUNT, Scalar::Int(count.into()));
    if let Some(loading) = host.loading.borrow_mut().as_mut() {
        let pos = here(stack);
        let earlier = loading.calls.entry((pos, stack.address(Stack::bound(1)))).or_default();
        stack.put(
            table,
            MADE_AT,
            Scalar::Int(i64::from(pos.script) << 48 | i64::from(pos.line) << 16 | i64::from(*earlier)),
        );
        *earlier = (*earlier + 1).min(u16::MAX.into());
    }
    Ok(1)
}

fn begin(host: &Host, stack: Stack) -> Returns {
    let what = stack.scalar(Stack::bound(1)).text("")?;
    let usage = |fault: Fault| fault.with_help(format!("write {what} \"name\" {{ ... }}"));
    let name = stack.scalar(1).text(what).map_err(usage)?;
    if name.len() > 200 {
        return Err(Fault::new("a name may be at most 200 bytes long"));
    }
    let mut loading = loading(host)?;
    loading.begun.push(Some((here(stack), format!("{what} \"{name}\""))));
    let (number, given) = (loading.begun.len() - 1, stack.top() > 1);
    drop(loading);
    if given {
        return declare(host, stack, (what, name, number), 2);
    }
    stack.push_copy(Stack::bound(1));
    stack.push_copy(1);
    stack.push(Scalar::Int(number as i64));
    stack.push_closure(finish, 3);
    Ok(1)
}

fn finish(host: &Host, stack: Stack) -> Returns {
    let [what, name] = [1, 2].map(|number| stack.scalar(Stack::bound(number)).text("").unwrap_or_default());
    declare(host, stack, (what, name, stack.as_integer(Stack::bound(3)).unwrap_or(0) as usize), 1)
}

fn declare(host: &Host, stack: Stack, (what, name, number): (&str, &str, usize), table: c_int) -> Returns {
    let mut loading = loading(host)?;
    loading.begun[number] = None;
    let mut data = read_table(stack, &mut loading, table, what)?;
    if let (true, Value::Table(fields)) = (LAYERS.contains(&what), &mut data.value) {
        let layer = Data { value: Value::Text(what.into()), place: data.place.clone() };
        fields.keys.entry(Key::Text("layer".to_owned())).or_insert(layer);
    }
    let what = NAMED.iter().find(|(known, _)| *known == what).map_or(Declare::Entity, |(_, what)| *what);
    loading.declarations.push(Declaration { what, name: name.to_owned(), arguments: vec![data] });
    Ok(0)
}

fn read_table(stack: Stack, loading: &mut Loading, index: c_int, what: &str) -> Result<Data, Fault> {
    match Reader(&mut loading.values).read(stack, index, Place { pos: here(stack), ..Place::default() }, 0)? {
        data @ Data { value: Value::Table(_), .. } => Ok(data),
        data => Err(data.scalar().mismatch(what, "a table of fields")),
    }
}

fn game(host: &Host, stack: Stack) -> Returns {
    let mut loading = loading(host)?;
    let arguments = vec![read_table(stack, &mut loading, 1, "game")?];
    loading.declarations.push(Declaration { what: Declare::Game, name: String::new(), arguments });
    Ok(0)
}

fn collide(host: &Host, stack: Stack) -> Returns {
    let mut loading = loading(host)?;
    stack.set_top(3);
    let options = if stack.type_of(3) == Type::Nil { stack.push_table(0, 0) } else { 3 };
    let place = Place { pos: here(stack), ..Place::default() };
    let mut side = |index| Reader(&mut loading.values).read(stack, index, place.clone(), 0);
    let arguments = vec![side(1)?, side(2)?, read_table(stack, &mut loading, options, "collide")?];
    loading.declarations.push(Declaration { what: Declare::Collide, name: String::new(), arguments });
    Ok(0)
}

fn test(host: &Host, stack: Stack) -> Returns {
    let (mut loading, name) = (loading(host)?, shorten(stack.scalar(1).text("test")?, 200));
    if stack.type_of(2) != Type::Function {
        return Err(stack.scalar(2).mismatch("test", "a function after the name"));
    }
    stack.push_copy(2);
    loading.tests.push(Test { name, pos: here(stack), body: stack.register() });
    Ok(0)
}

/// Copies one value out of Lua during play, as for a query's shape.
pub fn read(stack: Stack, index: c_int) -> Result<Data, Fault> {
    Reader(&mut 0).read(stack, index, Place::default(), 0)
}

/// Counts what it copies, because tables that share their parts can stand for a huge tree.
struct Reader<'a>(&'a mut usize);

impl Reader<'_> {
    fn read(&mut self, stack: Stack, index: c_int, place: Place, depth: usize) -> Result<Data, Fault> {
        let scalar = stack.scalar(index);
        *self.0 += 1 + scalar.text("").map_or(0, |text| text.len() / 64);
        if *self.0 > limits::DECLARED_VALUES {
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
            stack.each(index, |key| {
                let (key, value, path) = match stack.scalar(key) {
                    Scalar::Int(number) => (Key::Int(number), key + 1, place.path.clone()),
                    Scalar::Text(name) if name.len() <= 200 => {
                        let path = if place.path.is_empty() {
                            name.to_owned()
                        } else {
                            format!("{}.{name}", shorten(&place.path, 200))
                        };
                        (Key::Text(name.to_owned()), key + 1, path.into())
                    }
                    other => return Err(other.mismatch(&place.path, "keys that are names or whole numbers")),
                };
                table.keys.insert(key, self.read(stack, value, Place { pos: place.pos, path, nth: 0 }, depth)?);
                Ok(())
            })?;
            while let Some(item) = table.keys.remove(&Key::Int(table.list.len() as i64 + 1)) {
                table.list.push(item);
            }
            table.metatable = stack.push_metatable(index).then(|| keep(stack, stack.top()));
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
