//! The designer's tools. Each panel shows the game and asks for [actions](action), which `acting` carries out.

mod acting;
mod action;
mod console;
mod editor;
mod errors;
mod file_edits;
mod free_look;
mod gui;
mod inspector;
mod layout;
mod log;
mod overlay;
mod painting;
mod pan_zoom;
mod profile;
mod spawners;
mod time;
mod toolbar;
mod trails;
mod tuning;
mod viewport;
mod watch;
mod why;

pub use action::Request;
pub use editor::Editor;
pub use gui::{GuiOutput, Screen};
pub use time::Time;

use crate::collision::Aabb;
use crate::device::{InputEvent, Keystroke};
use crate::fault::Fault;
use crate::render::FreeView;
use crate::runtime::{Game, Session};
use crate::screens::{Notices, Placement, Ui, View};
use crate::system::HAS_TOOLS;
use crate::world::Handle;
use action::{Action, Actions};
use gui::Gui;
use layout::Tab;
use std::time::Duration;

/// How long a frame works on graphs and searches.
const BACKGROUND_TIME: Duration = Duration::from_millis(8);

#[derive(Default)]
pub struct Designer {
    pub shows_hitboxes: bool,
    pub is_open: bool,
    pub time: Time,
    pub editor: Option<Editor>,
    /// What the designer should be told.
    pub notices: Vec<String>,
    pub requests: Vec<Request>,

    /// Made when a tool is first opened.
    gui: Option<Gui>,
    actions: Actions,
    layout: layout::Layout,
    /// An id. It stays while the entity is gone, since a rewind or a loop may bring the entity back.
    selected: Option<u64>,
    /// The id of what a player last touched.
    last_hit: Option<u64>,
    followed: Followed,
    file_edits: file_edits::FileEdits,
    viewport: viewport::Viewport,

    inspector: inspector::Inspector,
    tuning: tuning::Tuning,
    painting: painting::Painting,
    log: log::Log,
    console: console::Console,
    watches: watch::Watches,
    why: why::WhyPanel,
    profile: profile::Profile,
}

/// What the tools know of their session.
#[derive(Default)]
struct Followed {
    run: u64,
    version: u64,
    /// How often the past has been rewritten.
    rewrites: u64,
    fault: Option<Fault>,
}

/// What the tools need for one frame, besides the session.
pub struct Surroundings<'a> {
    pub screen: Screen,
    /// How far the game is drawn from the last tick to this one.
    pub blend: f64,
    pub notices: &'a Notices,
    pub stopwatch: fn() -> Duration,
}

impl Designer {
    /// Whether any panel is on the screen.
    pub fn is_shown(&self) -> bool {
        HAS_TOOLS && (self.is_open || self.editor.is_some())
    }

    fn shown_gui(&mut self) -> Option<&mut Gui> {
        if self.is_shown() { self.gui.as_mut() } else { None }
    }

    /// The view to draw this frame with, unless it is the camera's.
    pub fn free_view(&self) -> Option<FreeView> {
        self.viewport.free_look.drawn()
    }

    /// The part of the window that this frame of the game is for.
    pub fn game_area(&self, game: &Game, placement: Placement) -> Aabb {
        self.viewport.free_look.picture(game, placement.view, 1.0).area()
    }

    fn has_keyboard(&self) -> bool {
        self.is_shown() && self.gui.as_ref().is_some_and(Gui::has_focus)
    }

    /// Time stands still while the player's hands are busy with a tool. A loop needs no hands.
    pub fn holds_time(&self) -> bool {
        (self.has_keyboard() && !self.time.is_looping()) || self.viewport.is_placing()
    }

    /// Takes any event but a key. `shift` and `ctrl` say what is held.
    pub fn feed(&mut self, event: InputEvent, shift: bool, ctrl: bool) {
        if event == InputEvent::GraphicsReset {
            // A new one hands over its textures again.
            self.gui = None;
        }
        if let Some(gui) = self.shown_gui() {
            gui.set_modifiers(shift, ctrl);
            gui.feed(event);
        }
    }

    /// Takes a key if it is for the panels, and says whether it was. `is_bound` if the game has a use for it.
    pub fn take_key(&mut self, stroke: Keystroke, shift: bool, is_bound: bool) -> bool {
        let has_keyboard = self.has_keyboard();
        let is_editing_a_file = self.file_edits.is_open();
        let is_in_editor = self.editor.is_some();
        let Some(gui) = self.shown_gui() else { return false };
        let with_control = stroke.modifiers.ctrl || stroke.modifiers.cmd;
        gui.set_modifiers(shift, with_control);
        match stroke.meaning.unwrap_or_default() {
            key if key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok()) => {
                gui.release_focus();
                return false;
            }
            "escape" if is_editing_a_file || gui.has_popup() => {
                gui.press(stroke);
                self.actions.push(Action::CancelEdit);
            }
            _ if has_keyboard => gui.press(stroke),
            "minus" | "equal" | "0" | "c" if with_control => gui.press(stroke),
            _ if is_in_editor => return false,
            "tab" if !is_bound && !stroke.modifiers.alt => gui.press(stroke),
            "z" if with_control && !shift => self.actions.push(Action::Undo),
            "z" | "y" if with_control => self.actions.push(Action::Redo),
            _ => return false,
        }
        true
    }

    /// Freezes time if a script or a watch asks for that. Call after each tick.
    pub fn after_tick(&mut self, session: &Session) {
        let Some(game) = session.game() else { return };
        let paused_at = game.take_pause();
        if !self.is_shown() {
            return;
        }
        let paused = paused_at.map(|pos| format!("pause() at {}", game.sources().describe(pos)));
        let stopped = self.watches.stop_in(game).map(|code| format!("stopped, since {code}"));
        if let Some(why) = paused.or(stopped) {
            self.time.is_frozen = true;
            self.notices.push(why);
        }
    }

    /// Call once a frame, after the ticks.
    pub fn follow(&mut self, session: &mut Session) {
        if self.followed.run != session.run_number() {
            self.followed.run = session.run_number();
            self.selected = None;
            self.last_hit = None;
            self.why = why::WhyPanel::default();
            self.watches.begin_run(session.game());
        }
        if let Some(game) = session.game_mut() {
            self.profile.update(game, self.is_open && self.layout.shows(Tab::Profile));
            self.last_hit = touched_by_player(game).or(self.last_hit);
        }
        if !self.is_shown() {
            self.viewport.close();
            self.finish_file_edit(session);
        }
    }

    /// Keeps what the panels have worked out in step with the past, and turns to a new error.
    fn follow_past(&mut self, session: &mut Session) {
        let mut rewritten = session.take_rewritten_from();
        if std::mem::replace(&mut self.followed.version, session.version()) != session.version() {
            self.watches.forget_faults();
            // The loop is about to be played again under the new code.
            rewritten = rewritten.into_iter().chain(self.time.marks().map(|(from, _)| from)).min();
        }
        if let Some(tick) = rewritten {
            self.followed.rewrites += 1;
            self.watches.forget_from(tick);
            self.why.begin_again();
        }
        let faults = session.shown_faults();
        let fault = faults.as_ref().map(|faults| &faults.0[0]);
        if fault != self.followed.fault.as_ref() {
            self.followed.fault = fault.cloned();
            self.layout.follow_error(fault.is_some());
            self.selected = fault.and_then(Fault::entity).or(self.selected);
        }
    }

    /// Outlines and prints over a game that has the window to itself.
    pub fn draw_overlay(&self, ui: &mut Ui, session: &Session, placement: Placement, blend: f64) {
        if let Some(game) = session.game().filter(|_| HAS_TOOLS && self.shows_hitboxes) {
            overlay::outlines(ui, game, self.viewport.free_look.picture(game, placement.view, blend));
            overlay::printed(ui, session);
        }
    }

    /// Lays out the panels, and does what they ask for. Call once a frame while they [are shown](Self::is_shown), before
    /// the game is drawn. `ui` gets what lies over the game and under the panels.
    pub fn operate(&mut self, ui: &mut Ui, session: &mut Session, around: &Surroundings) -> (Placement, GuiOutput) {
        self.follow_past(session);
        let mut gui = self.gui.take().unwrap_or_else(Gui::new);
        let mut placement = Placement { view: View::default(), room: ui.screen() };
        let output = gui.run(around.screen, |panels| {
            ui.canvas.quads.clear();
            placement = self.show(panels, ui, session, around);
        });
        self.gui = Some(gui);
        (placement, output)
    }

    /// Gives graphs and searches their share of the frame.
    fn work(&mut self, session: &mut Session, stopwatch: fn() -> Duration) {
        let deadline = stopwatch() + BACKGROUND_TIME;
        let is_late = || stopwatch() > deadline;
        let Some(mut past) = session.past() else { return };
        if let Some(tick) = self.why.search(&mut past, &is_late) {
            self.actions.push(Action::GoTo(tick));
        }
        if self.layout.shows(Tab::Watch) {
            self.watches.catch_up(&mut past, &is_late);
        }
    }
}

/// The id of the newest entity that touches a player and is not one.
fn touched_by_player(game: &Game) -> Option<u64> {
    let is_player = |handle: Handle| game.content.players().contains(&handle.kind());
    let other_side = |&(a, b): &(Handle, Handle)| match (is_player(a), is_player(b)) {
        (true, false) => Some(b),
        (false, true) => Some(a),
        _ => None,
    };
    game.world().touching.iter().filter_map(other_side).filter(|other| !other.is_tile()).max().map(Handle::id)
}
