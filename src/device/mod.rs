//! What the machine has: a window, keys, pads, a clock for frames and an LED panel.

mod captures;
mod collector;
mod controls;
mod desktop;
mod display_loss;
mod gpu;
mod hints;
mod input;
mod layout;
mod led;
mod menu_guard;
mod pads;
#[cfg(test)]
mod tests;
mod text_editor;
mod timer;
#[cfg(target_arch = "wasm32")]
mod touch;
mod tracker;
mod triangles;
mod window;

pub use captures::Captures;
pub use controls::{Binding, Controls, Purpose};
pub use gpu::{GameLayer, Layers};
pub use hints::Hint;
pub use input::{Device, InputEvent, Keystroke, Modifiers};
pub use led::{Panel, PanelAddress, Wiring};
pub use menu_guard::MenuGuard;
pub use pads::Pads;
pub use text_editor::open_in_editor;
pub use timer::FrameTimer;
#[cfg(target_arch = "wasm32")]
pub use touch::TouchControls;
pub use triangles::{Cursor, Mesh, TexturePatch, Triangles, Vertex};
pub use window::Window;
