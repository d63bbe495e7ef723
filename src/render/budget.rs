//! Counts the rasteriser's work, so that the same picture is made or refused on every machine.

use crate::fault::Fault;
use crate::limits::PAINTED_PIXELS;

/// What each kind of work costs, roughly in proportion to its time.
pub mod cost {
    /// Reading a pixel from the atlas and blending it. The limit is stated in these.
    pub const SAMPLED_PIXEL: usize = 16;
    /// Blending one translucent colour over a pixel.
    pub const TINTED_PIXEL: usize = 4;
    /// Overwriting a pixel with one opaque colour.
    pub const FILLED_PIXEL: usize = 1;
    /// Finding a quad's span in one row, and whether the span is hidden.
    pub const UPRIGHT_ROW: usize = 16;
    pub const SLANTED_ROW: usize = 128;
    /// A long span costs one more for every so many pixels.
    pub const PIXELS_PER_LOOK: usize = 16;
}

const FULL: u64 = PAINTED_PIXELS * cost::SAMPLED_PIXEL as u64;
/// Each picture of a clip adds this share of the limit to what the pictures before it have left.
const REFILL_SHARE: u64 = 30;

/// The work that is left for one picture, or for all the pictures of one clip.
pub struct PaintBudget {
    left: u64,
    pictures: u32,
}

impl Default for PaintBudget {
    fn default() -> Self {
        Self { left: FULL, pictures: 0 }
    }
}

impl PaintBudget {
    pub(super) fn begin_picture(&mut self) {
        self.left = (self.left + FULL / REFILL_SHARE).min(FULL);
        self.pictures += 1;
    }

    pub(super) fn spend(&mut self, cost: usize) -> Result<(), Fault> {
        self.left = self.left.checked_sub(cost as u64).ok_or_else(|| self.refusal())?;
        Ok(())
    }

    fn refusal(&self) -> Fault {
        let millions = PAINTED_PIXELS / 1_000_000;
        let help = "draw fewer or smaller things over one another, or give the game a smaller `size`";
        if self.pictures <= 1 {
            let message = format!("the picture is too much work: more than {millions} million pixels to paint");
            return Fault::new(message).with_help(help.to_owned());
        }
        let message = format!(
            "the clip is too much work at its picture {}: more than {millions} million pixels to paint, \
             and {} million for each picture after the first",
            self.pictures,
            millions / REFILL_SHARE
        );
        Fault::new(message).with_help(format!("make the clip shorter, {help}"))
    }
}
