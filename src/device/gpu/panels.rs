//! Draws the triangles of design mode's panels.

use super::{Gl, premultiplied_blending};
use crate::collision::Vec2;
use crate::device::{Mesh, TexturePatch, Triangles, Vertex};
use macroquad::miniquad::*;
use std::collections::BTreeMap;

pub struct PanelPainter {
    pipeline: Pipeline,
    vertices: BufferId,
    indices: BufferId,
    textures: BTreeMap<u64, TextureId>,
}

fn new_buffer<T>(gl: Gl, of: BufferType, count: usize) -> BufferId {
    gl.new_buffer(of, BufferUsage::Stream, BufferSource::empty::<T>(count.next_power_of_two()))
}

/// The buffer grows if it has to.
fn fill<T>(gl: Gl, buffer: &mut BufferId, of: BufferType, items: &[T]) {
    if gl.buffer_size(*buffer) < size_of_val(items) {
        gl.delete_buffer(*buffer);
        *buffer = new_buffer::<T>(gl, of, items.len());
    }
    gl.buffer_update(*buffer, BufferSource::slice(items));
}

impl PanelPainter {
    pub fn new(gl: Gl) -> Self {
        let uniforms = UniformBlockLayout { uniforms: vec![UniformDesc::new("to_clip", UniformType::Float4)] };
        let meta = ShaderMeta { uniforms, images: vec!["picture".to_owned()] };
        let source =
            ShaderSource::Glsl { vertex: include_str!("../panels.vert"), fragment: include_str!("../panels.frag") };
        let shader = gl.new_shader(source, meta).expect("the shaders compile");
        let attributes = [
            VertexAttribute::new("position", VertexFormat::Float2),
            VertexAttribute::new("texel", VertexFormat::Float2),
            VertexAttribute::new("color", VertexFormat::Byte4),
        ];
        Self {
            pipeline: gl.new_pipeline(&[BufferLayout::default()], &attributes, shader, premultiplied_blending()),
            vertices: new_buffer::<Vertex>(gl, BufferType::VertexBuffer, 4096),
            indices: new_buffer::<u16>(gl, BufferType::IndexBuffer, 4096),
            textures: BTreeMap::new(),
        }
    }

    /// Call it inside the window's pass. Says how many draw calls it took.
    pub fn paint(&mut self, gl: Gl, triangles: &Triangles, window: Vec2, to_clip: [f32; 4]) -> usize {
        for patch in &triangles.patches {
            self.upload(gl, patch);
        }
        gl.apply_pipeline(&self.pipeline);
        for mesh in &triangles.meshes {
            self.draw(gl, mesh, window, to_clip);
        }
        gl.apply_scissor_rect(0, 0, window.x as i32, window.y as i32);
        for texture in triangles.freed.iter().filter_map(|number| self.textures.remove(number)) {
            gl.delete_texture(texture);
        }
        triangles.meshes.len()
    }

    fn upload(&mut self, gl: Gl, patch: &TexturePatch) {
        let [width, height] = patch.size.map(|side| side as i32);
        if let Some([x, y]) = patch.corner {
            if let Some(&texture) = self.textures.get(&patch.texture) {
                gl.texture_update_part(texture, x as i32, y as i32, width, height, &patch.pixels);
            }
            return;
        }
        let filter = if patch.is_smooth { FilterMode::Linear } else { FilterMode::Nearest };
        let size = super::textures::crisp_texture(patch.size[0], patch.size[1]);
        let params = TextureParams { min_filter: filter, mag_filter: filter, ..size };
        if let Some(old) =
            self.textures.insert(patch.texture, gl.new_texture_from_data_and_format(&patch.pixels, params))
        {
            gl.delete_texture(old);
        }
    }

    fn draw(&mut self, gl: Gl, mesh: &Mesh, window: Vec2, to_clip: [f32; 4]) {
        let Some(&texture) = self.textures.get(&mesh.texture).filter(|_| !mesh.indices.is_empty()) else { return };
        let [min, max] = [mesh.clip.min, mesh.clip.max].map(|corner| corner.max(Vec2::ZERO).min(window));
        let [left, top, right, bottom] = [min.x, min.y, max.x, max.y].map(|side| side.round() as i32);
        // OpenGL counts from the bottom.
        gl.apply_scissor_rect(left, window.y as i32 - bottom, (right - left).max(0), (bottom - top).max(0));
        fill(gl, &mut self.vertices, BufferType::VertexBuffer, &mesh.vertices);
        fill(gl, &mut self.indices, BufferType::IndexBuffer, &mesh.indices);
        gl.apply_bindings_from_slice(&[self.vertices], self.indices, &[texture]);
        gl.apply_uniforms(UniformsSource::table(&to_clip));
        gl.draw(0, mesh.indices.len() as i32, 1);
    }
}
