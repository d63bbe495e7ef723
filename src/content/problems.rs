//! Collects every problem of one load, so that they can be mended together.

use super::{Group, in_place_of};
use crate::fault::{Fault, FaultKind, nearest, suggest};
use crate::pack::Sources;
use crate::values::{Checked, Data, Hooks, Problem, Scalar};
use std::cell::RefCell;

/// More than this would scroll the first, which is the likeliest cause, out of sight.
const MOST_REPORTED: usize = 50;

pub struct Problems<'a> {
    pub sources: &'a Sources,
    found: RefCell<Vec<Problem>>,
}

/// Help for a name that is no field of a type, and no slip for one.
pub fn own_field_help(name: &str) -> String {
    if Group::Motion.part(name).is_some() {
        format!("it belongs in `motion = {{ {name} = ... }}`; for a field of your own, use `state`")
    } else if let Some(instead) = in_place_of(name) {
        instead.to_owned()
    } else {
        format!("declare your own fields in `state = {{ {name} = ... }}`")
    }
}

fn unknown_field_help(name: &str, value: &Data, known: &[&str]) -> Option<String> {
    if !known.contains(&"state") || nearest(name, known).is_some() {
        return suggest(name, known);
    }
    if value.as_callback().is_none() || in_place_of(name).is_some() {
        return Some(own_field_help(name));
    }
    let callbacks: Vec<&str> = known.iter().copied().filter(|known| known.starts_with("on_")).collect();
    Some(format!("the callbacks are {}; make any other function a local", callbacks.join(", ")))
}

impl<'a> Problems<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, found: RefCell::default() }
    }

    pub fn add(&self, problem: Problem) {
        self.found.borrow_mut().push(problem);
    }

    pub fn add_all(&self, problems: impl Iterator<Item = Problem>) {
        self.found.borrow_mut().extend(problems);
    }

    /// The value, or `None` once the problem has been noted.
    pub fn ok<T>(&self, result: Checked<T>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    /// The named fields of a table, once any that are not among `known` have been reported.
    pub fn fields<'d>(&'d self, data: &'d Data, known: &[&str]) -> Fields<'d> {
        let entries = self.ok(data.entries()).unwrap_or_default();
        for (name, item) in entries.iter().filter(|(name, _)| !known.contains(name)) {
            let help = unknown_field_help(name, item, known);
            self.add(item.problem(Fault::new(format!("unknown field `{name}`")).about(name).with_help(help)));
        }
        Fields { problems: self, whole: data, entries }
    }

    /// In the order of the source, errors first, without repeats.
    pub fn finish(self) -> Vec<Fault> {
        let mut found = self.found.into_inner();
        found
            .sort_by_cached_key(|Problem { fault, place }| (fault.is_warning(), place.pos, fault.message().to_owned()));
        found.dedup_by(|a, b| a.fault == b.fault && a.place.pos == b.place.pos);
        let mut faults = Vec::new();
        for Problem { fault, place } in found.into_iter().take(MOST_REPORTED) {
            // The checks are shared with running scripts, and so give that kind.
            let kind = if fault.kind() == FaultKind::Script { FaultKind::Declaration } else { fault.kind() };
            faults.push(self.sources.place(fault.of_kind(kind), place.pos, &place.path));
        }
        faults
    }
}

/// One declared table. Reading a field that is wrong notes the problem, and goes on as if it were left out.
pub struct Fields<'d> {
    pub problems: &'d Problems<'d>,
    pub whole: &'d Data,
    pub entries: Vec<(&'d str, &'d Data)>,
}

impl<'d> Fields<'d> {
    /// A field whose `false` is a value.
    pub fn raw(&self, name: &str) -> Option<&'d Data> {
        self.entries.iter().find(|(key, _)| *key == name).map(|&(_, data)| data)
    }

    /// A field that `false` clears.
    pub fn get(&self, name: &str) -> Option<&'d Data> {
        self.raw(name).filter(|data| !data.is_false())
    }

    pub fn read<T>(&self, name: &str, read: impl FnOnce(&'d Data) -> Checked<T>) -> Option<T> {
        self.problems.ok(read(self.get(name)?))
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.problems.ok(self.raw(name)?.read(Scalar::flag))
    }

    pub fn hooks(&self, name: &str) -> Hooks {
        self.read(name, Data::hooks).unwrap_or_default()
    }
}
