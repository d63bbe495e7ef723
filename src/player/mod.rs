//! An exported game as it runs: the bundle that holds it, and what a player makes of that.

mod bundle;
mod verify;

pub use bundle::{BUILD, Bundle, has_bundle};
pub use verify::verify;
