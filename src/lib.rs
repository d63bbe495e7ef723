//! Moonbox is a 2D arcade runtime: Lua declares the game, and Rust runs it. Its goals, in order:
//!
//! 1. A designer never loses the running game to a mistake.
//! 2. A first obstacle takes ten lines and no manual.
//! 3. The same seed and inputs give the same game.
//! 4. Speed.
//!
//! Most people want the `moonbox` program. As a library it offers:
//!
//! - [`collision`], which stands alone;
//! - [`Game`], which loads a game from its [`Packs`] and steps it without a window;
//! - [`Session`], a game that rewinds and takes up changes to its files;
//! - [`app`], all of `moonbox play` as one function of time and input.
//!
//! [`collision`], [`Game`], [`Packs`], [`Snapshot`] and the fault types are stable. The rest may still change.

// The web player has no commands, and so no use for much of what they call.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]
#![cfg_attr(target_arch = "wasm32", feature(optimize_attribute))]

pub mod app;
pub mod collision;

mod audio;
mod check;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod content;
mod cpu;
mod design;
mod device;
mod digest;
#[cfg(not(target_arch = "wasm32"))]
mod export;
mod fault;
mod formats;
mod heap;
mod licenses;
mod limits;
mod meter;
mod pack;
mod player;
mod render;
mod runtime;
mod screens;
mod script;
mod storage;
mod system;
mod values;
mod world;

#[cfg(not(target_arch = "wasm32"))]
pub use cli::run_command_line;
pub use fault::{Fault, FaultKind, Faults};
pub use pack::{Packs, Watch};
#[cfg(target_arch = "wasm32")]
pub use player::run_in_page as run_command_line;
pub use runtime::{Clock, Event, Game, Session};
#[doc(hidden)]
pub use script::Translating;
pub use world::Snapshot;
