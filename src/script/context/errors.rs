//! An error's way from where it is raised to the Rust code that called Lua, on which it becomes a fault with a place.

use super::messages::{split_place, with_entities_named};
use super::{Context, Moment, Registry, Stack, Text};
use crate::fault::{Fault, FaultKind};
use crate::pack::Pos;
use crate::script::lua::{self, Failure, Index, Stop, Type};
use crate::{limits, meter};
use std::cell::{Cell, RefCell};

const MOST_MESSAGE_BYTES: usize = 4000;
/// Lua allows about 200 calls through C, and many more within Lua.
const SUSPICIOUS_DEPTH: Index = 150;

/// The place in `Registry::Raised` of what a native has last raised.
const LAST_RAISED: i64 = 1;

/// A script may catch its errors, and make more without end.
const WORK_PER_ERROR: usize = 1000;

#[derive(Default)]
pub struct InFlight {
    /// A native's fault. Lua carries only its message, which scripts can catch and read.
    raised: RefCell<Option<Fault>>,
    /// The fault as the handler has placed it.
    noted: RefCell<Option<Fault>>,
    /// Where the script was when it was first told to stop, and in which scope.
    stopped: RefCell<Option<(u64, Fault)>>,
    /// The addresses of `error` and `assert`, whose messages are the script's own words.
    script_raisers: Cell<[usize; 2]>,
}

impl lua::Embedder for Context {
    type Error = Fault;

    fn push_error(stack: Stack, fault: Fault) {
        meter::charge(WORK_PER_ERROR);
        stack.push_str(fault.message());
        if stack.try_reserve(4) {
            stack.push_copy(-1);
            stack.store_in(Registry::Raised, LAST_RAISED);
        }
        // No handler sees an error while it is still in a script's own coroutine.
        let fault = if stack.is_main_thread() || fault.file().is_some() { fault } else { locate(stack, fault, None) };
        stack.context().in_flight.raised.replace(Some(fault));
    }

    fn note_error(stack: Stack) {
        let in_flight = &stack.context().in_flight;
        let is_from_native = stack.is_same(1, stack.push_from(Registry::Raised, LAST_RAISED));
        let is_passed_on = |fault: &Fault| {
            let Some(text) = stack.text(1).filter(|_| fault.file().is_some()) else { return false };
            split_place(stack.context(), &String::from_utf8_lossy(&text)).1 == fault.message()
        };
        let fault = match in_flight.raised.take().filter(|fault| is_from_native || is_passed_on(fault)) {
            Some(fault) if fault.file().is_some() => fault,
            Some(fault) => locate(stack, fault, None),
            None => from_lua(stack),
        };
        in_flight.noted.replace(Some(fault));
    }

    fn trace(stack: Stack, is_return: bool) {
        stack.observe(if is_return { Moment::Return } else { Moment::Line });
    }

    #[cold]
    fn explain(stack: Stack, failure: Failure) -> Fault {
        match failure {
            Failure::Raised => take_noted(stack),
            Failure::OutOfMemory => locate(stack, out_of_memory(), None),
            Failure::StackOverflow => with_recursion_help(Fault::new("stack overflow")),
            Failure::TooDeep => {
                Fault::past_limit(format!("callbacks are nested more than {} deep", limits::CALL_DEPTH))
                    .with_help("does an `on_spawn` spawn its own type without end?".to_owned())
            }
            Failure::Stopped(stop) => stopped(stack, stop),
        }
    }
}

impl Context {
    /// Call with Lua's own globals at `globals`.
    pub fn learn_script_raisers(&self, stack: Stack, globals: Index) {
        self.in_flight
            .script_raisers
            .set(["error", "assert"].map(|name| stack.address(stack.push_field(globals, name))));
        stack.pop(2);
    }
}

/// The fault behind a protected call that has failed.
fn take_noted(stack: Stack) -> Fault {
    // Lua calls no handler when memory runs out.
    stack.context().in_flight.noted.take().unwrap_or_else(out_of_memory)
}

/// The fault for the value at index 1, which Lua itself or a script has raised.
fn from_lua(stack: Stack) -> Fault {
    let context = stack.context();
    let Some(text) = stack.as_text(1).or_else(|| own_text(stack)) else {
        return locate(stack, Fault::new(format!("error raised with {}", type_name(stack.type_of(1)))), None);
    };
    let text = String::from_utf8_lossy(&text[..text.len().min(MOST_MESSAGE_BYTES)]);
    let (pos, message) = split_place(context, &text);
    let raiser = stack.caller_address(1);
    let is_scripts_own = raiser.is_some_and(|raiser| context.in_flight.script_raisers.get().contains(&raiser));
    let fault = if is_scripts_own {
        Fault::new(message)
    } else if stack.has_caller(SUSPICIOUS_DEPTH) {
        with_recursion_help(Fault::new(with_entities_named(message)))
    } else {
        Fault::new(with_entities_named(message))
    };
    locate(stack, fault, pos)
}

/// What the `__tostring` of the value at index 1 makes of it, as `lua` shows an error that is an object.
fn own_text(stack: Stack<'_>) -> Option<Text<'_>> {
    if !stack.is_table(1) || !stack.push_metatable(1) {
        return None;
    }
    let describe = stack.push_field(stack.top(), "__tostring");
    if stack.type_of(describe) != Type::Function {
        return None;
    }
    let described = stack.call_for_value(|| {
        stack.push_copy(describe);
        stack.push_copy(1);
    });
    stack.text(described.ok()?)
}

fn type_name(of: Type) -> &'static str {
    match of {
        Type::Nil => "nil",
        Type::Bool => "a boolean",
        Type::Table => "a table",
        Type::Function => "a function",
        Type::Other => "a coroutine",
        _ => "an entity",
    }
}

fn with_recursion_help(fault: Fault) -> Fault {
    fault.with_help("does a function call itself without end?".to_owned())
}

fn out_of_memory() -> Fault {
    Fault::new(format!("out of memory: scripts may hold {} MiB", limits::LUA_BYTES >> 20)).of_kind(FaultKind::Memory)
}

/// Places a fault at `known`, or else at the innermost line of a pack, and notes the calls that led there.
fn locate(stack: Stack, fault: Fault, known: Option<Pos>) -> Fault {
    let sources = &stack.context().sources;
    meter::charge(WORK_PER_ERROR);
    let Some(pos) = known.or_else(|| stack.running_lines().next()) else { return fault };
    let mut frames = stack.call_frames(0);
    // `error` can blame a caller, and what that has called is then no caller of it.
    let line = sources.line_at(pos);
    frames.drain(..frames.iter().position(|frame| frame.line == line).unwrap_or(0));
    sources.place(fault, pos, "").with_frames(frames)
}

/// A stop is raised again at every loop and call, but keeps the line at which it was first noticed.
fn stopped(stack: Stack, stop: Stop) -> Fault {
    let scope = stack.scope();
    let first = &stack.context().in_flight.stopped;
    if let Some((_, fault)) = first.borrow().as_ref().filter(|(earlier, _)| *earlier == scope) {
        return fault.clone();
    }
    let fault = match stop {
        Stop::Work => {
            Fault::new(format!("script stopped: it did more than {} ms of work", limits::work_milliseconds()))
                .of_kind(FaultKind::Time)
                .with_help("is this an endless loop? To spread work over ticks, wait(1) in a task".to_owned())
        }
        Stop::Memory => out_of_memory(),
        Stop::Panic => Fault::new("internal error: this is a bug in Moonbox").of_kind(FaultKind::Internal),
    };
    let fault = locate(stack, fault, None);
    first.replace(Some((scope, fault.clone())));
    fault
}
