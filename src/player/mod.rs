//! An exported game as it runs: the bundle that holds it, and what a player makes of that.

mod bundle;
#[cfg(target_arch = "wasm32")]
mod in_page;
#[cfg(target_arch = "wasm32")]
mod studio;
mod verify;

pub use bundle::{BUILD, Bundle};
#[cfg(target_arch = "wasm32")]
pub use in_page::run_in_page;
pub use verify::verify;
