//! `moonbox fit`.

use super::files::existing;
use super::outcome::{Outcome, print};
use crate::check::{Fit, fit};
use crate::content::call_text;
use crate::fault::Fault;
use crate::formats::image::{Grid, Picture, load_image};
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
    /// The pixels between the sheet's edge and its frames: one number, or one across and one down, as in 2x1
    #[arg(long, value_name = "N", requires = "frame", value_parser = parse_gap)]
    margin: Option<[usize; 2]>,
    /// The pixels between one frame and the next, given like the margin
    #[arg(long, value_name = "N", requires = "frame", value_parser = parse_gap)]
    spacing: Option<[usize; 2]>,
    /// How many boxes to use at most
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=32))]
    boxes: u8,
    /// Use up to this many circles in place of boxes
    #[arg(long, value_name = "N", conflicts_with = "boxes", value_parser = value_parser!(u8).range(1..=32))]
    circles: Option<u8>,
}

fn parse_size(text: &str) -> Result<[usize; 2], String> {
    let size = parse_lengths(text).filter(|size| !size.contains(&0));
    size.ok_or_else(|| "expected a width and a height, such as 44x47".to_owned())
}

fn parse_gap(text: &str) -> Result<[usize; 2], String> {
    let gap = parse_length(text).map(|length| [length; 2]).or_else(|| parse_lengths(text));
    gap.ok_or_else(|| "expected a number of pixels, or one across and one down, such as 2x1".to_owned())
}

fn parse_lengths(text: &str) -> Option<[usize; 2]> {
    let (across, down) = text.split_once(['x', 'X', '×'])?;
    Some([parse_length(across)?, parse_length(down)?])
}

fn parse_length(text: &str) -> Option<usize> {
    text.trim().parse().ok().filter(|&length| length <= limits::IMAGE_SIDE)
}

pub fn run(options: &Options) -> Outcome {
    let name = options.image.to_string_lossy();
    let bytes = read_file(existing(&options.image)?, limits::ASSET_BYTES)
        .map_err(|error| Fault::with_a_file(format!("cannot read {name}: {error}")))?;
    let margin = options.margin.unwrap_or_default();
    let spacing = options.spacing.unwrap_or_default();
    let grid = options.frame.map(|frame| Grid { frame, margin, spacing });
    let frames = load_image(&name, &bytes, grid)?.frames;
    if frames.len() > MOST_FRAMES {
        let message = format!("{name} has {} frames, and `fit` takes at most {MOST_FRAMES}", frames.len());
        return Err(Fault::new(message).into());
    }
    if let [only] = &frames[..] {
        let fit = fit_frame(only, options);
        print(format!("hitboxes = {}, -- intersection over union {:.2}", lua_list(&fit), fit.score))?;
        return Ok(());
    }
    print("hitboxes = {\n  frames = {")?;
    for (frame, number) in frames.iter().zip(1..) {
        let fit = fit_frame(frame, options);
        print(format!("    {}, -- frame {number}: intersection over union {:.2}", lua_list(&fit), fit.score))?;
    }
    print("  },\n},")?;
    Ok(())
}

fn fit_frame(frame: &Picture, options: &Options) -> Fit {
    let most_shapes = options.circles.unwrap_or(options.boxes);
    fit(&frame.mask(), most_shapes.into(), options.circles.is_some())
}

fn lua_list(fit: &Fit) -> String {
    let calls: Vec<String> = fit.shapes.iter().map(|(name, numbers)| call_text(name, numbers)).collect();
    format!("{{ {} }}", calls.join(", "))
}
