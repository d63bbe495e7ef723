//! What the machine has: a window, keys, pads, sound, a clock, a terminal and an LED panel.

mod captures;
mod collector;
mod console;
mod controls;
mod desktop;
mod display_loss;
mod gpu;
mod input;
mod layout;
mod led;
mod log;
mod mixer;
mod pads;
mod speaker;
mod stdout;
#[cfg(test)]
mod tests;
mod timer;
#[cfg(target_arch = "wasm32")]
mod touch;
mod tracker;
mod window;

pub use captures::Captures;
pub use console::{show_error, use_parents_console};
pub use controls::{Binding, Controls, Purpose};
pub use gpu::{GameLayer, Layers};
pub use input::{InputEvent, Keystroke, Modifiers};
pub use led::{Panel, PanelAddress, Wiring};
pub use log::Log;
pub use mixer::Mixer;
pub use pads::Pads;
pub use speaker::Speaker;
pub use stdout::print_line;
pub use timer::FrameTimer;
#[cfg(target_arch = "wasm32")]
pub use touch::TouchControls;
pub use window::Window;
