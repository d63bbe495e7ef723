//! Reads all that exists once the scripts have loaded, and says what each part is known by in a later version.

use super::modules::module_key;
use crate::digest::Digest;
use crate::heap::{self, File, Heap, Item, Program};
use crate::pack::Sources;
use crate::script::context::{Module, Registry, Stack, Test};
use crate::script::lua::{Kind, Raw};
use crate::script::mirror::LoadReader;
use rustc_hash::FxHashMap;
use std::sync::Arc;

// What a path can start from. 3 and 4 are a declaration's metatable and a spawn rule.
const FROM_A_LOCAL: u64 = 0;
const FROM_A_GLOBAL: u64 = 1;
const FROM_A_MODULE: u64 = 2;
const FROM_THE_ENGINE: u64 = 5;

/// Values, each with its name.
type Named = Vec<(u64, Item)>;

fn name_of_script(sources: &Sources, from: u64, index: usize) -> u64 {
    let script = &sources.scripts[index];
    let pack = Digest::of(from, sources.pack_name(script.pack).as_bytes());
    Digest::of(pack, script.path.as_bytes())
}

pub fn read(stack: Stack, tests: &[Test]) -> Arc<Program> {
    let context = stack.context();
    let sources = &context.sources;
    let mut reader = LoadReader::new(stack);
    let mut files = Vec::new();
    for (index, module) in context.modules.borrow().iter().enumerate() {
        if let Module::Done(slot) = *module
            && let Raw::Object(chunk) = stack.registered(slot)
        {
            let name = name_of_script(sources, FROM_A_LOCAL, index);
            files.push(File { name, label: sources.scripts[index].label.clone(), code: reader.add_file(chunk) });
        }
    }

    let mut engine = |name: &str, table: Registry| {
        (Digest::of(FROM_THE_ENGINE, name.as_bytes()), reader.add(stack.registered(table as u32)))
    };
    let [modules, globals, contact, prelude] = [
        engine("modules", Registry::Modules),
        engine("globals", Registry::Globals),
        engine("contact", Registry::ContactMetatable),
        engine("prelude", Registry::Prelude),
    ];
    let mut environments = Named::new();
    for (pack, name) in (0..).zip(sources.pack_names()) {
        let environment = stack.registry_table(Registry::Environments).get(Raw::Int(pack));
        environments.push((Digest::of(FROM_A_GLOBAL, name.as_bytes()), reader.add(environment)));
    }
    let [mut functions, mut tables, mut test_bodies]: [Named; 3] = Default::default();
    let mut callbacks = FxHashMap::default();
    for slot in context.registered.slots() {
        let value = stack.registered(slot);
        let list = match value {
            Raw::Object(table) if table.kind() == Kind::Table => &mut tables,
            _ if tests.binary_search_by_key(&slot, |test| test.body).is_ok() => &mut test_bodies,
            _ => &mut functions,
        };
        let item = reader.add(value);
        callbacks.insert(slot, item);
        list.push((context.registered.names.borrow().get(&slot).copied().unwrap_or_default(), item));
    }

    reader.finish(|loaded| {
        // Names that a script chose come first, because they make the paths that outlast an edit.
        let chosen = [own_globals(loaded, globals.1, &environments), results(loaded, sources, modules.1)].concat();
        let rounds = [[&chosen[..], &functions].concat(), tables.clone(), vec![contact]];
        let paths = heap::paths(loaded, &files, &rounds);
        let roots = [environments, vec![modules], functions, tables, test_bodies, vec![contact, prelude]].concat();
        let roots = roots.into_iter().filter_map(|(name, item)| Some((name, item.object()?))).collect();
        loaded.to_program(paths, callbacks, roots, files)
    })
}

/// The globals that the packs have set.
fn own_globals(heap: &Heap, by_pack: Item, environments: &Named) -> Named {
    let mut named = Named::new();
    for (pack, &(of_pack, _)) in (0..).zip(environments) {
        let globals = heap.table(by_pack).and_then(|all| heap.table(all.get(Item::Int(pack))));
        for (key, value) in globals.map(|globals| heap.sorted_entries(globals)).unwrap_or_default() {
            if let Item::Text(name, _) = key {
                named.push((Digest::of(of_pack, heap.text(name)), value));
            }
        }
    }
    named
}

/// What each script has returned.
fn results(heap: &Heap, sources: &Sources, modules: Item) -> Named {
    let result = |index| heap.table(modules).map_or(Item::Nil, |all| all.get(Item::name(&module_key(sources, index))));
    (0..sources.scripts.len()).map(|index| (name_of_script(sources, FROM_A_MODULE, index), result(index))).collect()
}
