//! What the runtime shows a player, at the window's resolution: start, pause, game over, errors and help.

pub mod cards;
mod catalog;
mod errors;
mod help;
mod menu;
mod notices;
mod scroll;
pub mod ui;

pub use catalog::{Catalog, Origin};
pub use errors::ErrorPanel;
pub use help::{Row, help};
pub use menu::{Choice, Menu, Page, Situation, Slider};
pub use notices::Notices;
pub use ui::{Display, Placement, Pointer, Ui, View};
