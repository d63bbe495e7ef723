//! The strings and tables in `state` fields, which live in Lua: reading and writing them, copying them out for a
//! snapshot and back in, and watching that they stay data.

mod audit;
mod capture;
mod copies;
mod decode;
mod encode;
mod holes;
mod parked;
mod parked_access;
mod slots;
mod to_json;

pub use audit::audit;
pub use capture::{capture, finish_drawing};
pub use decode::decode;
pub use encode::copy_out;
pub use holes::hole_warnings;
pub use parked::is_costly_to_open;
pub use parked_access::install;
pub use slots::{box_defaults, check_state, push_state, store_state};
pub use to_json::to_json;
