//! The strings and tables in `state` fields, which live in Lua: reading and writing them, copying them out for a
//! snapshot and back in, and watching that they stay data.

mod audit;
mod copies;
mod decode;
mod encode;
mod holes;
mod slots;

pub use audit::audit;
pub use decode::decode;
pub use encode::encode;
pub use holes::hole_warnings;
pub use slots::{box_defaults, check_state, push_state, store_state};
