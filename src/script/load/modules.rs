//! Compiles and runs the scripts, each once, and answers `require`.

use crate::fault::{Fault, FaultKind, Faults, shorten};
use crate::pack::Pos;
use crate::script::context::{Context, Module, Native, Registry, Returns, Stack, Stream, chunk_name, syntax_fault};
use crate::script::lua::Vm;
use crate::values::Scalar;
use crate::world::Random;

/// Compiles every script but the libraries' before any runs, so that one load reports all syntax errors.
pub fn compile_all(vm: &Vm<Context>) -> Result<(), Faults> {
    let stack = vm.stack();
    let context = stack.context();
    for pack in 0..context.sources.pack_names().count() {
        make_globals(stack, pack)?;
    }
    let mut faults = Vec::new();
    for (index, script) in context.sources.scripts.iter().enumerate() {
        let _scope = vm.start_timed_scope();
        let module = if script.is_library { Ok(Module::Unused) } else { compile(stack, index).map(Module::Waiting) };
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

/// Gives the chunk's slot in the registry.
fn compile(stack: Stack, index: usize) -> Result<u32, Fault> {
    let context = stack.context();
    let script = &context.sources.scripts[index];
    if let Some(fault) = &script.unreadable {
        return Err(fault.clone());
    }
    let globals = stack.push_from(Registry::Environments, script.pack as i64);
    let compiled = stack.compile(script.code().as_bytes(), &chunk_name(&context.sources, index), Some(globals));
    let chunk = compiled.map(|()| stack.register());
    stack.set_top(globals - 1);
    if stack.meter().is_spent() {
        let message = format!("this file takes more than {} ms to compile", stack.meter().limit().as_millis());
        let help = "keep long runs of cases in a table".to_owned();
        return Err(Fault::new(message).of_kind(FaultKind::Time).in_file(&script.label).with_help(help));
    }
    chunk.map_err(|message| syntax_fault(context, index, &message))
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

/// Runs a script unless it has run, and keeps what it returns. `name` is what it was asked for by.
fn run(stack: Stack, index: usize, name: &str) -> Result<(), Fault> {
    let context = stack.context();
    let result = match advance(context, index, Module::Running) {
        Module::Running => {
            let path = &context.sources.scripts[index].path;
            return Err(Fault::new(format!("circular require: `{path}` is still loading")));
        }
        Module::Unused if context.loaded.get().is_some() => return run_during_play(stack, index, name),
        Module::Unused => compile(stack, index).and_then(|chunk| call_chunk(stack, index, chunk, name)),
        Module::Waiting(chunk) => call_chunk(stack, index, chunk, name),
        Module::Failed(fault) => Err(fault),
        Module::Done => Ok(()),
    };
    advance(context, index, result.clone().map_or_else(Module::Failed, |()| Module::Done));
    result
}

fn call_chunk(stack: Stack, index: usize, chunk: u32, name: &str) -> Result<(), Fault> {
    let context = stack.context();
    let called = stack.call_for_value(|| {
        stack.push_registered(chunk);
        stack.push_str(name);
        stack.push_str(&format!("./{}", context.sources.scripts[index].path));
    });
    called.map_err(|fault| at_the_start(context, fault, index))?;
    stack.store_in(Registry::Modules, index as i64);
    Ok(())
}

/// Runs a library that no file has required while loading.
fn run_during_play(stack: Stack, index: usize, name: &str) -> Result<(), Fault> {
    let context = stack.context();
    // It runs only once, so after a rewind the world's random numbers must not miss it.
    let stream = context.stream.replace(Stream::Throwaway(Random::default()));
    let result = compile(stack, index).and_then(|chunk| call_chunk(stack, index, chunk, name));
    context.stream.set(stream);
    advance(context, index, if result.is_ok() { Module::Done } else { Module::Unused });
    if result.is_ok() {
        let own_line = stack.running_lines().find(|pos| !context.sources.scripts[pos.script as usize].is_library);
        let mut lines = context.late_requires.borrow_mut();
        lines.extend(own_line);
        lines.dedup();
    }
    result
}

pub fn late_require_warnings(context: &Context) -> Vec<Fault> {
    let warn = |&pos: &Pos| {
        let fault = Fault::new("a library is first required here, during play, so what it keeps cannot be rewound");
        context.sources.place(fault.with_help("require it at the top of the file".to_owned()).warning(), pos, "")
    };
    context.late_requires.borrow().iter().map(warn).collect()
}

/// The upvalue is the pack that asks. Lua's own gives the file's path too, but a pack may have `{ require "a" }`.
fn require(context: &Context, stack: Stack) -> Returns {
    let pack = stack.as_integer(stack.upvalue(1)).unwrap_or(0) as usize;
    let name = shorten(stack.scalar(1).get().text("require")?, 1000);
    let index = context.sources.module(pack, &name)?;
    run(stack, index, &name)?;
    if stack.is_nil(stack.push_from(Registry::Modules, index as i64)) { stack.give(Scalar::Bool(true)) } else { Ok(1) }
}
