//! `moonbox fit`.

use super::{Outcome, existing, say};
use crate::check::{Fit, fit};
use crate::content::{call_text, load_frames};
use crate::fault::Fault;
use crate::limits;
use crate::pack::read_file;
use clap::{Args, value_parser};
use std::path::PathBuf;

const MOST_FRAMES: usize = 256;

#[derive(Args)]
pub struct Options {
    /// A PNG or Aseprite file
    image: PathBuf,
    /// The size of one frame, if the image is a sheet of them
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    frame: Option<[usize; 2]>,
    /// How many boxes to use at most
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=32))]
    boxes: u8,
    /// Use up to this many circles in place of boxes
    #[arg(long, value_name = "N", conflicts_with = "boxes", value_parser = value_parser!(u8).range(1..=32))]
    circles: Option<u8>,
}

fn parse_size(text: &str) -> Result<[usize; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected a width and a height, such as 44x47".to_owned())
}

pub fn run(options: &Options) -> Outcome {
    let name = options.image.to_string_lossy();
    let bytes = read_file(existing(&options.image)?, limits::ASSET_BYTES)
        .map_err(|error| Fault::new(format!("cannot read {name}: {error}")))?;
    let (frames, _) = load_frames(&name, &bytes, options.frame).map_err(Fault::new)?;
    if frames.len() > MOST_FRAMES {
        return Err(
            Fault::new(format!("{name} has {} frames, and `fit` takes at most {MOST_FRAMES}", frames.len())).into()
        );
    }
    let fitted = |frame: &crate::content::Picture| {
        let Fit { shapes, score } =
            fit(&frame.mask(), options.circles.unwrap_or(options.boxes).into(), options.circles.is_some());
        (shapes.iter().map(|(name, numbers)| call_text(name, numbers)).collect::<Vec<_>>().join(", "), score)
    };
    if let [only] = &frames[..] {
        let (shapes, score) = fitted(only);
        say(format!("hitboxes = {{ {shapes} }}, -- intersection over union {score:.2}"));
        return Ok(());
    }
    say("hitboxes = {\n  frames = {");
    for ((shapes, score), number) in frames.iter().map(fitted).zip(1..) {
        say(format!("    {{ {shapes} }}, -- frame {number}: intersection over union {score:.2}"));
    }
    say("  },\n},");
    Ok(())
}
