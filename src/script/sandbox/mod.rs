//! The standard library that packs see: nothing that reaches outside, nothing that differs between runs, and no loop
//! that could not be stopped. Guards go in front of some of Lua's own functions, and `prelude.lua` builds the rest.

mod basics;
mod float_text;
mod numbers;
mod optional;
mod order;
mod pattern;
mod smallest;
mod strings;
mod text;
mod unknown;

pub use unknown::not_among;

use super::host::{Native, PRELUDE_CHUNK, Registry, Stack};
use super::lua::Index;
use crate::fault::Fault;

/// Lua's own place in the registry for its globals.
const LUA_GLOBALS: u32 = 2;

/// Runs the prelude. It gets `natives` beside the sandbox's own, and gives packs the globals that `add_globals` adds.
pub fn build(stack: Stack, natives: &[(&str, Native)], add_globals: impl FnOnce(Index)) -> Result<(), Fault> {
    guard_the_libraries(stack);
    stack.call_for_value(|| {
        stack.compile(include_bytes!("prelude.lua"), PRELUDE_CHUNK, None).expect("the prelude compiles");
        let table = stack.push_table(0, 0);
        for natives in
            [natives, &basics::NATIVES, &numbers::NATIVES, &optional::NATIVES, &order::NATIVES, &unknown::NATIVES]
        {
            stack.add_natives(table, natives);
        }
        stack.push_error_handler();
        stack.set_field(table, "catch");
        stack.push_integer(crate::limits::STRING_BYTES as i64);
        stack.set_field(table, "longest_string");
        add_globals(stack.push_table(0, 0));
        stack.push_registry(Registry::Behind);
    })?;
    stack.register_as(Registry::Prelude as u32);
    Ok(())
}

fn guard_the_libraries(stack: Stack) {
    stack.push_registered(LUA_GLOBALS);
    let globals = stack.top();
    stack.host().learn_script_raisers(stack, globals);
    stack.add_guards(globals, &basics::GUARDS);
    let string = stack.push_field(globals, "string");
    stack.add_guards(string, &strings::GUARDS);
    stack.add_guards(string, &text::GUARDS);
    stack.set_top(globals - 1);
}
