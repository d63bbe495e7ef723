//! The designer's tools: hitbox overlay, time controls, trails, inspector, profile and hitbox editor.

mod editor;
mod entry;
mod free_look;
mod inspector;
mod list;
mod overlay;
mod pan_zoom;
mod panel;
mod profile;
mod spawners;
mod split;
mod time;
mod trails;

pub use editor::Editor;
pub use split::Split;
pub use time::Time;

use crate::collision::{Aabb, Vec2};
use crate::pack::Pos;
use crate::render::FreeView;
use crate::runtime::{Game, Session, Tool};
use crate::screens::Ui;
use crate::world::Handle;
use free_look::FreeLook;
use inspector::Inspector;
use list::List;
use std::time::Duration;

#[derive(Default)]
pub struct Designer {
    pub shows_hitboxes: bool,
    pub is_open: bool,
    pub time: Time,
    pub editor: Option<Editor>,
    free_look: FreeLook,
    inspector: Inspector,
    /// What a player last touched.
    last_hit: Option<Handle>,
    trails: trails::Trails,
    profile: profile::Profile,
    is_scrubbing: bool,
    spawner_list: List,
    profile_list: List,
    /// What the designer should be told.
    pub notices: Vec<String>,
}

impl Designer {
    /// `cell` is the room of one character. `is_whole` asks for a whole zoom, even if that leaves a margin.
    pub fn split(&self, screen: Aabb, game_size: Vec2, cell: Vec2, is_whole: bool) -> Split {
        if self.is_open {
            Split::with_panel(screen, game_size, cell)
        } else {
            Split::without_panel(screen, game_size, is_whole)
        }
    }

    /// The view to draw this frame with, unless it is the camera's.
    pub fn begin_frame(&mut self) -> Option<FreeView> {
        if !self.is_open {
            self.free_look.reset();
        }
        self.free_look.begin_frame()
    }

    /// The part of the window that this frame of the game is for.
    pub fn game_area(&self, game: &Game, split: Split) -> Aabb {
        self.free_look.picture(game, split.game, 1.0).area()
    }

    pub fn toggle_unhurtable(&mut self, session: &mut Session) {
        let Some(game) = session.game() else { return };
        let tool = Tool::Unhurtable(!game.is_unhurtable());
        let mut notice =
            if game.is_unhurtable() { "the player can be hurt again" } else { "the player cannot be hurt" }.to_owned();
        if session.is_running() || self.time.is_looping() {
            self.use_tool(session, tool);
        } else {
            // No tick will follow, but a restart takes over what the world shows.
            session.preview_tool(tool);
            notice += ", from the next run on";
        }
        self.notices.push(notice);
    }

    fn use_tool(&mut self, session: &mut Session, tool: Tool) {
        if self.time.is_looping() {
            if self.time.use_in_loop(session, tool) {
                self.notices.push("every round of the loop now starts with that".to_owned());
            }
        } else if !session.is_running() {
            self.notices.push("that needs a running game: rewind first".to_owned());
        } else if matches!(tool, Tool::Spawn(_)) && self.time.is_frozen {
            // A new entity often takes its place in its first tick.
            session.use_tool(tool);
            session.step_recorded();
        } else {
            session.preview_tool(tool);
        }
    }

    /// While a value is typed, the keys are the inspector's and time stands still.
    pub fn is_typing(&self) -> bool {
        self.inspector.is_typing()
    }

    pub fn cancel_typing(&mut self) {
        self.inspector.cancel_typing();
    }

    pub fn type_character(&mut self, character: char) {
        if let Some(entry) = self.inspector.entry() {
            entry.insert(character);
        }
    }

    /// Takes a key while a value is typed.
    pub fn press(&mut self, key: &str, session: &mut Session) {
        match key {
            "escape" => self.cancel_typing(),
            "enter" | "kp_enter" => {
                if let Some(tool) = session.game().and_then(|game| self.inspector.finish_typing(game)) {
                    self.use_tool(session, tool);
                }
            }
            _ => {
                if let Some(entry) = self.inspector.entry() {
                    entry.press(key);
                }
            }
        }
    }

    /// Opens the editor on the selected entity, or else on what a player last touched, or else on a player.
    pub fn edit(&mut self, session: &Session) {
        let Some(game) = session.game() else { return };
        let world = game.world();
        let player = world.next_after(game.content.players(), Handle::WORLD).map(|entity| entity.handle);
        for handle in [self.inspector.selected(game), self.last_hit, player].into_iter().flatten() {
            if let Some(row) = world.living_row(handle)
                && game.content.kinds[handle.kind()].formation.is_none()
            {
                let look = world.look(&game.content, handle.kind(), row);
                self.editor = Some(Editor::new(game, handle.kind(), &look));
                return;
            }
        }
        self.notices.push("first click an entity in design mode (F2)".to_owned());
    }

    /// Lays out the tools, and acts on the pointer where it uses one. Call once a frame, after the ticks, with
    /// the `blend` that the game was drawn with.
    pub fn operate(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        split: Split,
        blend: f64,
        stopwatch: fn() -> Duration,
    ) {
        let version = session.version();
        let edits = session.waiting_tools().len();
        let Some((game, replay)) = session.game_and_replay() else { return };
        self.profile.update(game, self.is_open);
        self.last_hit = touched_by_player(game).or(self.last_hit);

        let picture = self.free_look.picture(game, split.game, blend);
        let screen = ui.screen();
        let shown = picture.area();
        ui.canvas.clip = shown;
        if self.shows_hitboxes || self.is_open {
            overlay::tiles(ui, game, picture);
            overlay::hitboxes(ui, game, picture);
        }
        if self.is_open {
            self.free_look.operate(ui, game, picture, split.game_room);
            if let Some(click) = ui.clicked(shown) {
                self.inspector.select(inspector::pick(game, picture, click));
            }
            let selected = self.inspector.selected(game);
            // Only a moment that has been played has inputs to look ahead with.
            if self.time.is_frozen || self.time.is_looping() {
                let start = trails::Start { version, tick: game.tick(), edits, selected };
                self.trails.update(game, replay, start, stopwatch);
                self.trails.draw(ui, picture.view(1.0), start.tick);
            }
            if let Some(selected) = selected {
                overlay::selection(ui, game, picture, selected);
            }
        }
        ui.canvas.clip = screen;

        if self.is_open {
            self.panel(ui, session, split);
        } else if self.shows_hitboxes {
            overlay::printed(ui, game);
        }
    }
}

/// Without the folders, for which a list has no room.
fn file_and_line(game: &Game, pos: Pos) -> String {
    let place = game.sources().describe(pos);
    place.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}

/// The newest entity that touches a player and is not one.
fn touched_by_player(game: &Game) -> Option<Handle> {
    let is_player = |handle: Handle| game.content.players().contains(&handle.kind());
    let other_side = |&(a, b): &(Handle, Handle)| match (is_player(a), is_player(b)) {
        (true, false) => Some(b),
        (false, true) => Some(a),
        _ => None,
    };
    game.world().touching.iter().filter_map(other_side).filter(|other| !other.is_tile()).max()
}
