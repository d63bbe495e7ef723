//! What a panel can ask for. Panels only show the game; these are carried out once all of them are laid out.

use super::gui;
use crate::fault::SourceLine;
use crate::pack::PackFile;
use crate::runtime::Tool;
use crate::script::Expression;

/// What only the application can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Restart,
    OpenMenu,
    OpenHelp,
    SaveScreenshot,
    SaveClip,
    ToggleFullscreen,
    /// Puts Lua that could not be written on the clipboard and in the terminal.
    Offer(String),
    Open(SourceLine),
}

pub enum Action {
    /// The entity with this id, or with `None` the world.
    Select(Option<u64>),
    Use(Tool),
    /// Freezes time there.
    GoTo(u32),
    Resume,
    /// Plays the selected timeline up to a phase.
    PlayTo(String),
    Watch(Expression),
    /// Asks what last changed it, up to a tick.
    Why(Expression, u32),
    /// Runs the game with a file as it would be edited. It is written once the pointer lets go.
    TryOut {
        original: PackFile,
        edited: PackFile,
    },
    CancelEdit,
    Undo,
    Redo,
    Notice(String),
    Ask(Request),
}

#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    /// Shows a place in a script, which a click opens.
    pub fn link(&mut self, ui: &mut egui::Ui, place: &SourceLine) {
        if place.line > 0 && gui::link(ui, place) {
            self.push(Action::Ask(Request::Open(place.clone())));
        }
    }
}
