//! Cuts a sheet into frames.

use super::decoded::Image;
use super::picture::Picture;
use crate::fault::Fault;
use crate::limits;

/// Where the frames of a sheet are. Each pair is in pixels, across and then down.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub frame: [usize; 2],
    /// Between the sheet's edge and the frames.
    pub margin: [usize; 2],
    /// Between one frame and the next.
    pub spacing: [usize; 2],
}

const ACROSS: usize = 0;
const DOWN: usize = 1;

impl Grid {
    /// The frames go left to right, then down, and then on to the image's next picture if it has several.
    pub(super) fn cut(self, name: &str, mut image: Image) -> Result<Image, Fault> {
        let sheets = std::mem::take(&mut image.frames);
        image.slices.clear();
        let lefts = self.starts(ACROSS, sheets[0].width);
        let tops = self.starts(DOWN, sheets[0].height);
        let pieces = lefts.len() * tops.len();
        if pieces == 0 {
            return Err(self.nothing_fits(name, &sheets[0]));
        }
        if pieces * sheets.len() > limits::IMAGE_FRAMES {
            return Err(Fault::past_limit(format!("`{name}` has more than {} frames", limits::IMAGE_FRAMES)));
        }
        let [width, height] = self.frame;
        for sheet in &sheets {
            for top in &tops {
                for left in &lefts {
                    image.frames.push(Picture::from_fn(width, height, |x, y| sheet.at(left + x, top + y)));
                }
            }
        }
        for (_, animation) in &mut image.tags {
            animation.skip_pieces(pieces);
        }
        if let Some(animation) = &mut image.autoplay {
            animation.skip_pieces(pieces);
        }
        Ok(image)
    }

    /// Where each whole frame begins along one side of the sheet. Pixels that are left over are ignored.
    fn starts(self, axis: usize, side: usize) -> Vec<usize> {
        let margin = self.margin[axis];
        let stride = self.frame[axis] + self.spacing[axis];
        // The last frame needs no spacing after it.
        let room = (side + self.spacing[axis]).saturating_sub(margin);
        // Some tools leave out the far margin. Where it is there, even a wide one must not be taken for frames.
        let has_far_margin = room > margin && (room - margin).is_multiple_of(stride);
        let room = if has_far_margin { room - margin } else { room };
        (0..room / stride).map(|index| margin + index * stride).collect()
    }

    fn nothing_fits(self, name: &str, sheet: &Picture) -> Fault {
        let [width, height] = self.frame;
        let size = format!("{} x {}", sheet.width, sheet.height);
        let place = if self.margin == [0, 0] { "" } else { " inside its margin" };
        Fault::new(format!("`{name}` is {size}, which has no room for a frame of {width} x {height}{place}"))
    }
}
