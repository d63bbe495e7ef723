//! Screenshots and clips.

use super::Stage;
use crate::fault::Fault;
use crate::render::Gif;
use crate::screens::ui::{ACCENT, TEXT};

const CLIP_TICKS: u32 = 360;
/// A clip of a very large game is shorter.
const CLIP_PIXELS: f64 = 64e6;
impl Stage {
    pub(super) fn announce_capture(&mut self, report: Result<String, Fault>) {
        match report {
            Ok(text) => self.announce(text),
            Err(fault) => self.warn(&fault.warning()),
        }
    }

    pub fn save_screenshot(&mut self) {
        if let Some(paint) = self.session.screenshot(self.hud()) {
            self.host.captures.save_screenshot(paint);
        }
    }

    pub fn save_clip(&mut self) {
        if self.host.captures.is_busy() {
            return self.notices.add("earlier pictures are still being saved".to_owned(), ACCENT);
        }
        let Some(size) = self.session.game().map(|game| game.content.game.size) else { return };
        let most_frames = (CLIP_PIXELS / (size.x * size.y)) as u32;
        let ticks = CLIP_TICKS.min(most_frames.saturating_mul(Gif::TICKS_PER_FRAME));
        if let Some(clip) = self.session.clip(ticks, Gif::TICKS_PER_FRAME, self.hud()) {
            self.host.captures.save_clip(move || clip.pictures());
            self.notices.add("saving a clip".to_owned(), TEXT);
        }
    }
}
