//! The basic functions.

use super::text::push_plain_text;
use crate::fault::Fault;
use crate::script::context::{Context, Guard, Guarded, Native, Returns, Stack};

pub const GUARDS: [(&str, Guard); 2] = [
    ("setmetatable", Guard::new(setmetatable)),
    ("tostring", Guard::new(|_, stack| Ok(push_plain_text(stack, 1).then_some(1)))),
];

pub const COROUTINE_GUARDS: [(&str, Guard); 1] = [("running", Guard::new(running))];

pub const NATIVES: [(&str, Native); 3] =
    [("print", Native::new(print)), ("guard", Native::new(guard)), ("compile", Native::new(compile))];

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
        context.output.print(&line);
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
