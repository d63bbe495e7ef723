//! Works out what stands for what in a new version of the scripts.
//!
//! - [`pairs`] finds the counterparts of the objects that have loaded, by the names that lead to them.
//! - [`functions`] finds the new code of each function.
//! - [`calls`] finds the place in that code at which a waiting call goes on, and [`threads`] moves a coroutine there.

mod alignment;
mod calls;
mod functions;
mod listing;
mod pairs;
mod threads;

use super::contents::Heap;
use super::item::{Id, Item};
use super::program::Program;
use super::record::{Body, Thread};
use calls::Calls;
use listing::Listing;
use pairs::Pairs;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;
use threads::CarriedThread;

pub struct Reload<'a> {
    heap: &'a Heap,
    program: &'a Arc<Program>,
    old: Listing<'a>,
    new: Listing<'a>,
    objects: FxHashMap<Id, Id>,
    codes: FxHashMap<Id, Id>,
    calls: Calls,
}

/// Where a function with new code gets one of its variables from.
pub enum Source {
    Old(Id),
    New(Id),
}

impl Heap {
    /// The file-level locals that play has changed, and that another version lacks, in words.
    pub fn dropped_locals(&self, program: &Arc<Program>) -> Vec<String> {
        if self.changed_since_load().is_empty() {
            return Vec::new();
        }
        Reload::between(self, program).map_or(Vec::new(), |reload| reload.dropped_locals())
    }
}

impl Program {
    /// The file-level locals that some function uses, by the label of their file and their name.
    pub fn file_locals(&self) -> BTreeMap<(String, String), Id> {
        let locals = Listing::of(self).file_locals.into_iter();
        locals.map(|local| ((local.file.label.clone(), String::from_utf8_lossy(local.name).into()), local.id)).collect()
    }
}

impl<'a> Reload<'a> {
    /// `None` if the heap suits the program as it is.
    pub fn between(heap: &'a Heap, program: &'a Arc<Program>) -> Option<Self> {
        if heap.program().fingerprint == program.fingerprint {
            return None;
        }
        let [old, new] = [heap.program(), program].map(|program| Listing::of(program));
        let Pairs { objects, codes } = pairs::find(&old, &new);
        let codes = functions::find(&old, &new, &codes);
        Some(Self { heap, program, old, new, objects, codes, calls: Calls::default() })
    }

    pub(super) fn program(&self) -> &Arc<Program> {
        self.program
    }

    pub(super) fn counterpart(&self, id: Id) -> Option<Id> {
        self.objects.get(&id).copied()
    }

    /// `file:line` of an instruction, or else of the function's start. `None` for code that is in no file of the old version.
    pub(super) fn place(&self, code: Id, pc: Option<usize>) -> Option<String> {
        let listed = self.old.functions.get(&code)?;
        let line = pc.map_or(listed.function.first_line, |pc| listed.function.lines[pc]);
        Some(format!("{}:{line}", listed.file.label))
    }

    /// The new code of a function, with its variables. `None` if there is none, or if it captures a new local.
    pub(super) fn new_function(&self, code: Id, variables: &[Id]) -> Option<(Id, Vec<Source>)> {
        let new_code = *self.codes.get(&code)?;
        let [old, new] = [&self.old.functions[&code], &self.new.functions[&new_code]];
        let source = |index: usize| {
            let name = new.function.captured[index].name;
            let is_of_the_file = new.file_registers[index].is_some();
            let is_same = |&old_index: &usize| {
                old.function.captured[old_index].name == name
                    && old.file_registers[old_index].is_some() == is_of_the_file
            };
            let own = (0..variables.len()).find(is_same).map(|index| Source::Old(variables[index]));
            let of_the_file = self.new.file_local(new.file.name, name).filter(|_| is_of_the_file).map(Source::New);
            of_the_file.or(own)
        };
        Some((new_code, (0..new.function.captured.len()).map(source).collect::<Option<_>>()?))
    }

    /// The code that a stored function will have.
    fn new_code_of(&self, function: Id) -> Option<Id> {
        match (self.counterpart(function).map(|id| &self.program.record(id).body), &self.heap.record(function).body) {
            (Some(Body::Function { code, .. }), _) => Some(*code),
            (_, Body::Function { code, variables }) => self.new_function(*code, variables).map(|(code, _)| code),
            _ => None,
        }
    }

    pub(super) fn thread(&self, thread: &Thread) -> CarriedThread {
        threads::carry(self.heap, thread, &|function, code, pc| {
            let old = self.old.functions.get(&code)?;
            self.calls.carry(old, pc, self.new.functions.get(&self.new_code_of(function)?)?)
        })
    }

    /// Where a declared function was written, if the new version declares another one in its place. Both go by their slots.
    pub fn replaced_function(&self, old: u32, new: u32) -> Option<String> {
        let code_of = |program: &Program, slot: u32| match program.record(program.callbacks.get(&slot)?.object()?).body
        {
            Body::Function { code, .. } => Some(code),
            _ => None,
        };
        let code = code_of(self.old.program, old)?;
        self.place(code, None).filter(|_| self.codes.get(&code).copied() != code_of(self.program, new))
    }

    /// Where a thread waits, if it cannot go on from there in the new code.
    pub fn lost_wait(&self, thread: Item) -> Option<String> {
        let Body::Thread(thread) = &self.heap.record(thread.object()?).body else { return None };
        self.lost_place(&self.thread(thread))
    }

    /// Code that is in no file, such as that from `load`, has no newer version to lose.
    pub(super) fn lost_place(&self, carried: &CarriedThread) -> Option<String> {
        carried.in_old_code.iter().rev().find_map(|call| self.place(call.code, Some(call.pc)))
    }

    fn dropped_locals(&self) -> Vec<String> {
        let changed: FxHashSet<Id> = self.heap.changed_since_load().iter().map(|(_, now)| now.id).collect();
        let is_dropped = |id: Id| changed.contains(&id) && self.counterpart(id).is_none();
        let holds_dropped = |variable: Id| match self.heap.record(variable).body {
            Body::Variable(Item::Object(table)) => is_dropped(table) && self.counterpart(variable).is_none(),
            _ => false,
        };
        let dropped = self.old.file_locals.iter().filter(|local| is_dropped(local.id) || holds_dropped(local.id));
        dropped
            .map(|local| format!("dropped the local `{}` of {}", String::from_utf8_lossy(local.name), local.file.label))
            .collect()
    }
}
