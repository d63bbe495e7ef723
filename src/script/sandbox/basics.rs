//! The basic functions.

use super::text::push_plain_text;
use crate::fault::Fault;
use crate::script::context::{Context, Guard, Guarded, Native, Returns, Stack};

pub const GUARDS: [(&str, Guard); 2] = [
    ("setmetatable", Guard::new(setmetatable)),
    ("tostring", Guard::new(|_, stack| Ok(push_plain_text(stack, 1).then_some(1)))),
];

pub const COROUTINE_GUARDS: [(&str, Guard); 1] = [("running", Guard::new(running))];

pub const NATIVES: [(&str, Native); 5] = [
    ("print", Native::new(print)),
    ("as_lua", Native::new(as_lua)),
    ("pause", Native::new(pause)),
    ("guard", Native::new(guard)),
    ("compile", Native::new(compile)),
];

/// About as many as fit in a printed line.
const PRINTED_VALUES: usize = 1000;

fn setmetatable(_: &Context, stack: Stack) -> Guarded {
    if !stack.is_table(2) {
        return Ok(None);
    }
    if !stack.is_nil(stack.push_field(2, "__gc")) {
        let fault = Fault::new("`__gc` is not available, because collection differs between runs");
        return Err(fault.with_help("use `on_remove`".to_owned()));
    }
    stack.pop(1);
    Ok(None)
}

fn running(context: &Context, _: Stack) -> Guarded {
    context.tasks.exposures.update(|count| count + 1);
    Ok(None)
}

fn print(context: &Context, stack: Stack) -> Returns {
    if let Some(line) = stack.text(1) {
        context.output.print(&line, stack.running_lines().next());
    }
    Ok(0)
}

/// Writes out a table that has no `__tostring`. For any other value it gives nothing.
fn as_lua(_: &Context, stack: Stack) -> Returns {
    if !stack.is_table(1) || !stack.is_nil(stack.push_metafield(1, "__tostring")) {
        return Ok(0);
    }
    stack.push_str(&stack.show(1, PRINTED_VALUES).to_string());
    Ok(1)
}

/// Only a tick that is really played can ask. A frozen frame is drawn again and again.
fn pause(context: &Context, stack: Stack) -> Returns {
    let pos = stack.running_lines().next();
    if !context.is_read_only() && !context.output.is_quiet.get() && context.loaded.get().is_some() {
        context.output.pause.set(pos);
    }
    Ok(0)
}

/// `guard(table)`.
fn guard(_: &Context, stack: Stack) -> Returns {
    stack.pointer(1).inspect(|table| table.guard());
    Ok(0)
}

/// `compile(source, globals)` gives a function, or nil and a message.
fn compile(_: &Context, stack: Stack) -> Returns {
    let source = stack.text(1).ok_or_else(|| stack.mismatch(1, "load", "a string"))?;
    let compiled = stack.compile(&source, "(load)", Some(2));
    stack.check()?;
    let Err(message) = compiled else { return Ok(1) };
    stack.push_nil();
    stack.push_str(&message);
    Ok(2)
}
