//! Values on their way between Lua and Rust: handles, arguments, sorted keys and declared data.

mod arguments;
mod data;
mod handles;
mod keys;
mod object;
mod probe;

pub use data::{CallSite, Reader, constructors, mark_as_call, push_data};
pub use keys::{SortKey, unordered};
pub use object::Object;
