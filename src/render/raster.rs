//! The software rasteriser. Like a GPU, it samples the nearest texel at each pixel's centre.

use super::{Atlas, Frame, Quad};
use crate::content::Picture;

pub fn rasterise(frame: &Frame, atlas: &Atlas) -> Picture {
    let size = frame.canvas.clip.size();
    let mut picture = Picture::filled(size.x as usize, size.y as usize, frame.background);
    draw_quads(&mut picture, &frame.canvas.quads, atlas);
    if frame.inverted {
        picture.pixels.iter_mut().flat_map(|pixel| &mut pixel[..3]).for_each(|channel| *channel = !*channel);
    }
    picture
}

pub fn draw_quads(target: &mut Picture, quads: &[Quad], atlas: &Atlas) {
    let texture = atlas.picture();
    let product = |a: u8, b: u8| (u32::from(a) * u32::from(b) + 127) / 255;
    for quad in quads {
        let [[left, top], [ax, ay], [dx, dy]] = [quad.corner, quad.across, quad.down].map(|pair| pair.map(f64::from));
        let (area, bounds, [u, v, width, height]) = (ax * dy - ay * dx, quad.bounds(), quad.region.map(f64::from));
        for y in bounds.min.y.floor() as usize..(bounds.max.y.ceil() as usize).min(target.height) {
            let py = y as f64 + 0.5 - top;
            // A slanted line fills little of its bounds, so each row is cut to where its sides cross it.
            let (mut from, mut to) = (bounds.min.x.floor(), bounds.max.x.ceil());
            for (slope, start) in [(dy, py * dx), (-ay, -py * ax)].into_iter().filter(|&(slope, _)| slope != 0.0) {
                let (a, b) = (left + start / slope, left + (start + area) / slope);
                (from, to) = (from.max(a.min(b) - 2.0), to.min(a.max(b) + 2.0));
            }
            for x in from as usize..(to as usize).min(target.width) {
                let px = x as f64 + 0.5 - left;
                let (s, t) = ((px * dy - py * dx) / area, (py * ax - px * ay) / area);
                if !(0.0..1.0).contains(&s) || !(0.0..1.0).contains(&t) {
                    continue;
                }
                let texel = texture.at((u + s * width) as usize, (v + t * height) as usize);
                let (alpha, pixel) = (product(texel[3], quad.color[3]), &mut target.pixels[y * target.width + x]);
                for channel in 0..4 {
                    let ink = if channel == 3 { 255 } else { product(texel[channel], quad.color[channel]) };
                    pixel[channel] = ((ink * alpha + u32::from(pixel[channel]) * (255 - alpha) + 127) / 255) as u8;
                }
            }
        }
    }
}
