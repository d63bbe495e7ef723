//! The designer's tools: hitbox overlay, time controls, trails, inspector, profile and hitbox editor.

mod editor;
mod inspector;
mod overlay;
mod panel;
mod profile;
mod time;
mod trails;

pub use editor::Editor;
pub use time::Time;

use crate::collision::{Aabb, Vec2};
use crate::runtime::{Game, Session, Tool};
use crate::screens::{Ui, View};
use crate::world::Handle;
use std::time::Duration;

/// How near to an entity a click must be, in the window's pixels.
const PICK_REACH: f64 = 6.0;

/// How the window is shared between the game and the panel.
#[derive(Clone, Copy)]
pub struct Split {
    pub game: View,
    pub panel: Aabb,
}

#[derive(Default)]
pub struct Designer {
    pub shows_hitboxes: bool,
    pub is_open: bool,
    pub time: Time,
    pub editor: Option<Editor>,
    selected: Option<Handle>,
    /// What a player last touched.
    last_hit: Option<Handle>,
    trails: trails::Trails,
    profile: profile::Profile,
    is_scrubbing: bool,
    /// Where the list of types to spawn begins, when they do not all fit.
    first_type: usize,
    /// What the designer should be told.
    pub notices: Vec<String>,
}

impl Designer {
    /// The panel goes below a wide game, and beside a tall one.
    pub fn split(&self, screen: Aabb, game_size: Vec2) -> Split {
        let whole = Aabb { min: Vec2::ZERO, max: game_size };
        if !self.is_open {
            return Split { game: View::fit(whole, screen), panel: Aabb::default() };
        }
        let size = screen.max;
        let above = View::fit(whole, Aabb { max: Vec2::new(size.x, size.y * 0.45), ..screen });
        let beside = View::fit(whole, Aabb { max: Vec2::new(size.x * 0.5, size.y), ..screen });
        if above.zoom >= beside.zoom {
            let edge = (game_size.y * above.zoom).ceil();
            let game = View { origin: Vec2::new(above.origin.x, 0.0), ..above };
            Split { game, panel: Aabb { min: Vec2::Y * edge, max: size } }
        } else {
            let edge = (game_size.x * beside.zoom).ceil();
            let game = View { origin: Vec2::new(0.0, beside.origin.y), ..beside };
            Split { game, panel: Aabb { min: Vec2::X * edge, max: size } }
        }
    }

    pub fn toggle_unhurtable(&mut self, session: &mut Session) {
        let turns_on = !session.game().is_some_and(|game| game.is_unhurtable());
        let notice = if turns_on { "the player cannot be hurt" } else { "the player can be hurt again" };
        self.notices.push(notice.to_owned());
        self.use_tool(session, Tool::Unhurtable(turns_on));
    }

    fn use_tool(&mut self, session: &mut Session, tool: Tool) {
        if !session.is_running() {
            self.notices.push("that needs a running game: rewind first".to_owned());
            return;
        }
        session.use_tool(tool);
        // A tool acts between two ticks, so a frozen game must take a tick to show the effect.
        if self.time.is_frozen {
            session.step_recorded();
        }
    }

    /// Opens the editor on the selected entity, or else on what a player last touched, or else on a player.
    pub fn edit(&mut self, session: &Session) {
        let Some(game) = session.game() else { return };
        let world = game.world();
        let player = world.next_after(game.content.players(), Handle::WORLD).map(|entity| entity.handle);
        for handle in [self.selected, self.last_hit, player].into_iter().flatten() {
            if let Some(row) = world.living_row(handle) {
                let look = world.look(&game.content, handle.kind(), row);
                self.editor = Some(Editor::new(game, handle.kind(), &look));
                return;
            }
        }
        self.notices.push("first click an entity in design mode (F2)".to_owned());
    }

    /// Lays out the tools, and acts on the pointer where it uses one. Call once a frame, after the ticks.
    pub fn operate(&mut self, ui: &mut Ui, session: &mut Session, split: Split, stopwatch: fn() -> Duration) {
        let version = session.version();
        let Some((game, replay)) = session.game_and_replay() else { return };
        self.profile.update(game, self.is_open);
        self.last_hit = touched_by_player(game).or(self.last_hit);

        let view = split.game;
        let screen = ui.screen();
        let shown = view.area(Aabb { min: Vec2::ZERO, max: game.content.game.size });
        ui.canvas.clip = shown;
        if self.shows_hitboxes || self.is_open {
            overlay::hitboxes(ui, game, view);
        }
        if self.is_open {
            if let Some(click) = ui.clicked(shown) {
                self.selected = inspector::pick(game, view.to_world(click), PICK_REACH / view.zoom);
            }
            // Only a moment that has been played has inputs to look ahead with.
            if self.time.is_frozen || self.time.is_looping() {
                let start = trails::Start { version, tick: game.tick(), selected: self.selected };
                self.trails.update(game, replay, start, stopwatch);
                self.trails.draw(ui, view, start.tick);
            }
            if let Some(selected) = self.selected {
                overlay::selection(ui, game, view, selected);
            }
        }
        ui.canvas.clip = screen;

        if self.is_open {
            self.panel(ui, session, split.panel);
        } else if self.shows_hitboxes {
            overlay::printed(ui, game);
        }
    }
}

/// The newest entity that touches a player and is not one.
fn touched_by_player(game: &Game) -> Option<Handle> {
    let is_player = |handle: Handle| game.content.players().contains(&handle.kind());
    let other_side = |&(a, b): &(Handle, Handle)| match (is_player(a), is_player(b)) {
        (true, false) => Some(b),
        (false, true) => Some(a),
        _ => None,
    };
    game.world().touching.iter().filter_map(other_side).max()
}
