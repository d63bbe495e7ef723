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
use crate::runtime::{Session, Tool};
use crate::screens::{Ui, View};
use crate::world::Handle;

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
    /// Where the game goes, and where the panel does: below a wide game and beside a tall one.
    pub fn layout(&self, screen: Aabb, game: Vec2) -> (View, Aabb) {
        let (whole, size) = (Aabb { min: Vec2::ZERO, max: game }, screen.max);
        if !self.is_open {
            return (View::fit(whole, screen), Aabb::default());
        }
        let [above, beside] = [Vec2::new(size.x, size.y * 0.45), Vec2::new(size.x * 0.5, size.y)]
            .map(|max| View::fit(whole, Aabb { max, ..screen }));
        if above.zoom >= beside.zoom {
            let edge = (game.y * above.zoom).ceil();
            (View { origin: Vec2::new(above.origin.x, 0.0), ..above }, Aabb { min: Vec2::Y * edge, max: size })
        } else {
            let edge = (game.x * beside.zoom).ceil();
            (View { origin: Vec2::new(0.0, beside.origin.y), ..beside }, Aabb { min: Vec2::X * edge, max: size })
        }
    }

    pub fn toggle_unhurtable(&mut self, session: &mut Session) {
        let on = !session.game().is_some_and(|game| game.is_unhurtable());
        self.notices.push(if on { "the player cannot be hurt" } else { "the player can be hurt again" }.to_owned());
        self.use_tool(session, Tool::Unhurtable(on));
    }

    fn use_tool(&mut self, session: &mut Session, tool: Tool) {
        if !session.is_running() {
            return self.notices.push("that needs a running game: rewind first".to_owned());
        }
        session.use_tool(tool);
        // A tool acts between two ticks, so a frozen game must take one to show it.
        if self.time.is_frozen {
            session.step_recorded();
        }
    }

    /// Opens the editor on the selected entity, or else on what a player last touched, or else on a player.
    pub fn edit(&mut self, session: &Session) {
        let Some(game) = session.game() else { return };
        let world = game.world();
        let player = world.next_after(game.content.players(), Handle::WORLD).map(|(handle, _)| handle);
        let found = self
            .selected
            .into_iter()
            .chain(self.last_hit)
            .chain(player)
            .find_map(|handle| Some((handle, world.living_row(handle)?)));
        self.editor =
            found.map(|(handle, row)| Editor::new(game, handle.kind(), &world.look(&game.content, handle.kind(), row)));
        self.notices.extend(found.is_none().then(|| "first click an entity in design mode (F2)".to_owned()));
    }

    /// Call once a frame, after the ticks.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, (view, room): (View, Aabb)) {
        let (tick, version) = (session.tick(), session.version());
        let Some((game, replay)) = session.game_and_replay() else { return };
        self.profile.update(game, self.is_open);
        let is_player = |handle: &Handle| game.content.players().contains(&handle.kind());
        let met = game
            .world()
            .touching
            .iter()
            .filter(|(a, b)| is_player(a) != is_player(b))
            .map(|&(a, b)| if is_player(&a) { b } else { a })
            .max();
        self.last_hit = met.or(self.last_hit);
        let (shown, screen) = (view.area(Aabb { min: Vec2::ZERO, max: game.content.game.size }), ui.screen());
        ui.canvas.clip = shown;
        if self.shows_hitboxes || self.is_open {
            overlay::hitboxes(ui, game, view);
        }
        if self.is_open {
            if let Some(click) = ui.clicked(shown) {
                self.selected = inspector::pick(game, view.to_world(click), 6.0 / view.zoom);
            }
            // Only a moment that has been played has inputs to look ahead with.
            if self.time.is_frozen || self.time.is_looping() {
                self.trails.update(game, replay, (version, tick, self.selected));
                self.trails.draw(ui, view, tick);
            }
            self.selected.into_iter().for_each(|handle| overlay::selection(ui, game, view, handle));
        }
        ui.canvas.clip = screen;
        if self.is_open {
            self.panel(ui, session, room);
        } else if self.shows_hitboxes {
            overlay::printed(ui, game);
        }
    }
}
