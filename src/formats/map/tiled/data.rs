//! The numbers in the cells of a tile layer, in each of Tiled's encodings.

use super::element::Element;
use crate::fault::{Fault, shorten};
use crate::formats::map::art::Flips;
use base64::Engine;
use std::io::Read;

/// `holder` is the layer's `<data>`, or one of the chunks in that. It must hold `count` cells.
pub fn read(data: Element, holder: Element, count: usize) -> Result<Vec<u32>, Fault> {
    let cells = match data.text("encoding") {
        None => holder.all("tile").map(|tile| Ok(tile.whole("gid")?.unwrap_or(0) as u32)).collect(),
        Some("csv") => from_csv(holder),
        Some("base64") => from_base64(data, holder, count),
        Some(other) => Err(data.blame("encoding", unknown("encoding", other))),
    }?;
    if cells.len() != count {
        let found = if cells.len() > count { "more".to_owned() } else { cells.len().to_string() };
        return Err(holder.fault(format!("the size of this layer needs {count} cells, but it has {found}")));
    }
    Ok(cells)
}

fn unknown(what: &str, name: &str) -> Fault {
    Fault::with_a_file(format!("unknown {what} `{}`", shorten(name, 40)))
}

fn from_csv(holder: Element) -> Result<Vec<u32>, Fault> {
    let read = |(index, text): (usize, &str)| {
        let wrong = |_| holder.fault(format!("cell {} is {:?}, not a number", index + 1, shorten(text.trim(), 40)));
        text.trim_ascii().parse().map_err(wrong)
    };
    holder.inner_text().trim_end().split_terminator([',']).enumerate().map(read).collect()
}

fn from_base64(data: Element, holder: Element, count: usize) -> Result<Vec<u32>, Fault> {
    let damaged = |cause: &dyn std::fmt::Display| holder.fault(format!("the cells are damaged: {cause}"));
    let text: String = holder.inner_text().split_whitespace().collect();
    let packed = base64::prelude::BASE64_STANDARD.decode(text).map_err(|error| damaged(&error))?;
    let packed = &packed[..];
    let unpacker: Box<dyn Read> = match data.text("compression").unwrap_or_default() {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        other => return Err(data.blame("compression", unknown("compression", other))),
    };
    // One cell more than is needed shows that there are too many.
    let mut bytes = Vec::new();
    unpacker.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect())
}

pub fn flips_of(gid: u32) -> Flips {
    Flips { x: gid >> 31 & 1 == 1, y: gid >> 30 & 1 == 1, diagonal: gid >> 29 & 1 == 1 }
}
