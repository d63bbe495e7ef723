//! Keeps a Lua state and a [`Heap`](crate::heap::Heap) in step.
//!
//! The context holds the heap that the state last was. Each object of that heap is *bound* to its id in Lua, which
//! keeps it alive, and the patched Lua notes the changes to it. So reading the next heap, taking the changes back and
//! going to another heap all cost only what differs.

mod items;
mod read;
mod write;

pub use read::{LoadReader, capture};
pub use write::{restore, undo};
