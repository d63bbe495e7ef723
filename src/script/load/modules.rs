//! Compiles and runs the scripts, each once, and answers `require`.

use crate::digest::Digest;
use crate::fault::{Fault, FaultKind, Faults, shorten};
use crate::pack::{Pos, Sources};
use crate::script::context::{Context, Module, Native, Registry, Returns, Stack, Stream, chunk_name, syntax_fault};
use crate::script::lua::{Index, Vm};
use crate::world::Random;
use crate::{limits, meter};

/// Compiles every script but the libraries' before any runs, so that one load reports all syntax errors.
pub fn compile_all(vm: &Vm<Context>) -> Result<(), Faults> {
    let stack = vm.stack();
    let context = stack.context();
    for pack in 0..context.sources.pack_names().count() {
        make_globals(stack, pack)?;
    }
    let mut faults = Vec::new();
    for (index, script) in context.sources.scripts.iter().enumerate() {
        let _scope = vm.start_metered_scope();
        let module = if script.is_library {
            Ok(Module::Unused)
        } else {
            compile(stack, index).map(|_| Module::Waiting(stack.register()))
        };
        match module {
            Ok(module) => context.modules.borrow_mut().push(module),
            Err(fault) => faults.push(context.sources.with_library_note(fault)),
        }
        if faults.last().is_some_and(|fault| fault.kind() == FaultKind::Time) {
            break;
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
}

/// Makes what a pack's scripts see as their globals.
fn make_globals(stack: Stack, pack: usize) -> Result<(), Fault> {
    stack.call_prelude("environment", || {
        stack.push_integer(pack as i64);
        stack.push_table(0, 0);
        stack.push_copy(-1);
        stack.store_in(Registry::Globals, pack as i64);
        stack.push_integer(pack as i64);
        stack.push_closure(&Native::new(require), 1);
    })?;
    stack.store_in(Registry::Environments, pack as i64);
    Ok(())
}

/// Pushes a script's chunk, and gives its index.
fn compile(stack: Stack, index: usize) -> Result<Index, Fault> {
    let context = stack.context();
    let script = &context.sources.scripts[index];
    if let Some(fault) = &script.unreadable {
        return Err(fault.clone());
    }
    let globals = stack.push_from(Registry::Environments, script.pack as i64);
    let compiled = stack.compile(script.code().as_bytes(), &chunk_name(&context.sources, index), Some(globals));
    stack.keep_top_at(globals);
    if meter::is_spent() {
        let message = format!("this file takes more than {} ms of work to compile", limits::work_milliseconds());
        let help = "keep long runs of cases in a table".to_owned();
        return Err(Fault::new(message).of_kind(FaultKind::Time).in_file(&script.label).with_help(help));
    }
    compiled.map(|()| globals).map_err(|message| syntax_fault(context, index, &message))
}

pub fn run_all(stack: Stack) -> Result<(), Faults> {
    let sources = &stack.context().sources;
    let mut faults = Vec::new();
    for (index, script) in sources.scripts.iter().enumerate().filter(|(_, script)| !script.is_library) {
        // A file that another has required fails once, not twice.
        if let Err(fault) = run(stack, index, &script.module_name())
            && !faults.contains(&fault)
        {
            faults.push(fault);
        }
        stack.set_top(0);
        // The files that are left must not be skipped in silence.
        if let Err(fault) = stack.check() {
            if faults.is_empty() {
                faults.push(at_the_start(stack.context(), fault, index));
            }
            break;
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    Err(Faults(faults.into_iter().map(|fault| sources.with_library_note(fault)).collect()))
}

/// Places a fault on a script's first line, unless it has a better place.
fn at_the_start(context: &Context, fault: Fault, index: usize) -> Fault {
    if fault.file().is_some() { fault } else { context.sources.place(fault, Pos { script: index as u32, line: 1 }, "") }
}

/// Changes how far a script has got, and gives what it was before.
fn advance(context: &Context, index: usize, module: Module) -> Module {
    std::mem::replace(&mut context.modules.borrow_mut()[index], module)
}

/// What the table of modules has a script's result under.
pub fn module_key(sources: &Sources, index: usize) -> String {
    let script = &sources.scripts[index];
    format!("{}/{}", sources.pack_name(script.pack), script.path)
}

fn push_result(stack: Stack, key: &str) -> Index {
    stack.push_field(stack.push_registry(Registry::Modules), key)
}

/// Runs a script unless it has run, and pushes what it has returned. `name` is what it was asked for by.
fn run(stack: Stack, index: usize, name: &str) -> Result<(), Fault> {
    let context = stack.context();
    let key = module_key(&context.sources, index);
    let run_chunk = |slot: u32| {
        stack.push_registered(slot);
        call_chunk(stack, index, name, &key).map(|()| slot)
    };
    let chunk = match advance(context, index, Module::Running) {
        Module::Running => {
            let path = &context.sources.scripts[index].path;
            return Err(Fault::new(format!("circular require: `{path}` is still loading")));
        }
        Module::Unused | Module::Late if context.loaded.get().is_some() => {
            let result = run_during_play(stack, index, name);
            advance(context, index, Module::Late);
            return result;
        }
        Module::Unused | Module::Late => compile(stack, index).and_then(|_| run_chunk(stack.register())),
        Module::Waiting(slot) => run_chunk(slot),
        Module::Failed(fault) => Err(fault),
        Module::Done(slot) => Ok(slot),
    };
    advance(context, index, chunk.clone().map_or_else(Module::Failed, Module::Done));
    push_result(stack, &key);
    chunk.map(drop)
}

/// Calls the chunk on top, and keeps its result under `key`.
fn call_chunk(stack: Stack, index: usize, name: &str, key: &str) -> Result<(), Fault> {
    let context = stack.context();
    let chunk = stack.top();
    let modules = stack.push_registry(Registry::Modules);
    context.loading.borrow_mut().iter_mut().for_each(|loading| loading.running.push(index as u32));
    let called = stack.call_for_value(|| {
        stack.push_copy(chunk);
        stack.push_str(name);
        stack.push_str(&format!("./{}", context.sources.scripts[index].path));
    });
    context.loading.borrow_mut().iter_mut().for_each(|loading| _ = loading.running.pop());
    if stack.is_nil(called.map_err(|fault| at_the_start(context, fault, index))?) {
        stack.push_bool(true);
    }
    stack.set_field(modules, key);
    stack.set_top(chunk - 1);
    Ok(())
}

/// For a library that no file has required while loading. A save of its file makes it run again.
fn run_during_play(stack: Stack, index: usize, name: &str) -> Result<(), Fault> {
    let context = stack.context();
    let text = context.sources.scripts[index].text.as_bytes();
    meter::charge(text.len() / 8);
    let key = format!("{} {:x}", module_key(&context.sources, index), Digest::of(0, text));
    if stack.is_nil(push_result(stack, &key)) {
        // It has the random numbers of a load.
        let stream = context.stream.replace(Stream::Throwaway(Random::default()));
        let result = compile(stack, index).and_then(|_| call_chunk(stack, index, name, &key));
        context.stream.set(stream);
        result?;
        push_result(stack, &key);
    }
    Ok(())
}

/// The upvalue is the pack that asks. Lua's own gives the file's path too, but a pack may have `{ require "a" }`.
fn require(context: &Context, stack: Stack) -> Returns {
    let pack = stack.as_integer(stack.upvalue(1)).unwrap_or(0) as usize;
    let name = shorten(stack.scalar(1).get().text("require")?, 1000);
    meter::charge(500);
    run(stack, context.sources.module(pack, &name)?, &name)?;
    Ok(1)
}
