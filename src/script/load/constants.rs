//! Finds all that exists once the scripts have loaded. Its tables get paths, so that state can refer to them across a
//! reload. A path is a hash of the names that lead to the table. The hash of a world holds paths, so how they are made
//! must not change.

use super::hidden::{Holder, Variable, Watched};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::{Pos, Sources};
use crate::script::context::{Anchor, Registry, Stack, Test};
use crate::script::lua::{Index, Type};
use crate::script::value::SortKey;
use crate::values::Scalar;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;

// What a path can start from. 3 and 4 are a declaration's metatable and a spawn rule.
const FROM_A_LOCAL: u64 = 0;
const FROM_A_GLOBAL: u64 = 1;
const FROM_A_MODULE: u64 = 2;
const FROM_THE_ENGINE: u64 = 5;

/// A table or function that is yet to be looked into.
struct Waiting {
    slot: u32,
    path: u64,
    variable: Rc<Variable>,
}

struct Survey<'a> {
    stack: Stack<'a>,
    sources: &'a Sources,
    /// Tables, functions and captured variables, by address.
    met: FxHashSet<usize>,
    /// How many tables have asked for each path.
    claims: FxHashMap<u64, u64>,
    queue: VecDeque<Waiting>,
    /// The keys that have no path, and their values.
    aside: Vec<(Anchor<'a>, Rc<Variable>)>,
    gives_paths: bool,
    watched: Vec<Watched>,
}

/// Gives every table its path, and gives back all that must stay as it is now.
pub fn survey(stack: Stack, tests: &[Test]) -> Result<Vec<Watched>, Fault> {
    let registered = &stack.context().registered;
    let test_bodies: FxHashSet<u32> = tests.iter().map(|test| test.body).collect();
    let declared: Vec<u32> = registered.slots().filter(|slot| !test_bodies.contains(slot)).collect();
    stack.reserve(32)?;
    let mut survey = Survey {
        stack,
        sources: &stack.context().sources,
        met: FxHashSet::default(),
        claims: FxHashMap::default(),
        queue: VecDeque::new(),
        aside: Vec::new(),
        gives_paths: true,
        watched: Vec::new(),
    };
    // Names that a script chose come first, because they make the paths that outlast an edit.
    survey.meet_globals()?;
    survey.meet_modules();
    // Then the variables that callbacks capture, and last the metatables and rules that only declarations hold.
    let rule = Rc::new(Variable { name: "rule".to_owned(), pos: Pos::default() });
    for wanted in [Type::Function, Type::Table] {
        for &slot in &declared {
            stack.push_registered(slot);
            if stack.type_of(-1) == wanted {
                let path = registered.table_paths.borrow().get(&slot).copied().unwrap_or_default();
                survey.meet(path, &rule);
            } else {
                stack.pop(1);
            }
        }
        survey.visit_queue()?;
    }
    stack.push_registry(Registry::ContactMetatable);
    survey.meet(Digest::of(FROM_THE_ENGINE, b"contact"), &rule);
    survey.visit_queue()?;
    survey.watch_what_is_aside()?;
    Ok(survey.watched)
}

impl Survey<'_> {
    fn path_of_script(&self, from: u64, index: usize) -> u64 {
        let script = &self.sources.scripts[index];
        let pack = Digest::of(from, self.sources.pack_name(script.pack).as_bytes());
        Digest::of(pack, script.path.as_bytes())
    }

    fn meet_globals(&mut self) -> Result<(), Fault> {
        let stack = self.stack;
        for (pack, pack_name) in self.sources.pack_names().enumerate() {
            let first_script = self.sources.scripts.iter().position(|script| script.pack == pack).unwrap_or(0);
            let anywhere_in_pack = Pos { script: first_script as u32, line: 0 };
            let globals = stack.push_from(Registry::Globals, pack as i64);
            for key in stack.sorted_keys(globals)?.list {
                let SortKey::Text(name) = &key else { continue };
                let variable = Variable { name: String::from_utf8_lossy(name).into_owned(), pos: anywhere_in_pack };
                key.push(stack);
                stack.get(globals);
                self.meet(Digest::of(Digest::of(FROM_A_GLOBAL, pack_name.as_bytes()), name), &Rc::new(variable));
            }
            stack.pop(1);
        }
        Ok(())
    }

    fn meet_modules(&mut self) {
        for (index, script) in self.sources.scripts.iter().enumerate() {
            let variable = Variable { name: script.path.clone(), pos: Pos { script: index as u32, line: 1 } };
            self.stack.push_from(Registry::Modules, index as i64);
            self.meet(self.path_of_script(FROM_A_MODULE, index), &Rc::new(variable));
        }
    }

    /// Pops a value, and queues it if it is a table or function that is new.
    fn meet(&mut self, path: u64, variable: &Rc<Variable>) {
        let stack = self.stack;
        if matches!(stack.type_of(-1), Type::Table | Type::Function) && self.met.insert(stack.address(-1)) {
            self.queue.push_back(Waiting { slot: stack.register(), path, variable: variable.clone() });
        } else {
            stack.pop(1);
        }
    }

    /// Pops a value, and keeps it until all paths are given.
    fn put_aside(&mut self, variable: &Rc<Variable>) {
        self.aside.push((self.stack.anchor(-1), variable.clone()));
        self.stack.pop(1);
    }

    /// No name leads to what only such a key holds. So it gets no path, but a change to it is noticed all the same.
    fn watch_what_is_aside(&mut self) -> Result<(), Fault> {
        self.gives_paths = false;
        while let Some((value, variable)) = self.aside.pop() {
            self.stack.push_anchored(&value);
            self.meet(0, &variable);
            self.visit_queue()?;
        }
        Ok(())
    }

    fn visit_queue(&mut self) -> Result<(), Fault> {
        let stack = self.stack;
        while let Some(Waiting { slot, path, variable }) = self.queue.pop_front() {
            stack.push_registered(slot);
            let value = stack.top();
            if stack.is_table(value) {
                self.visit_table(value, path, &variable)?;
                self.watched.push(Watched::new(stack, Holder::Table(slot), variable));
            } else if let Some(pos) = stack.written_at(value) {
                self.visit_function(slot, value, pos);
            }
            stack.set_top(value - 1);
        }
        Ok(())
    }

    /// Gives a table a path of its own, even if others want the same.
    fn claim(&mut self, table: Index, wanted: u64) -> u64 {
        let stack = self.stack;
        let earlier = self.claims.entry(wanted).or_default();
        let path = Digest::of(wanted, &earlier.to_le_bytes());
        *earlier += 1;
        stack.push_copy(table);
        stack.store_in(Registry::Constants, path as i64);
        let paths = stack.push_registry(Registry::Paths);
        stack.push_copy(table);
        stack.push_integer(path as i64);
        stack.set(paths);
        stack.pop(1);
        path
    }

    fn visit_table(&mut self, table: Index, wanted: u64, variable: &Rc<Variable>) -> Result<(), Fault> {
        let stack = self.stack;
        let path = if self.gives_paths { self.claim(table, wanted) } else { wanted };
        if let Some(metatable) = stack.push_own_metatable(table) {
            // The libraries and the globals are locked, and what lies behind them is not the pack's.
            let lock = stack.push_field(metatable, "__metatable");
            if matches!(stack.scalar(lock).get(), Scalar::Text("locked")) {
                return Ok(());
            }
            stack.pop(1);
            self.meet(Digest::of(path, b"(metatable)"), variable);
        }
        for key in stack.sorted_keys(table)?.list {
            if let SortKey::Made(..) = key {
                key.push_entry(stack, table);
                self.put_aside(variable);
                self.put_aside(variable);
                continue;
            }
            key.push(stack);
            stack.get(table);
            let inner = match key {
                SortKey::Text(name) => Digest::of(path, &name),
                SortKey::Int(number) => Digest::of(!path, &(number as f64).to_le_bytes()),
                SortKey::Float(number) => Digest::of(!path, &number.to_le_bytes()),
                _ => path,
            };
            self.meet(inner, variable);
        }
        Ok(())
    }

    fn visit_function(&mut self, slot: u32, function: Index, pos: Pos) {
        let stack = self.stack;
        let file = self.path_of_script(FROM_A_LOCAL, pos.script as usize);
        for number in 1.. {
            let Some(captured) = stack.push_captured(function, number) else { break };
            if captured.name == "_ENV" || !self.met.insert(captured.identity) {
                stack.pop(1);
                continue;
            }
            let path = Digest::of(file, captured.name.as_bytes());
            let variable = Rc::new(Variable { name: captured.name, pos });
            self.meet(path, &variable);
            self.watched.push(Watched::new(stack, Holder::Captured { function: slot, number }, variable));
        }
    }
}
