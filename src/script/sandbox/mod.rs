//! The standard library that packs see: nothing that reaches outside, and nothing that differs between runs.
//! Guards go in front of some of Lua's own functions, and `prelude/` builds the rest.

mod basics;
mod float_text;
mod numbers;
mod optional;
mod text;
mod unknown;

pub use numbers::log_to_base;
pub use unknown::not_among;

use super::context::{Native, PRELUDE_CHUNK, Registry, Stack};
use super::lua::Index;
use crate::fault::Fault;

/// Lua's own place in the registry for its globals.
const LUA_GLOBALS: u32 = 2;

/// Each part uses only those before it.
const PRELUDE: [&[u8]; 5] = [
    include_bytes!("prelude/helpers.lua"),
    include_bytes!("prelude/tables.lua"),
    include_bytes!("prelude/standard.lua"),
    include_bytes!("prelude/packs.lua"),
    include_bytes!("prelude/testing.lua"),
];

/// Runs the prelude. It gets `natives` beside the sandbox's own, and gives packs the globals that `add_globals` adds.
pub fn build(stack: Stack, natives: &[(&str, Native)], add_globals: impl FnOnce(Index)) -> Result<(), Fault> {
    guard_the_libraries(stack);
    let prelude = stack.push_table(0, 0);
    push_natives(stack, natives);
    stack.set_field(prelude, "native");
    add_globals(stack.push_table(0, 0));
    stack.set_field(prelude, "api");

    for part in PRELUDE {
        stack.call(|| {
            stack.compile(part, PRELUDE_CHUNK, None).expect("the prelude compiles");
            stack.push_copy(prelude);
        })?;
    }
    stack.register_as(Registry::Prelude as u32);
    Ok(())
}

fn push_natives(stack: Stack, others: &[(&str, Native)]) {
    let table = stack.push_table(0, 0);
    for natives in [others, &basics::NATIVES, &numbers::NATIVES, &optional::NATIVES, &unknown::NATIVES] {
        stack.add_natives(table, natives);
    }
}

fn guard_the_libraries(stack: Stack) {
    stack.push_registered(LUA_GLOBALS);
    let globals = stack.top();
    stack.context().learn_script_raisers(stack, globals);
    stack.add_guards(globals, &basics::GUARDS);
    let string = stack.push_field(globals, "string");
    stack.add_guards(string, &text::GUARDS);
    stack.add_guards(stack.push_field(globals, "coroutine"), &basics::COROUTINE_GUARDS);
    stack.set_top(globals - 1);
}
