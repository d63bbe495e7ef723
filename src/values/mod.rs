//! What scripts and files hand to the engine, as plain Rust values: single values, tables that know where they were
//! written, and colours.

mod color;
mod data;
mod scalar;
mod shown;

pub use color::{Color, color_name, parse_color, tinted};
pub use data::{Call, Callback, Checked, ContactUse, Data, DataTable, DataValue, Hooks, Key, Place, Problem};
pub use scalar::{ANY, Scalar};
pub use shown::{Shown, ShownTable, is_lua_name};
