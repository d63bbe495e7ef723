//! The standard library that packs see: nothing that reaches outside, nothing that differs between runs, and no loop
//! that could not be stopped. `prelude.lua` builds it from Lua's own library and from the natives here.

mod library;
mod pattern;
mod strings;
mod unknown;

pub use unknown::not_among;

use super::host::{Native, PRELUDE_CHUNK, Registry, Stack};
use super::lua::Index;
use crate::fault::Fault;

/// Lua's own place in the registry for its globals.
const LUA_GLOBALS: u32 = 2;

/// Runs the prelude. It gets `natives` beside the sandbox's own, and gives packs the globals that `add_globals` adds.
pub fn build(stack: Stack, natives: &[(&str, Native)], add_globals: impl FnOnce(Index)) -> Result<(), Fault> {
    stack.push_registered(LUA_GLOBALS);
    stack.host().learn_script_raisers(stack, stack.top());
    stack.pop(1);
    stack.call_for_value(|| {
        stack.compile(include_str!("prelude.lua"), PRELUDE_CHUNK, None).expect("the prelude compiles");
        let table = stack.push_table(0, 0);
        for natives in [natives, &library::NATIVES, &strings::NATIVES, &unknown::NATIVES] {
            stack.add_natives(table, natives);
        }
        stack.push_error_handler();
        stack.set_field(table, "catch");
        stack.push_integer(crate::limits::STRING_BYTES as i64);
        stack.set_field(table, "longest_string");
        add_globals(stack.push_table(0, 0));
    })?;
    stack.register_as(Registry::Prelude as u32);
    Ok(())
}
