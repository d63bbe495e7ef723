//! The Lua side. [`Script`] is one loaded version of a game's scripts, and all that the rest of Moonbox sees of Lua.
//!
//! Each folder uses only those above it:
//! - [`lua`]: the raw boundary.
//! - [`context`]: what natives can reach, and how errors become faults.
//! - [`value`]: values on their way between Lua and Rust.
//! - [`mirror`]: keeps Lua's objects and a heap in step.
//! - [`state`]: what `state` fields hold in Lua.
//! - [`tasks`]: runs the functions that wait.
//! - [`sandbox`]: the standard library that packs see.
//! - [`api`]: entities, `world` and `draw`.
//! - [`translate`]: running `on_tick` callbacks without the interpreter.
//! - [`load`]: running the scripts, and gathering their declarations.
//! - [`facade`]: what the runtime can ask for.

mod api;
mod context;
mod facade;
mod load;
mod lua;
mod mirror;
mod sandbox;
mod state;
mod tasks;
mod translate;
mod value;

pub use api::{ContactView, definitions};
pub use context::{Drawer, Drawing, HostRequest, Stream, Test};
pub use facade::{Arg, Culprit, Expression, Findings, Pass, Script};
pub use translate::{Account, Obstacle, Translating, Verdict};
