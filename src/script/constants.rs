//! What exists once the scripts have loaded. Its tables get paths, so that state can refer to them
//! across a reload, and all of it is watched, because a change to it could not be rewound.

use super::declare::Test;
use super::host::{FIRST_FREE, Shelf};
use super::keys::{SortKey, sorted_keys};
use super::vm::{Stack, Type};
use crate::content::Scalar;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::{Pos, tokens};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::ffi::c_int;
use std::rc::Rc;

/// The variable through which something is reached.
struct Variable {
    name: String,
    /// Near where it is used.
    pos: Pos,
}

pub struct Watched {
    variable: Rc<Variable>,
    /// A registered table, or a function and the number of its captured variable.
    holder: (u32, Option<c_int>),
    digest: u64,
}

struct Survey<'a> {
    stack: Stack<'a>,
    seen: FxHashSet<usize>,
    paths: FxHashSet<u64>,
    queue: VecDeque<(u32, u64, Rc<Variable>)>,
    watched: Vec<Watched>,
}

impl Survey<'_> {
    /// Pops a value, and queues it if it is a table or function that is new.
    fn meet(&mut self, path: u64, variable: &Rc<Variable>) {
        let stack = self.stack;
        if matches!(stack.type_of(-1), Type::Table | Type::Function) && self.seen.insert(stack.address(-1)) {
            self.queue.push_back((stack.register(), path, variable.clone()));
        } else {
            stack.pop(1);
        }
    }

    fn watch(&mut self, holder: (u32, Option<c_int>), variable: Rc<Variable>) {
        self.watched.push(Watched { variable, holder, digest: digest(self.stack, holder) });
    }

    fn visit_queue(&mut self) -> Result<(), Fault> {
        let stack = self.stack;
        while let Some((number, path, variable)) = self.queue.pop_front() {
            stack.push_registered(number);
            let value = stack.top();
            if stack.type_of(value) == Type::Table {
                self.visit_table(value, path, &variable)?;
                self.watch((number, None), variable);
            } else if let Some(pos) = stack.position(stack.definition(value)) {
                self.visit_function((number, value), pos);
            }
            stack.set_top(value - 1);
        }
        Ok(())
    }

    fn visit_table(&mut self, table: c_int, mut path: u64, variable: &Rc<Variable>) -> Result<(), Fault> {
        let stack = self.stack;
        while !self.paths.insert(path) {
            path = path.wrapping_add(1);
        }
        stack.push_copy(table);
        stack.shelve(Shelf::Constants, path as i64);
        let paths = stack.push_shelf(Shelf::Paths);
        stack.push_copy(table);
        stack.push(Scalar::Int(path as i64));
        stack.set(paths);
        if stack.push_metatable(table) {
            // The libraries and the globals are locked, and what lies behind them is not the pack's.
            if matches!(stack.scalar(stack.field(paths + 1, "__metatable")), Scalar::Text("locked")) {
                return Ok(());
            }
            stack.pop(1);
            self.meet(Digest::of(path, b"(metatable)"), variable);
        }
        for key in sorted_keys(stack, table)?.0 {
            key.push(stack);
            stack.get(table);
            let inner = match key {
                SortKey::Text(name) => Digest::of(path, name),
                SortKey::Number(number, _) => Digest::of(!path, &number.to_le_bytes()),
                _ => path,
            };
            self.meet(inner, variable);
        }
        Ok(())
    }

    fn visit_function(&mut self, (number, function): (u32, c_int), pos: Pos) {
        let (stack, sources) = (self.stack, &self.stack.host().sources);
        let script = &sources.scripts[pos.script as usize];
        let file = Digest::of(Digest::of(0, sources.pack_name(script.pack).as_bytes()), script.path.as_bytes());
        for index in 1.. {
            let Some((name, identity)) = stack.push_captured(function, index) else { break };
            if name == "_ENV" || !self.seen.insert(identity) {
                stack.pop(1);
                continue;
            }
            let variable = Rc::new(Variable { name: name.to_owned(), pos });
            self.meet(Digest::of(file, name.as_bytes()), &variable);
            self.watch((number, Some(index)), variable);
        }
    }
}

pub fn survey(stack: Stack, tests: &[Test]) -> Result<Vec<Watched>, Fault> {
    let (sources, declared) = (&stack.host().sources, stack.host().next_free.get());
    stack.reserve(32)?;
    let mut survey = Survey {
        stack,
        seen: FxHashSet::default(),
        paths: FxHashSet::default(),
        queue: VecDeque::new(),
        watched: Vec::new(),
    };
    // Names that a script chose come first, because they make the paths that outlast an edit.
    for (pack, name) in sources.pack_names().enumerate() {
        let first = sources.scripts.iter().position(|script| script.pack == pack).unwrap_or(0) as u32;
        stack.push_from(Shelf::Globals, pack as i64);
        for key in sorted_keys(stack, 1)?.0 {
            let SortKey::Text(global) = key else { continue };
            let variable = Rc::new(Variable {
                name: String::from_utf8_lossy(global).into_owned(),
                pos: Pos { script: first, line: 0 },
            });
            key.push(stack);
            stack.get(1);
            survey.meet(Digest::of(Digest::of(1, name.as_bytes()), global), &variable);
        }
        stack.set_top(0);
    }
    for (index, script) in sources.scripts.iter().enumerate() {
        let variable = Rc::new(Variable { name: script.path.clone(), pos: Pos { script: index as u32, line: 1 } });
        stack.push_from(Shelf::Modules, index as i64);
        survey.meet(
            Digest::of(Digest::of(2, sources.pack_name(script.pack).as_bytes()), script.path.as_bytes()),
            &variable,
        );
    }
    let rule = Rc::new(Variable { name: "rule".to_owned(), pos: Pos::default() });
    for kind in [Type::Function, Type::Table] {
        for number in (FIRST_FREE..declared).filter(|&number| tests.iter().all(|test| test.body != number)) {
            stack.push_registered(number);
            if stack.type_of(-1) == kind { survey.meet(3, &rule) } else { stack.pop(1) }
        }
        survey.visit_queue()?;
    }
    stack.push_shelf(Shelf::ContactMetatable);
    survey.meet(4, &rule);
    survey.visit_queue()?;
    Ok(survey.watched)
}

fn identity(stack: Stack, index: c_int) -> u64 {
    match stack.type_of(index) {
        Type::Text => Digest::of(1, stack.bytes(index).unwrap_or_default()),
        Type::Number => stack
            .as_integer(index)
            .map_or_else(|| stack.as_number(index).unwrap_or(0.0).to_bits(), |whole| whole as u64),
        Type::Nil => 0xfeed_0000_0000_0000,
        Type::Bool => 0xfeed_0000_0000_0001 + u64::from(stack.truthy(index)),
        _ => stack.address(index) as u64,
    }
}

/// Of a variable's value, or of a table's own entries in any order.
fn digest(stack: Stack, (number, captured): (u32, Option<c_int>)) -> u64 {
    stack.push_registered(number);
    let (holder, mut sum) = (stack.top(), 0u64);
    match captured {
        Some(index) => sum = stack.push_captured(holder, index).map_or(0, |_| identity(stack, holder + 1)),
        None => drop(stack.each(holder, |key| {
            sum = sum.wrapping_add(Digest::of(identity(stack, key), &identity(stack, key + 1).to_le_bytes()));
            Ok(())
        })),
    }
    stack.set_top(holder - 1);
    sum
}

/// A warning for each variable that is no longer as it was when the scripts had loaded.
pub fn changed(stack: Stack, watched: &[Watched]) -> Vec<Fault> {
    let (sources, mut named) = (&stack.host().sources, FxHashSet::default());
    let changed = watched.iter().filter(|watched| digest(stack, watched.holder) != watched.digest);
    let warn = |Variable { name, pos }: &Variable| {
        let declared = |script: usize| {
            let tokens = tokens(&sources.scripts.get(script)?.text);
            let uses = || tokens.iter().enumerate().filter(|(_, token)| token.text == name);
            let is_local = |&(at, token): &(usize, &crate::pack::Token)| {
                token.line <= pos.line && at > 0 && tokens[at - 1].text == "local"
            };
            uses().rfind(is_local).or(uses().next()).map(|(_, token)| Pos { script: script as u32, line: token.line })
        };
        let in_pack = (pos.script as usize..sources.scripts.len()).take(if pos.line == 0 { usize::MAX } else { 1 });
        let fault = Fault::new(format!(
            "`{name}` changed during play, but is not part of the world, so it cannot be rewound or reloaded"
        ));
        let fault = fault.with_help("keep it in the `state` of the game or of an entity".to_owned()).warning();
        sources.place(fault, in_pack.filter_map(declared).next().unwrap_or(*pos), "")
    };
    changed
        .map(|watched| &*watched.variable)
        .filter(|variable| named.insert((&variable.name, variable.pos.script)))
        .take(20)
        .map(warn)
        .collect()
}

pub fn has_constant(stack: Stack, path: u64) -> bool {
    stack.push_from(Shelf::Constants, path as i64);
    let found = stack.type_of(-1) == Type::Table;
    stack.pop(1);
    found
}
