//! Slices: named boxes, which may change from frame to frame.

use super::reader::Reader;
use crate::collision::Aabb;
use crate::formats::image::decoded::{Decoded, Slice};

const HAS_NINE_PATCHES: u32 = 1;
const HAS_A_PIVOT: u32 = 2;

pub fn read(chunk: &[u8]) -> Decoded<Slice> {
    let mut chunk = Reader::new(chunk, "a slice");
    let key_count = chunk.dword()?;
    let flags = chunk.dword()?;
    chunk.skip(4)?;
    let name = chunk.string()?.trim().into();
    let mut keys = Vec::new();
    for _ in 0..key_count {
        let frame = chunk.dword()? as usize;
        let [x, y] = [chunk.dword()?, chunk.dword()?].map(|bits| f64::from(bits.cast_signed()));
        keys.push((frame, Aabb::new(x, y, chunk.dword()?.into(), chunk.dword()?.into())));
        chunk.skip(if flags & HAS_NINE_PATCHES == 0 { 0 } else { 16 })?;
        chunk.skip(if flags & HAS_A_PIVOT == 0 { 0 } else { 8 })?;
    }
    keys.sort_by_key(|&(frame, _)| frame);
    Ok(Slice { name, keys })
}
