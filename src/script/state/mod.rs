//! What `state` fields hold in Lua: reading and writing it, and copying `saved` out as JSON.

pub mod changes;
pub mod entry;
mod slots;
mod to_json;

pub use slots::{box_default, box_defaults, push_state, store_state};
pub use to_json::to_json;
