//! The declarations that the scripts made, brought to their final form: each name once, with patches and `extends`
//! merged in.

use super::merge::{Mode, merge};
use super::problems::Problems;
use super::scopes::{Declare, PREFIXES, Scopes};
use crate::fault::{Fault, suggest};
use crate::limits;
use crate::pack::{Pos, Sources};
use crate::values::{Callback, Data, Place};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone)]
pub struct Declaration {
    pub what: Declare,
    /// Empty for `game` and `collide`.
    pub name: String,
    /// For `collide`: its two layers or types.
    pub sides: Vec<Data>,
    pub table: Data,
    /// Whether the type was declared with `formation`.
    pub is_formation: bool,
}

impl Declaration {
    /// The name that `patch` knows this by, if it has one.
    fn key(&self) -> Option<String> {
        match self.what {
            Declare::Game => Some("game".to_owned()),
            Declare::Patch | Declare::Collide => None,
            what => Some(key_of(what, &self.name)),
        }
    }

    /// That of the file that was loading, though another pack's helper may have made the call.
    pub fn pack(&self, sources: &Sources) -> usize {
        let Place { pos, loaded_by, .. } = self.table.place;
        sources.pack_at(Pos { script: loaded_by.unwrap_or(pos.script), ..pos })
    }

    /// A field of the table, unless `false` has cleared it.
    pub(super) fn field(&self, name: &str) -> Option<&Data> {
        self.table.as_table()?.get_if_set(name)
    }
}

fn key_of(what: Declare, name: &str) -> String {
    what.prefix().map_or_else(|| name.to_owned(), |prefix| format!("{prefix}:{name}"))
}

/// Two mods have patched the same field.
#[derive(Clone, PartialEq)]
pub struct Conflict {
    /// The one whose value counts comes second.
    pub packs: [usize; 2],
    /// What was patched, and its field.
    pub subject: String,
    pub field: Arc<str>,
}

/// The named declarations in load order, under their stored names.
#[derive(Default)]
pub struct Named {
    all: Vec<Declaration>,
    by_key: BTreeMap<String, usize>,
    /// The plain functions that patches give as conditions, where there is none unless one is inherited.
    first_conditions: Vec<Callback>,
    pub scopes: Arc<Scopes>,
    pub conflicts: Vec<Conflict>,
}

impl Named {
    pub fn resolve(declarations: &[Declaration], problems: &Problems) -> Self {
        let mut named = Self::collect(declarations, problems);
        named.apply_patches(declarations, problems);
        named.apply_extends(Declare::Entity, problems);
        named.apply_extends(Declare::Tilemap, problems);
        named
    }

    pub fn of(&self, what: Declare) -> impl Iterator<Item = &Declaration> {
        self.all.iter().filter(move |declaration| declaration.what == what)
    }

    pub fn names(&self, what: Declare) -> Vec<String> {
        self.of(what).map(|declaration| declaration.name.clone()).collect()
    }

    fn collect(declarations: &[Declaration], problems: &Problems) -> Self {
        let sources = problems.sources;
        let with_names =
            declarations.iter().filter(|declared| declared.what != Declare::Game && declared.key().is_some());
        let owned = with_names.map(|declared| (declared.what, declared.name.as_str(), declared.pack(sources)));
        let mut named = Self { scopes: Arc::new(Scopes::new(owned, sources)), ..Self::default() };
        // The game is not one of those that the limit counts.
        let mut counted = 0;
        let mut copies = BTreeSet::new();
        for declaration in declarations {
            let Some(key) = declaration.key() else { continue };
            let Declaration { name, table, .. } = declaration;
            if declaration.what != Declare::Game {
                // A goal's name is a sentence.
                let has_a_colon = name.contains(':') && declaration.what != Declare::Goal;
                if key == "game" || name.is_empty() || has_a_colon {
                    let message = format!("`{name}` cannot be a name: it is empty, holds `:`, or is `game`");
                    problems.add(table.problem(Fault::new(message).about(name)));
                    continue;
                }
                counted += 1;
                if counted == limits::TYPES + 1 {
                    let message = format!("more than {} types, sprites, sounds and spawners", limits::TYPES);
                    problems.add(table.problem(Fault::past_limit(message)));
                }
                if counted > limits::TYPES {
                    continue;
                }
            }
            let name = named.scopes.stored_name(declaration.what, name, declaration.pack(sources)).to_owned();
            let declaration = Declaration { name, ..declaration.clone() };
            let key = declaration.key().unwrap_or(key);
            if let Some(&first) = named.by_key.get(&key) {
                let places = [&named.all[first].table, table];
                if let Some([original, copy]) = original_and_copy(places, problems) {
                    if copies.insert(copy.place.pos.script) {
                        problems.add(copy.problem(copied_file(&key, original, problems)));
                    }
                    continue;
                }
                let first = problems.sources.describe(named.all[first].table.place.pos);
                let fault = Fault::new(format!("`{key}` is declared twice"))
                    .about(&key)
                    .with_note(format!("it is first declared at {first}"))
                    .with_help(format!("to change it, write patch \"{key}\" {{ ... }}"));
                problems.add(table.problem(fault));
                continue;
            }
            named.by_key.insert(key, named.all.len());
            named.all.push(declaration);
        }
        named
    }

    /// The place of what a patch names.
    fn target_of(&self, patch: &Declaration) -> Result<usize, Fault> {
        let name = &patch.name;
        let with_prefix =
            |&(what, prefix): &(Declare, &str)| Some((what, name.strip_prefix(prefix)?.strip_prefix(':')?));
        let (what, rest) = PREFIXES.iter().find_map(with_prefix).unwrap_or((Declare::Entity, name));
        let key = key_of(what, self.scopes.resolve(what, rest, &patch.table.place)?);
        self.by_key.get(&key).copied().ok_or_else(|| {
            let fault = Fault::new(format!("there is no `{name}` to patch")).about(name);
            fault.with_help(suggest(name, self.by_key.keys()))
        })
    }

    fn apply_patches(&mut self, declarations: &[Declaration], problems: &Problems) {
        // Where each field of each declaration was last patched.
        let mut patched: BTreeMap<(usize, Arc<str>), Place> = BTreeMap::new();
        for patch in declarations.iter().filter(|declaration| declaration.what == Declare::Patch) {
            let name = &patch.name;
            let Some(target) = problems.ok(patch.table.read(|_, _| self.target_of(patch))) else { continue };
            merge(&mut self.all[target].table, &patch.table, Mode::Patch, &mut |value, replaced| {
                let earlier = patched.insert((target, value.place.path.clone()), value.place.clone());
                if let Some(earlier) = earlier.filter(|_| value.call_of("also").is_none()) {
                    self.conflicts.extend(warn_of_rival_patches(name, &earlier, value, problems));
                }
                if let Some(condition) = as_condition(value) {
                    self.first_conditions.extend(replaced.is_none().then_some(condition));
                    refuse_lost_condition(name, replaced, value, problems);
                }
            });
        }
    }

    fn apply_extends(&mut self, what: Declare, problems: &Problems) {
        let sizes: Vec<usize> = self.all.iter().map(|declaration| declaration.table.size()).collect();
        let names = self.names(what);
        let mut values = 0;
        let mut heirs = Vec::new();
        for index in (0..self.all.len()).filter(|&index| self.all[index].what == what) {
            let line = self.line_of_descent(index, &names, problems);
            values += line.iter().map(|&member| sizes[member]).sum::<usize>();
            if values > limits::DECLARED_VALUES {
                let limit = limits::DECLARED_VALUES;
                let fault =
                    Fault::past_limit(format!("with what they inherit, the types hold more than {limit} values"));
                problems.add(self.all[index].table.problem(fault));
                break;
            }
            let line: Vec<&Declaration> = line.iter().map(|&member| &self.all[member]).collect();
            let [descendants @ .., eldest] = &line[..] else { continue };
            if descendants.is_empty() {
                continue;
            }
            let mut merged = eldest.table.clone();
            for heir in descendants.iter().rev() {
                merge(&mut merged, &heir.table, Mode::Extend, &mut |value, inherited| {
                    if as_condition(value).is_some_and(|condition| self.first_conditions.contains(&condition)) {
                        refuse_lost_condition(&heir.name, inherited, value, problems);
                    }
                });
            }
            heirs.push((index, merged));
            warn_of_lost_layer(&line, problems);
        }
        for (index, merged) in heirs {
            self.all[index].table.value = merged.value;
        }
    }

    /// A type or a map, the one that it extends, and so on.
    fn line_of_descent(&self, heir: usize, names: &[String], problems: &Problems) -> Vec<usize> {
        let what = self.all[heir].what;
        let mut line = vec![heir];
        let mut last = heir;
        while let Some(extends) = self.all[last].field("extends") {
            let Some(found) = problems.ok(self.scopes.read(what, names, extends)) else { break };
            last = self.by_key[&key_of(what, &names[found])];
            if line.contains(&last) || line.len() == limits::NESTING {
                let message = format!("`extends` goes in a circle, or more than {} deep", limits::NESTING);
                problems.add(extends.error(message));
                break;
            }
            line.push(last);
        }
        line
    }
}

/// The function, if this is a plain one in `allow`, `ready` or `when`.
fn as_condition(value: &Data) -> Option<Callback> {
    value.as_callback().filter(|_| matches!(&*value.place.path, "allow" | "ready" | "spawn.when"))
}

/// A patch's callbacks run beside the original's, so whoever patches a condition is likely to expect the same.
fn refuse_lost_condition(name: &str, replaced: Option<&Data>, value: &Data, problems: &Problems) {
    let Some(replaced) = replaced.filter(|replaced| !replaced.is_false()) else { return };
    let path = &value.place.path;
    let help = "write also(function ... end) to keep both, or replace(function ... end) to drop that one";
    let fault = Fault::new(format!("`{name}` has a condition in `{path}` already"))
        .with_note(format!("it is given at {}", problems.sources.describe(replaced.place.pos)))
        .with_help(help.to_owned());
    problems.add(value.problem(fault));
}

fn warn_of_rival_patches(name: &str, earlier: &Place, later: &Data, problems: &Problems) -> Option<Conflict> {
    let sources = problems.sources;
    let first = sources.pack_at(earlier.pos);
    let second = sources.pack_at(later.place.pos);
    if first == second || first == sources.game_pack() {
        return None;
    }
    let conflict = Conflict { packs: [first, second], subject: name.to_owned(), field: later.place.path.clone() };
    let first = sources.pack_name(first);
    let second = sources.pack_name(second);
    let path = &later.place.path;
    let message = format!("`{first}` and `{second}` both patch `{path}` of `{name}`; `{second}` loads later and wins");
    let note = format!("the other patch is at {}", sources.describe(earlier.pos));
    problems.add(later.problem(Fault::new(message).with_note(note).warning()));
    Some(conflict)
}

/// `bullet "big" { extends = "bolt" }` is in the layer `bullet`, even if `bolt` has chosen another.
fn warn_of_lost_layer(line: &[&Declaration], problems: &Problems) {
    fn layer_of(declaration: &Declaration) -> Option<&Data> {
        declaration.table.as_table()?.get("layer")
    }
    // The layer that `bullet` and its like imply has no key that leads to it.
    let is_written = |layer: &Data| !layer.place.path.is_empty();
    let [heir, ancestors @ ..] = line else { return };
    let Some(implied) = layer_of(heir).filter(|layer| !is_written(layer)) else { return };
    let Some((parent, chosen)) = ancestors.iter().find_map(|parent| Some((&parent.name, layer_of(parent)?))) else {
        return;
    };
    if let (Ok(own), Ok(lost)) = (implied.text(), chosen.text())
        && is_written(chosen)
        && own != lost
    {
        let name = &heir.name;
        let fault = Fault::new(format!("`{name}` is in the layer `{own}`, not in `{lost}` as `{parent}` is"));
        let help = format!("write entity \"{name}\" to keep `{lost}`, or add layer = \"{own}\" if this is meant");
        problems.add(implied.problem(fault.about(name).with_help(help).warning()));
    }
}

/// A file manager names a copy after its original, as in `barrel - Copy.lua` or `barrel (1).lua`.
fn original_and_copy<'d>([a, b]: [&'d Data; 2], problems: &Problems) -> Option<[&'d Data; 2]> {
    let script_of = |table: &Data| problems.sources.scripts.get(table.place.pos.script as usize);
    let is_copied = |&[original, copy]: &[&Data; 2]| {
        let Some((original, copy)) = script_of(original).zip(script_of(copy)) else { return false };
        let addition = original.path.rsplit_once('.').and_then(|(stem, _)| copy.path.strip_prefix(stem));
        original.pack == copy.pack && addition.is_some_and(|rest| rest.starts_with([' ', '-', '_', '(']))
    };
    [[a, b], [b, a]].into_iter().find(is_copied)
}

fn copied_file(name: &str, original: &Data, problems: &Problems) -> Fault {
    let original = problems.sources.line_at(original.place.pos).file;
    let help = "every .lua file in a pack is run, so move the copy out, or give all that it declares other names";
    Fault::new(format!("`{name}` is declared twice: this file looks like a copy of {original}"))
        .about(name)
        .with_help(help.to_owned())
}
