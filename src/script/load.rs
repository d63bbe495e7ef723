//! Runs every script once in a fresh sandbox, and turns what they declared into content.

use super::declare::{self, Module};
use super::handles::Members;
use super::host::{Loaded, Shelf, natives};
use super::vm::{Returns, Stack, Vm};
use super::{Host, Script, constants, data, errors, handles, library, strings};
use crate::content::{self, Scalar};
use crate::digest::Digest;
use crate::fault::{Fault, Faults};
use crate::limits;
use crate::pack::Sources;
use crate::render::Atlas;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A name that fits in Lua's messages whole, and says nothing of where the pack is.
fn chunk_name(sources: &Sources, index: usize) -> String {
    let script = &sources.scripts[index];
    let name = format!("{}/{}", sources.pack_name(script.pack), script.path);
    if name.len() < 50 { name } else { format!("{index}..{}", &name[name.ceil_char_boundary(name.len() - 40)..]) }
}

impl Script {
    pub fn load(sources: &Arc<Sources>, quiet: bool) -> Result<Self, Faults> {
        let chunks =
            (0..sources.scripts.len()).map(|index| (chunk_name(sources, index).into_bytes(), index as u32)).collect();
        let vm = Vm::new(Host::new(sources.clone(), chunks));
        let mut script = Self { vm, tests: Vec::new(), watched: Vec::new(), costs: RefCell::new(None) };
        let (stack, host) = (script.vm.stack(), script.vm.stack().host());
        host.quiet.set(quiet);
        run_prelude(stack)?;
        compile_all(stack)?;
        let watch = script.watch();
        let mut faults: Vec<Fault> = Vec::new();
        for index in 0..sources.scripts.len() {
            // A file that another has required fails once, not twice.
            faults.extend(run_module(stack, index).err().filter(|fault| !faults.contains(fault)));
            stack.set_top(0);
            if stack.check().is_err() {
                break;
            }
        }
        let loading = host.loading.take().expect("it loads once");
        if faults.is_empty() {
            let bare = |(pos, call): (_, String)| {
                sources.place(Fault::new(format!("{call} needs a table of fields after it")), pos, "")
            };
            faults.extend(loading.begun.into_iter().flatten().take(10).map(bare));
        }
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        call_prelude(stack, "seal", || {}, |_| ())?;
        drop(watch);

        let content = Arc::new(content::build(&loading.declarations, sources)?);
        let register = |rule: &content::SpawnRule| {
            data::push(stack, &rule.table)?;
            let metatable = stack.push_table(0, 1);
            natives!(stack, metatable, { "__index" => missing_from_rule });
            stack.set_metatable(-2);
            let number = stack.register();
            host.table_paths.borrow_mut().insert(number, Digest::of(4, content.kinds[rule.kind].name.as_bytes()));
            Ok::<_, Fault>(number)
        };
        let rules = content
            .spawners
            .iter()
            .map(|spawner| spawner.rules.iter().map(register).collect())
            .collect::<Result<_, _>>()?;
        let watched = constants::survey(stack, &loading.tests)?;
        let (atlas, members) = (Arc::new(Atlas::new(Some(&content))), Members::new(stack, &content));
        host.loaded.get_or_init(|| Loaded { content, atlas, members, rules });
        (script.watched, script.tests) = (watched, loading.tests);
        Ok(script)
    }
}

/// A rule may lack a field that any rule can have. Other names are misspelt.
fn missing_from_rule(_: &Host, stack: Stack) -> Returns {
    if stack.scalar(2).text("").is_ok_and(|name| content::RULE_FIELDS.contains(&name)) {
        return stack.give(Scalar::Nil);
    }
    errors::not_among(stack, "rule", 1..=1)
}

/// Calls one of the functions that the prelude returned.
pub fn call_prelude<T>(
    stack: Stack,
    name: &str,
    arguments: impl FnOnce(),
    read: impl FnOnce(i32) -> T,
) -> Result<T, Fault> {
    let push = || {
        let prelude = stack.push_shelf(Shelf::Prelude);
        stack.field(prelude, name);
        stack.keep_top_at(prelude);
        arguments();
    };
    stack.call(push, read)
}

fn run_prelude(stack: Stack) -> Result<(), Fault> {
    use Shelf::*;
    for shelf in [Boxed, Constants, Paths, Prelude, Modules, Globals, Names, ContactMetatable, Copies] {
        stack.clear_shelf(shelf);
    }
    handles::install(stack);
    let push = || {
        stack.compile(include_str!("prelude.lua"), errors::PRELUDE_CHUNK, false).expect("the prelude compiles");
        let native = stack.push_table(0, 0);
        natives!(stack, native, { "unknown" => errors::unknown, "fail" => errors::fail, "catch" => errors::catch });
        library::install(stack, native);
        strings::install(stack, native);
        super::testing::install(stack, native);
        declare::install(stack, stack.push_table(0, 0));
    };
    stack.call(push, |_| stack.register_as(Prelude as u32))
}

/// Compiles every script before any runs, so that one load reports all syntax errors.
fn compile_all(stack: Stack) -> Result<(), Faults> {
    let host = stack.host();
    let (sources, mut faults) = (&host.sources, Vec::new());
    for pack in 0..sources.pack_names().count() {
        let arguments = || {
            stack.push_table(0, 0);
            stack.push_copy(-1);
            stack.shelve(Shelf::Globals, pack as i64);
            stack.push(Scalar::Int(pack as i64));
            stack.push_closure(require, 1);
        };
        let compile = |_| {
            for (index, script) in sources.scripts.iter().enumerate().filter(|(_, script)| script.pack == pack) {
                let _watch = stack.watchdog().watch();
                match stack.compile(&script.text, &chunk_name(sources, index), true) {
                    _ if stack.watchdog().expired.load(Relaxed) => {
                        let message =
                            format!("this file takes more than {} ms to compile", limits::script_time().as_millis());
                        let help = "keep long runs of cases in a table".to_owned();
                        return faults.push(Fault::new(message).in_file(&script.label).with_help(help));
                    }
                    Ok(()) => host
                        .loading
                        .borrow_mut()
                        .iter_mut()
                        .for_each(|all| all.modules.push(Module::Waiting(stack.register()))),
                    Err(message) => faults.push(errors::syntax(host, index as u32, &message)),
                }
            }
        };
        call_prelude(stack, "environment", arguments, compile)?;
    }
    if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
}

/// Runs a script unless it has run, and pushes what it returned.
fn run_module(stack: Stack, index: usize) -> Result<(), Fault> {
    let host = stack.host();
    let swap =
        |module| host.loading.borrow_mut().as_mut().map(|all| std::mem::replace(&mut all.modules[index], module));
    let result = match swap(Module::Running) {
        Some(Module::Waiting(chunk)) => {
            stack.call(|| stack.push_registered(chunk), |_| stack.shelve(Shelf::Modules, index as i64))
        }
        Some(Module::Running) => {
            let path = &host.sources.scripts[index].path;
            return Err(Fault::new(format!("circular require: `{path}` is still loading")));
        }
        Some(Module::Failed(fault)) => Err(fault),
        Some(Module::Done) | None => Ok(()),
    };
    let start = crate::pack::Pos { script: index as u32, line: 1 };
    let result =
        result.map_err(|fault| if fault.file().is_none() { host.sources.place(fault, start, "") } else { fault });
    swap(result.clone().map_or_else(Module::Failed, |()| Module::Done));
    result.map(|()| stack.push_from(Shelf::Modules, index as i64))
}

fn require(host: &Host, stack: Stack) -> Returns {
    let pack = stack.as_integer(Stack::bound(1)).unwrap_or(0) as usize;
    let name = crate::fault::shorten(stack.scalar(1).text("require")?, 1000);
    run_module(stack, host.sources.module(pack, &name)?)?;
    if matches!(stack.scalar(-1), Scalar::Nil) { stack.give(Scalar::Bool(true)) } else { Ok(1) }
}
