//! Draws quads with one atlas and one instanced call: the game at its own resolution, which is then
//! enlarged, and the overlay at the window's.

use crate::collision::{Aabb, Vec2};
use crate::render::{Atlas, Canvas, Frame, Quad};
use macroquad::miniquad::*;
use std::sync::Arc;

/// The game as the window shows it.
pub struct Scene<'a> {
    pub frame: &'a Frame,
    pub area: Aabb,
    pub led: bool,
}

/// How many quads a call draws where there is no instancing.
const BATCH: usize = 16_000;

#[repr(C)]
struct Uniforms {
    to_clip: [f32; 4],
    picture_size: [f32; 2],
    inverted: f32,
}

pub struct Gpu {
    /// For sprites, for enlarging, and for enlarging as LEDs.
    pipelines: [Pipeline; 3],
    units: BufferId,
    indices: BufferId,
    /// One for each of a frame's three draws, so that none waits for the one before.
    quads: [BufferId; 3],
    instanced: bool,
    atlas: Option<(Arc<Atlas>, TextureId)>,
    target: Option<(RenderPass, Vec2)>,
    calls: usize,
}

#[allow(unsafe_code)]
fn context() -> &'static mut dyn RenderingBackend {
    // SAFETY: macroquad's own drawing breaks a batch every few hundred quads, and this is the only way
    // past it. Each caller takes it once, on the window's thread, and calls no macroquad while it holds it.
    unsafe { macroquad::window::get_internal_gl() }.quad_context
}

fn pipeline(gl: &mut dyn RenderingBackend, fragment: &str, instanced: bool, blends: bool) -> Pipeline {
    let uniforms =
        [("to_clip", UniformType::Float4), ("picture_size", UniformType::Float2), ("inverted", UniformType::Float1)];
    let uniforms = UniformBlockLayout { uniforms: uniforms.map(|(name, kind)| UniformDesc::new(name, kind)).to_vec() };
    let source = ShaderSource::Glsl { vertex: include_str!("quad.vert"), fragment };
    let shader = gl
        .new_shader(source, ShaderMeta { uniforms, images: vec!["picture".to_owned()] })
        .expect("the shaders compile");
    let step_func = if instanced { VertexStep::PerInstance } else { VertexStep::PerVertex };
    let attributes = [
        VertexAttribute::with_buffer("unit", VertexFormat::Float2, 0),
        VertexAttribute::with_buffer("corner", VertexFormat::Float2, 1),
        VertexAttribute::with_buffer("across", VertexFormat::Float2, 1),
        VertexAttribute::with_buffer("down", VertexFormat::Float2, 1),
        VertexAttribute::with_buffer("region", VertexFormat::Short4, 1),
        VertexAttribute::with_buffer("color", VertexFormat::Byte4, 1),
    ];
    let keep = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let blend = |source| blends.then(|| BlendState::new(Equation::Add, source, keep));
    let (color_blend, alpha_blend) = (blend(BlendFactor::Value(BlendValue::SourceAlpha)), blend(BlendFactor::One));
    let layouts = [BufferLayout::default(), BufferLayout { step_func, ..BufferLayout::default() }];
    gl.new_pipeline(
        &layouts,
        &attributes,
        shader,
        PipelineParams { color_blend, alpha_blend, ..PipelineParams::default() },
    )
}

fn quad_buffer(gl: &mut dyn RenderingBackend, count: usize) -> BufferId {
    gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Quad>(count))
}

fn crisp(width: usize, height: usize) -> TextureParams {
    let (min_filter, mag_filter) = (FilterMode::Nearest, FilterMode::Nearest);
    TextureParams { width: width as u32, height: height as u32, min_filter, mag_filter, ..TextureParams::default() }
}

impl Gpu {
    pub fn new() -> Self {
        let gl = context();
        let instanced = gl.info().features.instancing && std::env::var_os("MOONBOX_NO_INSTANCING").is_none();
        let count = if instanced { 1 } else { BATCH };
        let units = [[0f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].repeat(count);
        let indices: Vec<u16> =
            (0..count as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
        let screen = include_str!("screen.frag");
        let led = screen.replacen("precision", "#define LED\nprecision", 1);
        Self {
            pipelines: [(include_str!("sprite.frag"), true), (screen, false), (&led, false)]
                .map(|(fragment, blends)| pipeline(gl, fragment, instanced, blends)),
            units: gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, BufferSource::slice(&units)),
            indices: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&indices)),
            quads: [(); 3].map(|()| quad_buffer(gl, 4)),
            instanced,
            atlas: None,
            target: None,
            calls: 0,
        }
    }

    pub fn show(&mut self, scene: Option<Scene>, overlay: &Canvas, atlas: &Arc<Atlas>) -> usize {
        let (gl, window) = (context(), overlay.clip.size());
        let (texture, to_window) = (self.upload(gl, atlas), [2.0 / window.x as f32, -2.0 / window.y as f32, -1.0, 1.0]);
        self.calls = 0;
        let rendered = scene.map(|scene| (self.render(gl, scene.frame, texture), scene));
        gl.begin_default_pass(PassAction::clear_color(0.05, 0.05, 0.07, 1.0));
        if let Some((picture, Scene { frame, area, led })) = rendered {
            let (size, shown) = (frame.canvas.clip.size(), area.size());
            let whole = Quad::new(
                area.min,
                Vec2::X * shown.x,
                Vec2::Y * shown.y,
                [0, 0, size.x as u16, size.y as u16],
                [255; 4],
            );
            // Smaller than this, an LED is no longer round.
            let pipeline = if led && shown.x >= 4.0 * size.x { 2 } else { 1 };
            self.draw(gl, (pipeline, 1), &[whole], (picture, frame.inverted), to_window);
        }
        self.draw(gl, (0, 2), &overlay.quads, (texture, false), to_window);
        gl.end_render_pass();
        self.calls
    }

    fn upload(&mut self, gl: &mut dyn RenderingBackend, atlas: &Arc<Atlas>) -> TextureId {
        if let Some((_, stale)) = self.atlas.take_if(|(known, _)| !Arc::ptr_eq(known, atlas)) {
            gl.delete_texture(stale);
        }
        let upload = || {
            let picture = atlas.picture();
            (
                atlas.clone(),
                gl.new_texture_from_data_and_format(
                    picture.pixels.as_flattened(),
                    crisp(picture.width, picture.height),
                ),
            )
        };
        self.atlas.get_or_insert_with(upload).1
    }

    fn render(&mut self, gl: &mut dyn RenderingBackend, frame: &Frame, atlas: TextureId) -> TextureId {
        let size = frame.canvas.clip.size();
        if let Some((stale, _)) = self.target.take_if(|(_, known)| *known != size) {
            gl.delete_render_pass(stale);
        }
        let (pass, _) = *self.target.get_or_insert_with(|| {
            let texture = gl.new_render_texture(crisp(size.x as usize, size.y as usize));
            (gl.new_render_pass(texture, None), size)
        });
        let [red, green, blue, _] = frame.background.map(|channel| f32::from(channel) / 255.0);
        gl.begin_pass(Some(pass), PassAction::clear_color(red, green, blue, 1.0));
        self.draw(
            gl,
            (0, 0),
            &frame.canvas.quads,
            (atlas, false),
            [2.0 / size.x as f32, 2.0 / size.y as f32, -1.0, -1.0],
        );
        gl.end_render_pass();
        gl.render_pass_texture(pass)
    }

    fn draw(
        &mut self,
        gl: &mut dyn RenderingBackend,
        (pipeline, buffer): (usize, usize),
        quads: &[Quad],
        (picture, inverted): (TextureId, bool),
        to_clip: [f32; 4],
    ) {
        let ((width, height), buffer) = (gl.texture_size(picture), &mut self.quads[buffer]);
        let uniforms = Uniforms { to_clip, picture_size: [width as f32, height as f32], inverted: inverted.into() };
        for batch in quads.chunks(if self.instanced { usize::MAX } else { BATCH }) {
            let repeated: Vec<Quad> =
                if self.instanced { Vec::new() } else { batch.iter().flat_map(|&quad| [quad; 4]).collect() };
            let (data, indices, instances) =
                if self.instanced { (batch, 6, batch.len()) } else { (&repeated[..], 6 * batch.len(), 1) };
            if gl.buffer_size(*buffer) < size_of_val(data) {
                gl.delete_buffer(*buffer);
                *buffer = quad_buffer(gl, data.len().next_power_of_two());
            }
            gl.buffer_update(*buffer, BufferSource::slice(data));
            gl.apply_pipeline(&self.pipelines[pipeline]);
            gl.apply_bindings_from_slice(&[self.units, *buffer], self.indices, &[picture]);
            gl.apply_uniforms(UniformsSource::table(&uniforms));
            gl.draw(0, indices as i32, instances as i32);
            self.calls += 1;
        }
    }
}
