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
            for x in bounds.min.x.floor() as usize..(bounds.max.x.ceil() as usize).min(target.width) {
                let (px, py) = (x as f64 + 0.5 - left, y as f64 + 0.5 - top);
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
