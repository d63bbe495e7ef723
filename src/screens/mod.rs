//! What the runtime shows a player, at the window's resolution: start, pause, game over, errors and help.

mod menu;
mod notices;
mod pages;
pub mod ui;

pub use menu::{Choice, Menu, Situation};
pub use notices::Notices;
pub use pages::{error_panel, game_over, help, start};
pub use ui::{Pointer, Ui, View};
