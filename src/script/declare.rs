//! The functions that scripts declare things with.

use super::Host;
use super::data::{COUNT, MADE_AT, MADE_BY, Reader, constructors};
use super::vm::{Returns, Stack, Type};
use crate::content::{Data, Declaration, Declare, Key, LAYERS, Place, STEPS, Scalar, Value};
use crate::fault::{Fault, shorten};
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

const NAMED: [(&str, Declare); 5] = [
    ("entity", Declare::Entity),
    ("sprite", Declare::Sprite),
    ("sound", Declare::Sound),
    ("spawner", Declare::Spawner),
    ("patch", Declare::Patch),
];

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
    let mut data = read_table(stack, &mut loading, table, (what, name))?;
    if let (true, Value::Table(fields)) = (LAYERS.contains(&what), &mut data.value) {
        let layer = Data { value: Value::Text(what.into()), place: data.place.clone() };
        fields.keys.entry(Key::Text("layer".to_owned())).or_insert(layer);
    }
    let what = NAMED.iter().find(|(known, _)| *known == what).map_or(Declare::Entity, |(_, what)| *what);
    loading.declarations.push(Declaration { what, name: name.to_owned(), arguments: vec![data] });
    Ok(0)
}

fn read_table(stack: Stack, loading: &mut Loading, index: c_int, (what, owner): (&str, &str)) -> Result<Data, Fault> {
    match (Reader { count: &mut loading.values, owner }).read(
        stack,
        index,
        Place { pos: here(stack), ..Place::default() },
        0,
    )? {
        data @ Data { value: Value::Table(_), .. } => Ok(data),
        data => Err(data.scalar().mismatch(what, "a table of fields")),
    }
}

fn game(host: &Host, stack: Stack) -> Returns {
    let mut loading = loading(host)?;
    let arguments = vec![read_table(stack, &mut loading, 1, ("game", "game"))?];
    loading.declarations.push(Declaration { what: Declare::Game, name: String::new(), arguments });
    Ok(0)
}

fn collide(host: &Host, stack: Stack) -> Returns {
    let mut loading = loading(host)?;
    stack.set_top(3);
    let options = if stack.type_of(3) == Type::Nil { stack.push_table(0, 0) } else { 3 };
    let place = Place { pos: here(stack), ..Place::default() };
    let mut side = |index| Reader { count: &mut loading.values, owner: "" }.read(stack, index, place.clone(), 0);
    let arguments = vec![side(1)?, side(2)?, read_table(stack, &mut loading, options, ("collide", ""))?];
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
