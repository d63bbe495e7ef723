//! The clock and the terminal, which all code may use, and which a browser has only by way of the page.

mod console;
mod log;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
pub mod page;
mod progress_bar;
mod stdout;

pub use console::{show_error, use_parents_console};
pub use log::Log;
#[cfg(not(target_arch = "wasm32"))]
pub use native::{sleep, tell_test, uptime, write_line};
#[cfg(target_arch = "wasm32")]
pub use page::{sleep, tell_test, uptime, write_line};
pub use progress_bar::ProgressBar;
pub use stdout::print_line;

/// A browser has no threads, no files and nothing to quit to.
pub const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Code that is only reached if this holds is left out of a released game's web player.
pub const HAS_TOOLS: bool = cfg!(feature = "tools");

/// Another in every process. Nothing in a world may depend on it.
pub fn random_number() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    // In a browser, only the time differs between runs.
    RandomState::new().hash_one(uptime())
}
