//! All that scripts can change inside Lua, as plain data: tables, functions with their variables, and coroutines.
//!
//! A [`Heap`] has a record for each object, under an id. It is persistent, so the next heap costs only what has
//! changed, and the way from one heap to another is found as cheaply. Nothing here calls Lua: `script/mirror/` keeps
//! a Lua state and a heap in step.

pub mod bytecode;
mod contents;
mod copy;
mod hash;
mod item;
mod paths;
mod program;
mod record;
mod reload;
mod trie;

pub use contents::{Draft, Heap};
pub use hash::{HeapHasher, Purpose};
pub use item::{Id, Item, LOADED, ROOTS, TEXTS, YOUNG};
pub use paths::paths;
pub use program::{File, Program};
pub use record::{Body, Chunk, Frame, Record, Table, Thread, order_of_key};
pub use reload::Reload;
