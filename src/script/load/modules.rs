//! Compiles and runs the scripts, each once, and answers `require`.

use crate::content::Scalar;
use crate::fault::{Fault, FaultKind, Faults, shorten};
use crate::pack::Pos;
use crate::script::host::{Host, Module, Native, Registry, Returns, Stack, chunk_name, syntax_fault};
use crate::script::lua::{Index, Vm};

/// Compiles every script before any runs, so that one load reports all syntax errors.
pub fn compile_all(vm: &Vm<Host>) -> Result<(), Faults> {
    let stack = vm.stack();
    let host = stack.host();
    let mut faults = Vec::new();
    for pack in 0..host.sources.pack_names().count() {
        let globals = push_globals(stack, pack)?;
        for index in (0..host.sources.scripts.len()).filter(|&index| host.sources.scripts[index].pack == pack) {
            let _stretch = vm.start_stretch();
            let Err(fault) = compile(stack, index, globals) else { continue };
            let is_late = fault.kind() == FaultKind::Time;
            faults.push(fault);
            if is_late {
                break;
            }
        }
        stack.set_top(0);
    }
    if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
}

/// Pushes what a pack's scripts see as their globals.
fn push_globals(stack: Stack, pack: usize) -> Result<Index, Fault> {
    stack.call_prelude("environment", || {
        stack.push_table(0, 0);
        stack.push_copy(-1);
        stack.store_in(Registry::Globals, pack as i64);
        stack.push_integer(pack as i64);
        stack.push_closure(&Native::new(require), 1);
    })
}

fn compile(stack: Stack, index: usize, globals: Index) -> Result<(), Fault> {
    let host = stack.host();
    let script = &host.sources.scripts[index];
    let compiled = stack.compile(&script.text, &chunk_name(&host.sources, index), Some(globals));
    if stack.meter().is_spent() {
        let message = format!("this file takes more than {} ms to compile", stack.meter().limit().as_millis());
        let help = "keep long runs of cases in a table".to_owned();
        return Err(Fault::new(message).of_kind(FaultKind::Time).in_file(&script.label).with_help(help));
    }
    compiled.map_err(|message| syntax_fault(host, index, &message))?;
    if let Some(loading) = host.loading.borrow_mut().as_mut() {
        loading.modules.push(Module::Waiting(stack.register()));
    }
    Ok(())
}

pub fn run_all(stack: Stack) -> Result<(), Faults> {
    let mut faults = Vec::new();
    for index in 0..stack.host().sources.scripts.len() {
        // A file that another has required fails once, not twice.
        if let Err(fault) = run(stack, index)
            && !faults.contains(&fault)
        {
            faults.push(fault);
        }
        stack.set_top(0);
        // The files that are left must not be skipped in silence.
        if let Err(fault) = stack.check() {
            if faults.is_empty() {
                faults.push(at_the_start(stack.host(), fault, index));
            }
            break;
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
}

/// Places a fault on a script's first line, unless it has a better place.
fn at_the_start(host: &Host, fault: Fault, index: usize) -> Fault {
    if fault.file().is_some() { fault } else { host.sources.place(fault, Pos { script: index as u32, line: 1 }, "") }
}

/// Changes how far a script has got, and gives what it was before. Once loading is over, all are done.
fn advance(host: &Host, index: usize, module: Module) -> Module {
    match host.loading.borrow_mut().as_mut() {
        Some(loading) => std::mem::replace(&mut loading.modules[index], module),
        None => Module::Done,
    }
}

/// Runs a script unless it has run, and keeps what it returns.
fn run(stack: Stack, index: usize) -> Result<(), Fault> {
    let host = stack.host();
    let result = match advance(host, index, Module::Running) {
        Module::Running => {
            let path = &host.sources.scripts[index].path;
            return Err(Fault::new(format!("circular require: `{path}` is still loading")));
        }
        Module::Waiting(chunk) => match stack.call_for_value(|| stack.push_registered(chunk)) {
            Ok(_) => {
                stack.store_in(Registry::Modules, index as i64);
                Ok(())
            }
            Err(fault) => Err(at_the_start(host, fault, index)),
        },
        Module::Failed(fault) => Err(fault),
        Module::Done => Ok(()),
    };
    advance(host, index, result.clone().map_or_else(Module::Failed, |()| Module::Done));
    result
}

/// The upvalue is the pack that asks.
fn require(host: &Host, stack: Stack) -> Returns {
    let pack = stack.as_integer(stack.upvalue(1)).unwrap_or(0) as usize;
    let name = shorten(stack.scalar(1).get().text("require")?, 1000);
    let index = host.sources.module(pack, &name)?;
    run(stack, index)?;
    if stack.is_nil(stack.push_from(Registry::Modules, index as i64)) { stack.give(Scalar::Bool(true)) } else { Ok(1) }
}
