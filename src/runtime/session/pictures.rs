//! What a session looks like: a frame, a picture, or a clip of its last seconds.

use super::{Run, Session};
use crate::content::Picture;
use crate::fault::Fault;
use crate::render::{Frame, PaintBudget, rasterise};
use crate::runtime::Hud;

impl Session {
    /// Composes a frame. Once `on_draw` has failed, it is left out until something changes.
    pub(crate) fn draw(&mut self, frame: &mut Frame, blend: f64, hud: Hud) {
        let Some(Run { game, .. }) = &mut self.run else { return };
        if self.halt.as_ref().is_some_and(|halt| halt.is_from_drawing) {
            game.compose(frame, &Default::default(), 1.0, hud.free_view);
        } else if let Err(fault) = game.draw(frame, blend, hud) {
            self.halt_at(fault, true);
        } else {
            let mut warnings = game.glyph_warnings();
            warnings.extend(game.dead_end());
            self.warn(warnings);
        }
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

    /// Pictures of the last `ticks`, one in `every`, played again under the current scripts.
    pub(crate) fn clip(&mut self, ticks: u32, every: u32, hud: Hud) -> Result<Vec<Picture>, Fault> {
        self.end_preview();
        let Some(Run { game, history }) = &mut self.run else { return Ok(Vec::new()) };
        let now = game.tick();
        history.add_keyframe(game);
        let pictures = game.trial(|game| {
            let mut pictures = Vec::new();
            let mut budget = PaintBudget::default();
            history.go_back(game, now.saturating_sub(ticks))?;
            loop {
                if (now - game.tick()).is_multiple_of(every) {
                    pictures.push(game.picture(hud, &mut budget)?);
                }
                if game.tick() >= now || game.is_over() {
                    return Ok(pictures);
                }
                history.replay.play_tick(game)?;
            }
        });
        history.add_keyframe(game);
        self.begin_preview();
        pictures
    }
}
