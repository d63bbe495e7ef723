//! The software rasteriser. Like a GPU, it samples the nearest texel at each pixel's centre.
//!
//! It goes through the quads twice. From front to back, it drops those that opaque quads hide, and counts what the
//! rest will cost. If the budget allows that, it paints them from back to front.

use super::atlas::Texels;
use super::budget::{PaintBudget, cost};
use super::footprint::{Footprint, PixelRect};
use super::lights::strength;
use super::occlusion::Occlusion;
use super::{Atlas, Batch, DrawMode, Frame, Lights, Quad};
use crate::collision::{Aabb, Vec2};
use crate::fault::Fault;
use crate::formats::image::{BlendMode, Picture, blend};
use crate::values::{Color, tinted};

/// The pixels of a frame, unless they are more work than is left in `budget`.
pub fn rasterise(frame: &Frame, atlas: &Atlas, budget: &mut PaintBudget) -> Result<Picture, Fault> {
    let size = frame.canvas.clip.size();
    let mut picture = Picture::filled(size.x as usize, size.y as usize, frame.background);
    draw_batches(&mut picture, (&frame.canvas.quads, &frame.batches), &frame.lights, atlas, budget)?;
    if frame.inverted {
        for [red, green, blue, _] in &mut picture.pixels {
            *red = !*red;
            *green = !*green;
            *blue = !*blue;
        }
    }
    Ok(picture)
}

/// Paints quads over a picture, the last on top. If that is too much work, nothing is painted.
pub fn draw_quads(target: &mut Picture, quads: &[Quad], atlas: &Atlas, budget: &mut PaintBudget) -> Result<(), Fault> {
    let clip = Aabb::new(0.0, 0.0, target.width as f64, target.height as f64);
    let batch = Batch { quads: 0..quads.len(), clip, blend_mode: 0, lighting: None };
    draw_batches(target, (quads, &[batch]), &Lights::default(), atlas, budget)
}

fn draw_batches(
    target: &mut Picture,
    quads: (&[Quad], &[Batch]),
    lights: &Lights,
    atlas: &Atlas,
    budget: &mut PaintBudget,
) -> Result<(), Fault> {
    budget.begin_picture();
    // Even an empty picture has to be cleared and encoded.
    budget.spend(target.pixels.len() * cost::SAMPLED_PIXEL)?;
    let visible = visible_quads(target, quads, atlas, budget)?;
    for same in visible.chunk_by(|a, b| a.lighting == b.lighting).rev() {
        let light_map = same[0].lighting.map(|index| light_map(lights, index, target, budget)).transpose()?;
        for visible in same.iter().rev() {
            paint(target, visible, atlas, light_map.as_ref());
        }
    }
    Ok(())
}

/// What each pixel of a picture is multiplied by.
fn light_map(lights: &Lights, index: usize, picture: &Picture, budget: &mut PaintBudget) -> Result<Picture, Fault> {
    let lighting = &lights.lightings[index];
    let mut map = Picture::filled(picture.width, picture.height, lighting.ambient);
    for quad in &lights.quads[lighting.lights.clone()] {
        let Some(footprint) = Footprint::new(quad, map.width, map.height) else { continue };
        let PixelRect { columns, rows } = footprint.bounds.within(lighting.area);
        budget.spend(columns.len() * rows.len() * 4 * cost::SAMPLED_PIXEL)?;
        let square = quad.bounds();
        let depths = &lights.depths[usize::from(quad.region.y)];
        for (y, x) in rows.flat_map(|y| columns.clone().map(move |x| (y, x))) {
            let offset = Vec2::new(x as f64 + 0.5, y as f64 + 0.5) - square.center();
            let share = strength(offset, square.size().x / 2.0, depths) * f64::from(quad.color[3]) / 255.0;
            for (sum, own) in map.pixels[y * picture.width + x].iter_mut().zip(quad.color) {
                *sum = sum.saturating_add((f64::from(own) * share + 0.5) as u8);
            }
        }
    }
    Ok(map)
}

/// How a quad colours the pixels that it covers.
#[derive(Clone, Copy)]
enum Brush {
    /// All in one colour.
    Plain(Color),
    /// Each from the atlas.
    Textured { is_opaque: bool },
}

impl Brush {
    fn of(quad: &Quad, atlas: &Atlas, has_lighting: bool) -> Self {
        let is_lit = has_lighting && quad.draw_mode.takes_light();
        match atlas.texels(quad.region) {
            _ if quad.color[3] == 0 => Self::Plain(quad.color),
            _ if is_lit || quad.draw_mode.unlit_if(false) != DrawMode::default() => Self::Textured { is_opaque: false },
            Texels::Uniform(texel) => Self::Plain(tinted(texel, quad.color)),
            Texels::Opaque => Self::Textured { is_opaque: quad.color[3] == 255 },
            Texels::Mixed => Self::Textured { is_opaque: false },
        }
    }

    fn is_invisible(self) -> bool {
        matches!(self, Self::Plain([.., 0]))
    }

    fn is_opaque(self) -> bool {
        matches!(self, Self::Plain([.., 255]) | Self::Textured { is_opaque: true })
    }

    fn cost_per_pixel(self) -> usize {
        match self {
            Self::Plain([.., 255]) => cost::FILLED_PIXEL,
            Self::Plain(_) => cost::TINTED_PIXEL,
            Self::Textured { .. } => cost::SAMPLED_PIXEL,
        }
    }
}

struct VisibleQuad<'a> {
    quad: &'a Quad,
    /// Whatever the quad covers outside this rectangle is hidden.
    within: PixelRect,
    lighting: Option<usize>,
}

/// The quads that show, from front to back. The budget pays both for finding them and for painting them.
fn visible_quads<'a>(
    target: &Picture,
    (quads, batches): (&'a [Quad], &[Batch]),
    atlas: &Atlas,
    budget: &mut PaintBudget,
) -> Result<Vec<VisibleQuad<'a>>, Fault> {
    let mut occlusion = Occlusion::new(target.width, target.height);
    let mut visible = Vec::new();
    let with_their_batches =
        batches.iter().flat_map(|batch| quads[batch.quads.clone()].iter().map(move |quad| (quad, batch)));
    for (quad, &Batch { clip, lighting, .. }) in with_their_batches.rev() {
        let Some(mut footprint) = Footprint::new(quad, target.width, target.height) else { continue };
        footprint.bounds = footprint.bounds.within(clip);
        let brush = Brush::of(quad, atlas, lighting.is_some());
        if brush.is_invisible() || occlusion.surely_hides(&footprint.bounds) {
            continue;
        }
        let mut within = PixelRect::default();
        let mut covered = 0;
        for row in footprint.bounds.rows.clone() {
            let span = footprint.span(row);
            if span.is_empty() {
                continue;
            }
            covered += span.len();
            if let Some(open) = occlusion.look_through(row, span, brush.is_opaque()) {
                within.add_span(row, open);
            }
        }
        if footprint.is_upright && (brush.is_opaque() || within.area() == 0) {
            occlusion.remember(&footprint.bounds);
        }
        let row_cost = if footprint.is_upright { cost::UPRIGHT_ROW } else { cost::SLANTED_ROW };
        budget.spend(footprint.bounds.rows.len() * row_cost + covered / cost::PIXELS_PER_LOOK)?;
        budget.spend(within.rows.len() * row_cost + covered.min(within.area()) * brush.cost_per_pixel())?;
        if within.area() > 0 {
            visible.push(VisibleQuad { quad, within, lighting });
        }
    }
    Ok(visible)
}

fn paint(target: &mut Picture, visible: &VisibleQuad, atlas: &Atlas, light_map: Option<&Picture>) {
    let VisibleQuad { quad, within, .. } = visible;
    let light_map = light_map.filter(|_| quad.draw_mode.takes_light());
    let Some(footprint) = Footprint::new(quad, target.width, target.height) else { return };
    let brush = Brush::of(quad, atlas, light_map.is_some());
    let texture = atlas.picture();
    let blend_mode = BlendMode::numbered(quad.draw_mode.blend_mode.into()).filter(|_| quad.draw_mode.blend_mode != 0);
    for row in within.rows.clone() {
        let span = footprint.span(row);
        let columns = span.start.max(within.columns.start)..span.end.min(within.columns.end);
        if columns.is_empty() {
            continue;
        }
        let pixels = &mut target.pixels[row * target.width..][columns.clone()];
        match brush {
            Brush::Plain(color @ [.., 255]) => pixels.fill(color),
            Brush::Plain(color) => {
                for pixel in pixels {
                    *pixel = blended(*pixel, color);
                }
            }
            Brush::Textured { .. } => {
                for (pixel, column) in pixels.iter_mut().zip(columns) {
                    let texel = quad.region.sample(texture, footprint.locate(column, row));
                    if texel[3] != 0 {
                        let texel = if quad.draw_mode.is_flat { [255, 255, 255, texel[3]] } else { texel };
                        let ink = tinted(texel, quad.color);
                        let ink = light_map.map_or(ink, |map| lit(ink, map.at(column, row)));
                        *pixel = match blend_mode {
                            Some(mode) => blend(*pixel, ink, mode, 255),
                            None if quad.draw_mode.glows => brightened(*pixel, ink),
                            None => blended(*pixel, ink),
                        };
                    }
                }
            }
        }
    }
}

#[inline]
fn lit(ink: Color, [red, green, blue, _]: Color) -> Color {
    tinted(ink, [red, green, blue, 255])
}

#[inline]
fn blended(below: Color, [red, green, blue, alpha]: Color) -> Color {
    let ink = [red, green, blue, 255].map(u16::from);
    let alpha = u16::from(alpha);
    std::array::from_fn(|channel| {
        ((ink[channel] * alpha + u16::from(below[channel]) * (255 - alpha) + 127) / 255) as u8
    })
}

#[inline]
fn brightened(below: Color, [red, green, blue, alpha]: Color) -> Color {
    let light = tinted([red, green, blue, 0], [alpha; 4]);
    std::array::from_fn(|channel| below[channel].saturating_add(light[channel]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::Vec2;
    use crate::render::Font;
    use crate::render::region::{Region, WHITE};
    use crate::world::Random;

    /// The definition of a picture: every quad is tried on every pixel.
    fn draw_plainly(target: &mut Picture, quads: &[Quad], atlas: &Atlas) {
        let product = |a: u8, b: u8| (u32::from(a) * u32::from(b) + 127) / 255;
        for quad in quads {
            let [left, top] = quad.corner.map(f64::from);
            let [across_x, across_y] = quad.across.map(f64::from);
            let [down_x, down_y] = quad.down.map(f64::from);
            let area = across_x * down_y - across_y * down_x;
            for (index, pixel) in target.pixels.iter_mut().enumerate() {
                let x = (index % target.width) as f64 + 0.5 - left;
                let y = (index / target.width) as f64 + 0.5 - top;
                let shares = [(x * down_y - y * down_x) / area, (y * across_x - x * across_y) / area];
                if !shares.iter().all(|share| (0.0..1.0).contains(share)) {
                    continue;
                }
                let texel = quad.region.sample(atlas.picture(), shares);
                let alpha = product(texel[3], quad.color[3]);
                for channel in 0..4 {
                    let ink = if channel == 3 { 255 } else { product(texel[channel], quad.color[channel]) };
                    pixel[channel] = ((ink * alpha + u32::from(pixel[channel]) * (255 - alpha) + 127) / 255) as u8;
                }
            }
        }
    }

    /// Upright, mirrored, sheared, turned or flat, with corners that often lie exactly on pixel centres.
    fn random_quad(random: &mut Random) -> Quad {
        let grain = [1.0, 0.5, 0.37][random.index(3)];
        let reach = [4, 30, 200][random.index(3)];
        let mut side = || (random.index(2 * reach) as f64 - reach as f64) * grain;
        let mut across = Vec2::new(side(), side());
        let mut down = Vec2::new(side(), side());
        if random.index(3) > 0 {
            across.y = 0.0;
        }
        if random.index(3) > 0 {
            down.x = 0.0;
        }
        let corner = Vec2::new(random.index(300) as f64 - 20.0, random.index(100) as f64 - 20.0) * grain;
        let region: Region = [WHITE, WHITE, Font::Normal.missing().region][random.index(3)];
        let mut color: Color = std::array::from_fn(|_| random.index(256) as u8);
        color[3] = [color[3], 0, 255, 255][random.index(4)];
        Quad::new(corner, across, down, region, color)
    }

    #[test]
    fn skipping_and_filling_change_no_pixel() {
        let atlas = Atlas::new(None);
        for seed in 0..300 {
            let mut random = Random::new(seed);
            let quads: Vec<Quad> = (0..80).map(|_| random_quad(&mut random)).collect();
            let mut expected = Picture::filled(150, 40, [9, 80, 200, seed as u8]);
            let mut actual = expected.clone();
            draw_plainly(&mut expected, &quads, &atlas);
            draw_quads(&mut actual, &quads, &atlas, &mut PaintBudget::default()).unwrap();
            assert!(actual == expected, "seed {seed}");
        }
    }
}
