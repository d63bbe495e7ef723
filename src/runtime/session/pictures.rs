//! What a session looks like: a frame, a picture, or a clip of its last seconds.

use super::{Run, Session};
use crate::fault::{Fault, Faults};
use crate::formats::image::Picture;
use crate::pack::Sources;
use crate::render::{Frame, PaintBudget, rasterise};
use crate::runtime::{Game, Hud, Replay};
use crate::world::Snapshot;
use std::ops::RangeInclusive;
use std::sync::Arc;

impl Session {
    /// Composes a frame. Once `on_draw` has failed, it is left out until something changes.
    pub(crate) fn draw(&mut self, frame: &mut Frame, blend: f64, hud: Hud) {
        let Some(Run { game, prints, .. }) = &mut self.run else { return };
        if self.halt.as_ref().is_some_and(|halt| halt.is_from_drawing) {
            return game.draw_without_callbacks(frame, hud.free_view);
        }
        let drawn = game.draw(frame, blend, hud);
        prints.add_frame(game);
        if let Err(fault) = drawn {
            self.halt_at(fault, true);
        } else {
            let mut warnings = game.play_warnings();
            warnings.extend(game.dead_end());
            self.warn(warnings);
        }
    }

    /// As [`faults`](Self::faults), or else the mistakes that the window has found in shaders.
    pub(crate) fn shown_faults(&self) -> Option<Faults> {
        let effects = self.game().into_iter().flat_map(|game| &game.content.effects);
        let of_shaders: Vec<Fault> = effects.filter_map(|effect| effect.shader.failure().cloned()).collect();
        self.faults().cloned().or((!of_shaders.is_empty()).then_some(Faults(of_shaders)))
    }

    /// The game's own pixels. If they are too much work, there is a warning instead.
    pub(crate) fn picture(&mut self, hud: Hud) -> Option<Picture> {
        let mut frame = Frame::default();
        self.draw(&mut frame, 1.0, hud);
        match rasterise(&frame, self.game()?.atlas(), &mut PaintBudget::default()) {
            Ok(picture) => Some(picture),
            Err(refusal) => {
                self.warn(vec![refusal.warning()]);
                None
            }
        }
    }

    /// A frame of the game as it is now, to be painted on any thread.
    pub(crate) fn screenshot(&mut self, hud: Hud) -> Option<impl FnOnce() -> Result<Picture, Fault> + Send + use<>> {
        let mut frame = Frame::default();
        self.draw(&mut frame, 1.0, hud);
        let atlas = self.game()?.atlas().clone();
        Some(move || rasterise(&frame, &atlas, &mut PaintBudget::default()))
    }

    /// The last `ticks`, of which one in `every` is to be shown.
    pub(crate) fn clip(&self, ticks: u32, every: u32, hud: Hud) -> Option<Clip> {
        let Run { game, history, .. } = self.run.as_ref()?;
        let first = game.tick().saturating_sub(ticks);
        Some(Clip {
            sources: game.sources().clone(),
            start: history.start_for(first).clone(),
            replay: history.replay.clone(),
            ticks: first..=game.tick(),
            every,
            hud,
        })
    }
}

/// All that it takes to play some ticks again in a game of their own, and so on any thread.
pub struct Clip {
    sources: Arc<Sources>,
    start: Snapshot,
    replay: Replay,
    ticks: RangeInclusive<u32>,
    every: u32,
    hud: Hud,
}

impl Clip {
    /// Plays it under the current scripts.
    pub fn pictures(self) -> Result<Vec<Picture>, Fault> {
        let mut game = Game::unstarted(&self.sources, true).map_err(|mut faults| faults.0.swap_remove(0))?;
        game.restore(&self.start)?;
        let last = *self.ticks.end();
        let mut pictures = Vec::new();
        let mut budget = PaintBudget::default();
        loop {
            if self.ticks.contains(&game.tick()) && (last - game.tick()).is_multiple_of(self.every) {
                pictures.push(game.picture(self.hud, &mut budget)?);
            }
            if game.tick() >= last || game.is_over() {
                return Ok(pictures);
            }
            self.replay.play_tick(&mut game)?;
        }
    }
}
