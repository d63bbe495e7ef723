//! What exists once the scripts have loaded. Its tables get paths, so that state can refer to them
//! across a reload. A path is a hash of the names that lead to the table.

use super::declare::Test;
use super::hidden::{Variable, Watched};
use super::host::{FIRST_FREE, Shelf};
use super::keys::{SortKey, sorted_keys};
use super::vm::{Stack, Type};
use crate::content::Scalar;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::Pos;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::ffi::c_int;
use std::rc::Rc;

struct Survey<'a> {
    stack: Stack<'a>,
    seen: FxHashSet<usize>,
    /// How many tables have asked for each path.
    paths: FxHashMap<u64, u64>,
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
        self.watched.push(Watched::new(self.stack, holder, variable));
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

    fn visit_table(&mut self, table: c_int, wanted: u64, variable: &Rc<Variable>) -> Result<(), Fault> {
        let stack = self.stack;
        let earlier = self.paths.entry(wanted).or_default();
        let path = Digest::of(wanted, &std::mem::replace(earlier, *earlier + 1).to_le_bytes());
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
        paths: FxHashMap::default(),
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
    // Then the variables that callbacks capture, and last the metatables and rules that only declarations hold.
    let rule = Rc::new(Variable { name: "rule".to_owned(), pos: Pos::default() });
    for kind in [Type::Function, Type::Table] {
        for number in (FIRST_FREE..declared).filter(|&number| tests.iter().all(|test| test.body != number)) {
            stack.push_registered(number);
            let path = stack.host().table_paths.borrow().get(&number).copied().unwrap_or_default();
            if stack.type_of(-1) == kind { survey.meet(path, &rule) } else { stack.pop(1) }
        }
        survey.visit_queue()?;
    }
    stack.push_shelf(Shelf::ContactMetatable);
    survey.meet(Digest::of(5, b"contact"), &rule);
    survey.visit_queue()?;
    Ok(survey.watched)
}

pub fn has_constant(stack: Stack, path: u64) -> bool {
    stack.push_from(Shelf::Constants, path as i64);
    let found = stack.type_of(-1) == Type::Table;
    stack.pop(1);
    found
}
