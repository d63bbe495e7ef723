//! The modes of the application, and the ways between them.

/// What the keys go to. Game over and an error are states of the [`Session`](crate::Session), and design mode is a
/// panel beside the game, so none of them is a mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The start screen waits for one of the game's keys.
    Start,
    /// The game has the keys. This is the only mode in which time runs.
    Playing,
    /// The hitbox editor fills the window.
    Editor,
    /// The pause menu is open.
    Menu,
    /// The list of keys is open, until any key is pressed.
    Help,
    /// The window has lost the focus, perhaps to the designer's editor. Any key or click goes on.
    Away,
}

/// The menu, the help and being away are pages: they lie over another mode, which comes back when they close.
pub struct Modes {
    base: Mode,
    page: Option<Mode>,
}

impl Modes {
    pub fn new(base: Mode) -> Self {
        Self { base, page: None }
    }

    pub fn current(&self) -> Mode {
        self.page.unwrap_or(self.base)
    }

    /// The mode under the page, or the current one if no page is open.
    pub fn base(&self) -> Mode {
        self.base
    }

    pub fn has_page(&self) -> bool {
        self.page.is_some()
    }

    /// A page takes the place of the page that is open. Any other mode changes what lies under the page.
    pub fn enter(&mut self, mode: Mode) {
        match mode {
            Mode::Menu | Mode::Help | Mode::Away => self.page = Some(mode),
            Mode::Start | Mode::Playing | Mode::Editor => self.base = mode,
        }
    }

    pub fn close_page(&mut self) {
        self.page = None;
    }
}
