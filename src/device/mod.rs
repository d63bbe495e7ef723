//! What the machine has: a window, keys, pads, sound, an LED panel and a data folder.

mod controls;
mod gpu;
mod input;
mod led;
mod mixer;
#[cfg_attr(all(target_os = "linux", not(feature = "gamepad")), path = "no_pads.rs")]
mod pads;
mod speaker;
mod store;
#[cfg(test)]
mod tests;
mod window;

pub use controls::{Binding, Controls};
pub use gpu::Scene;
pub use input::Input;
pub use led::{Panel, Wiring};
pub use mixer::Mixer;
pub use pads::Pads;
pub use speaker::Speaker;
pub use store::{Saved, Store};
pub use window::Window;
