//! What the runtime shows a player, at the window's resolution: start, pause, game over, errors and help.

mod catalog;
mod errors;
mod menu;
mod notices;
mod pages;
mod scroll;
pub mod ui;

pub use catalog::{Catalog, ModFolder};
pub use errors::ErrorPanel;
pub use menu::{Choice, Menu, Situation};
pub use notices::Notices;
pub use pages::{Ending, Row, ending, help, start};
pub use scroll::{ListArea, Scroll};
pub use ui::{Placement, Pointer, Ui, View};
