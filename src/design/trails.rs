//! Where the players and the selected entity will go under the current code, and where they will hit.

use super::overlay::HIT;
use crate::collision::{Aabb, Vec2};
use crate::runtime::{Game, Replay};
use crate::screens::{Ui, View};
use crate::world::Handle;
use std::time::{Duration, Instant};

const TICKS: u32 = 120;
/// A large world gets a shorter trail, not a slower window.
const THINKING: Duration = Duration::from_millis(8);

/// The version of the scripts, the tick, and the selected entity.
type Key = (u64, u32, Option<Handle>);

#[derive(Default)]
pub struct Trails {
    key: Option<Key>,
    /// Each followed entity's outer box at each tick, and whether it is a player.
    boxes: Vec<(u32, Aabb, bool)>,
    /// When one of them first touches something new, and the boxes of those two that are still there.
    hit: Option<(u32, Vec<Aabb>)>,
}

impl Trails {
    pub fn update(&mut self, game: &mut Game, replay: &Replay, key: Key) {
        if self.key == Some(key) {
            return;
        }
        *self = Self { key: Some(key), ..Self::default() };
        let (started, content) = (Instant::now(), game.content.clone());
        let touching: rustc_hash::FxHashSet<_> = game.world().touching.iter().copied().collect();
        let is_player = |handle: Handle| content.players().contains(&handle.kind());
        let is_followed = |handle: Handle| is_player(handle) || Some(handle) == key.2;
        let measuring = game.swap_profile(None);
        // If a script fails, the trail ends there; the game reports it on getting there itself.
        _ = game.trial(|game| {
            while game.tick() < key.1 + TICKS && !game.is_over() && started.elapsed() < THINKING {
                replay.play_tick(game)?;
                let world = game.world();
                let area = |handle: Handle| Some(world.outer_box(&content, handle.kind(), world.living_row(handle)?));
                let players = content.players().iter().flat_map(|&kind| world.tables[kind].ids.iter().take(4).copied());
                let followed = players.chain(key.2.filter(|&selected| !is_player(selected)));
                self.boxes.extend(followed.filter_map(|handle| Some((game.tick(), area(handle)?, is_player(handle)))));
                let is_news =
                    |pair: &&(Handle, Handle)| (is_followed(pair.0) || is_followed(pair.1)) && !touching.contains(pair);
                if let Some(&(a, b)) = world.touching.iter().find(is_news).filter(|_| self.hit.is_none()) {
                    self.hit = Some((game.tick(), [a, b].into_iter().filter_map(area).collect()));
                }
            }
            Ok(())
        });
        game.swap_profile(measuring);
    }

    pub fn draw(&self, ui: &mut Ui, view: View, now: u32) {
        for &(tick, area, is_player) in &self.boxes {
            let [red, green, blue] = if is_player { [0, 170, 80] } else { [200, 60, 230] };
            ui.canvas.rect(Aabb::at(view.to_screen(area.center())).grown(1.5), [red, green, blue, 255]);
            if tick.is_multiple_of(10) {
                ui.canvas.outline(&view.area(area).corners(), 1.0, [red, green, blue, 110]);
            }
        }
        let Some((tick, areas)) = &self.hit else { return };
        areas.iter().for_each(|&area| ui.canvas.outline(&view.area(area).corners(), 3.0, HIT));
        if let Some(area) = areas.iter().copied().reduce(Aabb::union).map(|area| view.area(area)) {
            ui.label(
                &format!("hit in {}", tick - now),
                area.min - Vec2::Y * (ui.cell().y + 4.0),
                crate::screens::ui::BAD,
            );
        }
    }
}
