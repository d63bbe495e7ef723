//! The basic functions, blind to the engine's probes, and aware of what lies behind the globals.

use super::smallest;
use super::text::push_plain_text;
use crate::fault::Fault;
use crate::script::context::{Context, Guard, Guarded, Native, Registry, Returns, Stack};

pub const GUARDS: [(&str, Guard); 6] = [
    ("getmetatable", Guard::new(getmetatable)),
    ("setmetatable", Guard::new(setmetatable)),
    ("rawget", Guard::new(rawget)),
    ("rawlen", Guard::new(rawlen)),
    ("rawset", Guard::new(rawset)),
    ("tostring", Guard::new(|_, stack| Ok(push_plain_text(stack, 1).then_some(1)))),
];

pub const NATIVES: [(&str, Native); 3] =
    [("print", Native::new(print)), ("metafield", Native::new(metafield)), ("compile", Native::new(compile))];

fn getmetatable(_: &Context, stack: Stack) -> Guarded {
    if stack.top() == 0 || stack.push_probe(1).is_none() {
        return Ok(None);
    }
    stack.push_nil();
    Ok(Some(1))
}

/// Lua's own function is about to use argument 1 without its metamethods.
fn announce_first_argument(stack: Stack) {
    if stack.top() > 0 {
        stack.announce_raw_access(1);
    }
}

fn rawlen(_: &Context, stack: Stack) -> Guarded {
    announce_first_argument(stack);
    Ok(None)
}

fn setmetatable(_: &Context, stack: Stack) -> Guarded {
    announce_first_argument(stack);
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

fn rawget(_: &Context, stack: Stack) -> Guarded {
    announce_first_argument(stack);
    if stack.top() < 2 {
        return Ok(None);
    }
    if stack.is_table(stack.push_entry_of(Registry::Behind, 1)) {
        stack.replace(1);
    } else {
        stack.pop(1);
    }
    Ok(None)
}

fn rawset(context: &Context, stack: Stack) -> Guarded {
    announce_first_argument(stack);
    if stack.top() < 3 || !stack.is_table(1) {
        return Ok(None);
    }
    stack.set_top(3);
    if stack.is_table(stack.push_entry_of(Registry::Behind, 1)) {
        stack.call_prelude("assign", || {
            // The table, the key and the value.
            for argument in 1..=3 {
                stack.push_copy(argument);
            }
        })?;
        stack.set_top(1);
        return Ok(Some(1));
    }
    stack.set_top(3);
    smallest::note_write(context, stack);
    Ok(None)
}

fn print(context: &Context, stack: Stack) -> Returns {
    if let Some(line) = stack.text(1) {
        context.output.print(&line);
    }
    Ok(0)
}

/// `metafield(value, name)`.
fn metafield(_: &Context, stack: Stack) -> Returns {
    stack.push_metafield(1, &stack.string(2, "name")?);
    Ok(1)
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
