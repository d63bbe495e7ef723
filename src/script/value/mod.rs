//! Values on their way between Lua and Rust: handles, arguments and declared data.

mod arguments;
mod data;
mod handles;

pub use crate::world::Object;
pub use arguments::with_scalar;
pub use data::{CallSite, Reader, constructors, mark_as_call, push_data};
pub use handles::{narrow, widen};
