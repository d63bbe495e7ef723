//! Draws a frame of the game at its own resolution.

use super::textures::{Texture, crisp_texture};
use super::{Buffer, Gl, Material, Painter, Pipeline, Target};
use crate::collision::{Aabb, Vec2};
use crate::render::{Batch, Depths, DrawMode, Frame, Lights, Quad, Region};
use crate::values::Color;
use macroquad::miniquad::{PassAction, RenderPass, TextureId};

fn cleared_to(color: Color) -> PassAction {
    let [red, green, blue, _] = color.map(|channel| f32::from(channel) / 255.0);
    PassAction::clear_color(red, green, blue, 1.0)
}

/// It shows all of a picture of this size, on all of a target.
pub fn whole(size: Vec2) -> Quad {
    let region = Region::new(0, 0, size.x as usize, size.y as usize);
    Quad::new(Vec2::ZERO, Vec2::X * size.x, Vec2::Y * size.y, region, [255; 4])
}

/// The texture of a pass may have fewer pixels than its `size`.
fn clip_to(gl: Gl, pass: RenderPass, size: Vec2, clip: Aabb) {
    let (width, height) = gl.texture_size(gl.render_pass_texture(pass));
    let in_texels =
        |at: Vec2| [at.x * f64::from(width) / size.x, at.y * f64::from(height) / size.y].map(|it| it as i32);
    let ([left, top], [right, bottom]) = (in_texels(clip.min), in_texels(clip.max));
    gl.apply_scissor_rect(left, top, right - left, bottom - top);
}

impl Painter {
    /// Gives the texture that holds it.
    pub(super) fn render(&mut self, gl: Gl, frame: &Frame, atlas: Texture) -> Texture {
        let size = frame.canvas.clip.size();
        let pass = Target::of_size(&mut self.target, gl, size);
        let picture = Texture { id: gl.render_pass_texture(pass), size: [size.x as f32, size.y as f32] };
        let to_clip = [2.0 / size.x as f32, 2.0 / size.y as f32, -1.0, -1.0];
        let sprites = Material { picture: atlas, backdrop: None, is_inverted: false, to_clip };
        let of_picture = Material { picture, ..sprites };
        let depths = self.upload_depths(gl, &frame.lights.depths).map(|picture| Material { picture, ..sprites });

        gl.begin_pass(Some(pass), cleared_to(frame.background));
        let mut light_map: Option<(usize, TextureId)> = None;
        for &Batch { ref quads, clip, blend_mode, lighting } in &frame.batches {
            if let Some((index, depths)) = lighting.zip(depths)
                && light_map.is_none_or(|(drawn, _)| drawn != index)
            {
                gl.end_render_pass();
                light_map = Some((index, self.draw_light_map(gl, &frame.lights, index, size, depths)));
                gl.begin_pass(Some(pass), PassAction::Nothing);
            }
            let (pipeline, backdrop) = match blend_mode {
                0 if lighting.is_some() => (Pipeline::Lit, light_map.map(|(_, texture)| texture)),
                0 => (Pipeline::Sprites, None),
                DrawMode::MULTIPLY => (Pipeline::Multiply, None),
                _ => {
                    gl.end_render_pass();
                    let backdrop = self.copy_to_backdrop(gl, size, of_picture);
                    gl.begin_pass(Some(pass), PassAction::Nothing);
                    (Pipeline::Blend, Some(backdrop))
                }
            };
            clip_to(gl, pass, size, clip);
            self.draw(gl, pipeline, Buffer::Game, &frame.canvas.quads[quads.clone()], Material { backdrop, ..sprites });
        }
        gl.end_render_pass();

        self.programs.keep_those_of(gl, &frame.effects);
        for effect in &frame.effects {
            let backdrop = self.copy_to_backdrop(gl, size, of_picture);
            gl.begin_pass(Some(pass), PassAction::Nothing);
            self.draw_effect(gl, effect, backdrop, size, to_clip);
            gl.end_render_pass();
        }
        picture
    }

    fn upload_depths(&mut self, gl: Gl, depths: &[Depths]) -> Option<Texture> {
        if depths.is_empty() {
            return None;
        }
        if let Some((too_small, _)) = self.depths.take_if(|(_, rows)| *rows < depths.len()) {
            gl.delete_texture(too_small);
        }
        let &mut (id, rows) = self.depths.get_or_insert_with(|| {
            let rows = depths.len().next_power_of_two();
            (gl.new_render_texture(crisp_texture(Depths::WIDTH, rows)), rows)
        });
        gl.texture_update_part(id, 0, 0, Depths::WIDTH as i32, depths.len() as i32, Depths::bytes(depths).as_slice());
        Some(Texture { id, size: [Depths::WIDTH as f32, rows as f32] })
    }

    fn draw_light_map(&mut self, gl: Gl, lights: &Lights, index: usize, size: Vec2, depths: Material) -> TextureId {
        let lighting = &lights.lightings[index];
        let pass = Target::of_size(&mut self.light_map, gl, size);
        gl.begin_pass(Some(pass), cleared_to(lighting.ambient));
        clip_to(gl, pass, size, lighting.area);
        self.draw(gl, Pipeline::Lights, Buffer::Lights, &lights.quads[lighting.lights.clone()], depths);
        gl.end_render_pass();
        gl.render_pass_texture(pass)
    }

    fn copy_to_backdrop(&mut self, gl: Gl, size: Vec2, material: Material) -> TextureId {
        let pass = Target::of_size(&mut self.backdrop, gl, size);
        gl.begin_pass(Some(pass), cleared_to([0; 4]));
        self.draw(gl, Pipeline::Sprites, Buffer::Enlargement, &[whole(size)], material);
        gl.end_render_pass();
        gl.render_pass_texture(pass)
    }
}
