//! The application that `moonbox play` runs: start screen, pause, rewind, tools, sound and scores around a [`Session`].
//!
//! An [`App`] opens nothing and reads no clock. A [`Config`] says what to play, a [`Host`] holds what it may use of the
//! machine, and each call of [`App::frame`] brings the time that has passed and what the player did.
//!
//! ```
//! use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent, Mode};
//! use moonbox::{Clock, Packs};
//!
//! let mut app = App::new(Config::new(Packs::new("runner")), Host::in_memory());
//! assert_eq!(app.mode(), Mode::Start);
//!
//! let events = [InputEvent::Button { name: "enter", pad: 0, down: true }];
//! app.frame(FrameInput::new(Clock::TICK, &events), &mut FrameOutput::default());
//! assert_eq!((app.mode(), app.session().tick()), (Mode::Playing, 1));
//! ```

mod choices;
mod commands;
mod config;
mod draw;
mod drivers;
mod frame;
#[cfg(target_arch = "wasm32")]
mod in_page;
mod input;
mod input_source;
mod mode;
mod mods;
mod progress;
mod records;
mod stage;
#[cfg(test)]
mod tests;
mod time;
mod tools;

pub use crate::device::InputEvent;
pub use crate::storage::Storage;
pub use crate::system::Log;
pub use config::{Config, Host};
pub use drivers::FrameReport;
pub use frame::{FrameInput, FrameOutput};
pub use mode::Mode;

#[cfg(target_arch = "wasm32")]
pub(crate) use in_page::PageState;
pub(crate) use input_source::InputSource;

use crate::collision::Vec2;
use crate::design::{Designer, Screen};
use crate::fault::{Fault, FaultKind, Faults};
use crate::render::Atlas;
use crate::runtime::{Clock, Session};
use crate::screens::ui::TEXT;
use crate::screens::{Menu, Page, Pointer, View};
use mode::Modes;
use stage::Stage;
use std::sync::Arc;
use std::time::Duration;

/// A game with everything that a player and a designer have around it.
pub struct App {
    stage: Stage,
    modes: Modes,
    designer: Designer,
    menu: Menu,
    pointer: Pointer,
    /// Where a finger came down on a page, for as long as that may become a tap.
    touched_at: Option<Vec2>,
    /// The display's pixels to one point.
    density: f64,
    clock: Clock,
    /// How long the run has been over or halted.
    stopped_for: Duration,
    /// Whether the key that began a rewind is still down.
    is_rewind_held: bool,
    is_quitting: bool,
    /// Whether the last frame found the run waiting at an error.
    was_halted: bool,
    /// Holds only the fonts, for when no game has loaded.
    fonts: Arc<Atlas>,
    /// Where the last frame showed the game.
    game_view: Option<View>,
    /// That of the window.
    title: String,
}

impl App {
    /// A game that cannot load is not an error here: the error panel shows, and the game starts when it is mended.
    pub fn new(config: Config, host: Host) -> Self {
        let shows_start_screen = config.shows_start_screen && !config.is_unattended;
        let mut app = Self {
            modes: Modes::new(if shows_start_screen { Mode::Start } else { Mode::Playing }),
            menu: Menu::default(),
            stage: Stage::open(config, host),
            designer: Designer::default(),
            pointer: Pointer::default(),
            touched_at: None,
            density: 1.0,
            clock: Clock::default(),
            stopped_for: Duration::ZERO,
            is_rewind_held: false,
            is_quitting: false,
            was_halted: false,
            fonts: Arc::new(Atlas::new(None)),
            game_view: None,
            title: String::new(),
        };
        if app.stage.config.shows_shelf {
            app.open_menu();
            app.menu.show_shelf();
        }
        app.leave_out_broken_mods();
        app.give_way_to_own_title();
        app
    }

    /// Does the work of one frame, and leaves in `output` what there is to show. Says whether to go on: if not, call
    /// [`finish`](Self::finish).
    pub fn frame(&mut self, input: FrameInput, output: &mut FrameOutput) -> bool {
        output.requests.clear();
        output.texts.clear();
        output.cursor = Default::default();
        self.give_way_to_own_title();
        self.take_input(input, output);

        output.ticks = self.advance(input.elapsed);
        self.stage.is_setting_volume = self.mode() == Mode::Menu && self.menu.is_on(Page::Sound);
        self.stage.update(input.elapsed, self.is_audible());
        self.follow_failure();

        let started = self.stage.now();
        self.designer.follow(&mut self.stage.session);
        let screen = input.screen.map(|size| Screen { size, scale: input.scale, elapsed: input.elapsed });
        let layout = screen.map(|screen| self.lay_out(screen, output));
        self.compose_game(output, layout.is_some());
        if let Some(layout) = layout {
            self.draw_screens(layout, output);
        }
        output.drawing_time = self.stage.now().saturating_sub(started);

        for text in self.designer.notices.drain(..) {
            self.stage.notices.add(text, TEXT);
        }
        !self.is_quitting && !self.stage.is_done()
    }

    /// A game that has a first scene begins there, and not with our start screen.
    fn give_way_to_own_title(&mut self) {
        let has_first_scene = self.stage.session.game().is_some_and(|game| game.content.game.first_scene.is_some());
        if has_first_scene && self.modes.base() == Mode::Start {
            self.modes.enter(Mode::Playing);
        }
    }

    /// Stores the score and the replay, and waits for pictures that are being written. Fails if the recording that
    /// was asked for could not be written.
    pub fn finish(&mut self) -> Result<(), Fault> {
        self.stage.finish()
    }

    /// Fails if the command line names something that the game does not have.
    pub(crate) fn check_flags(&self) -> Result<(), Faults> {
        match self.session().faults().filter(|faults| faults.0[0].kind() == FaultKind::Usage) {
            Some(faults) => Err(faults.clone()),
            None => Ok(self.stage.fast_forward().map(drop)?),
        }
    }

    /// What the keys go to now.
    pub fn mode(&self) -> Mode {
        self.modes.current()
    }

    /// The game that is being played. The menu's choice of another game or mod brings a new session.
    pub fn session(&self) -> &Session {
        &self.stage.session
    }

    /// The best score of this game with these mods.
    pub fn high_score(&self) -> f64 {
        self.stage.records.high_score()
    }

    /// The name of the menu's item under the cursor, while the menu is open.
    pub fn menu_selection(&self) -> Option<String> {
        (self.mode() == Mode::Menu).then(|| self.menu.selection(self.stage.situation()))
    }
}
