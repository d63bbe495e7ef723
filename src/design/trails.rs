//! Where the players and the selected entity will go under the current code, and where they will hit.

use super::overlay::HIT;
use crate::collision::{Aabb, Vec2};
use crate::content::Role;
use crate::runtime::{Game, Replay};
use crate::screens::ui::BAD;
use crate::screens::{Ui, View};
use crate::world::Handle;
use rustc_hash::FxHashSet;
use std::time::Duration;

const TICKS: u32 = 120;
/// A large world gets a shorter trail, not a slower window.
const LONGEST_WORK: Duration = Duration::from_millis(8);
const PLAYERS_OF_A_TYPE: usize = 4;
const TICKS_BETWEEN_OUTLINES: u32 = 10;

/// All that the trails depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct Start {
    /// Of the scripts.
    pub version: u64,
    pub tick: u32,
    /// How many edits the world shows at that tick.
    pub edits: usize,
    pub selected: Option<Handle>,
}

/// A followed entity's outer box at one tick.
struct Footprint {
    tick: u32,
    area: Aabb,
    is_player: bool,
}

/// The first time that a followed entity touches something new.
struct Hit {
    tick: u32,
    /// The boxes of those of the two that are still there.
    areas: Vec<Aabb>,
}

#[derive(Default)]
pub struct Trails {
    start: Option<Start>,
    footprints: Vec<Footprint>,
    hit: Option<Hit>,
}

impl Trails {
    pub fn update(&mut self, game: &mut Game, replay: &Replay, start: Start, stopwatch: fn() -> Duration) {
        if self.start == Some(start) {
            return;
        }
        *self = Self { start: Some(start), ..Self::default() };
        let touching_at_start = game.world().touching.iter().copied().collect();
        let play_ahead = |game: &mut Game| {
            let deadline = stopwatch() + LONGEST_WORK;
            while game.tick() < start.tick + TICKS && !game.is_over() && stopwatch() < deadline {
                replay.play_tick(game)?;
                self.note_tick(game, start.selected, &touching_at_start);
            }
            Ok(())
        };
        // If a script fails, the trail ends there; the game reports the error on getting there itself.
        _ = game.unprofiled(|game| game.trial(play_ahead));
    }

    fn note_tick(&mut self, game: &Game, selected: Option<Handle>, touching_at_start: &FxHashSet<(Handle, Handle)>) {
        let world = game.world();
        let tick = game.tick();
        let player_kinds = game.content.players();
        let is_player = |handle: Handle| player_kinds.contains(&handle.kind());
        let area_of = |handle: Handle| Some(world.outer_box(&game.content, handle.kind(), world.living_row(handle)?));

        let players = player_kinds.iter().flat_map(|&kind| world.tables[kind].ids.iter().take(PLAYERS_OF_A_TYPE));
        for handle in players.copied().chain(selected.filter(|&selected| !is_player(selected))) {
            if let Some(area) = area_of(handle) {
                self.footprints.push(Footprint { tick, area, is_player: is_player(handle) });
            }
        }

        let is_followed = |handle: Handle| is_player(handle) || Some(handle) == selected;
        for &(a, b) in &world.touching {
            // Each tile of a floor is a new contact, and none is a hit.
            let is_ground = b.is_tile() && game.content.kinds[b.kind()].role == Role::None;
            let is_new = !is_ground && !touching_at_start.contains(&(a, b));
            if self.hit.is_none() && (is_followed(a) || is_followed(b)) && is_new {
                self.hit = Some(Hit { tick, areas: [a, b].into_iter().filter_map(area_of).collect() });
            }
        }
    }

    pub fn draw(&self, ui: &mut Ui, view: View, now: u32) {
        for &Footprint { tick, area, is_player } in &self.footprints {
            let [red, green, blue] = if is_player { [0, 170, 80] } else { [200, 60, 230] };
            ui.canvas.rect(Aabb::at(view.to_screen(area.center())).grown(1.5), [red, green, blue, 255]);
            if tick.is_multiple_of(TICKS_BETWEEN_OUTLINES) {
                ui.canvas.outline(&view.area(area).corners(), 1.0, [red, green, blue, 110]);
            }
        }
        let Some(hit) = &self.hit else { return };
        for &area in &hit.areas {
            ui.canvas.outline(&view.area(area).corners(), 3.0, HIT);
        }
        if let Some(both) = hit.areas.iter().copied().reduce(Aabb::union) {
            let above = view.area(both).min - Vec2::Y * (ui.cell().y + 4.0);
            ui.label(&format!("hit in {}", hit.tick - now), above, BAD);
        }
    }
}
