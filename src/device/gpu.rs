//! Draws quads with one atlas and one instanced call: the game at its own resolution, which is then
//! enlarged, and the overlay at the window's.

mod effects;
mod game;
mod panels;
mod pipelines;
mod textures;

use super::Triangles;
use crate::collision::{Aabb, Vec2};
use crate::formats::image::Picture;
use crate::render::{Atlas, Canvas, Frame, Quad, Region};
use crate::system::HAS_TOOLS;
use effects::Programs;
use macroquad::miniquad::{self, TextureId, *};
use panels::PanelPainter;
use pipelines::{Pipeline, premultiplied_blending};
use std::sync::Arc;
use textures::{Texture, UploadedAtlas, crisp_texture, divisor_for};

/// How many quads a call draws where there is no instancing.
const BATCH: usize = 16_000;
/// With fewer window pixels than this to one of the game's, an LED is no longer round.
const SMALLEST_LED: f64 = 4.0;

/// All that the window shows in one frame.
pub struct Layers {
    /// `None` while no game has loaded.
    pub game: Option<GameLayer>,
    /// On top, at the window's resolution.
    pub overlay: Canvas,
    /// Those of games and mods, on top of the overlay.
    pub pictures: Vec<(Arc<Picture>, Aabb)>,
    /// Those of design mode, and how many of the overlay's quads lie under them.
    pub panels: Option<(usize, Triangles)>,
    pub atlas: Arc<Atlas>,
}

/// The game as the window shows it.
#[derive(Default)]
pub struct GameLayer {
    pub frame: Frame,
    /// Where in the window the game goes.
    pub area: Aabb,
    pub looks_like_leds: bool,
}

type Gl<'a> = &'a mut dyn RenderingBackend;

/// Each of a frame's draws has a buffer of its own, so that none waits for the one before.
#[derive(Clone, Copy)]
enum Buffer {
    Game,
    Lights,
    Enlargement,
    UnderPanels,
    Overlay,
}

impl Buffer {
    const ALL: [Self; 5] = [Self::Game, Self::Lights, Self::Enlargement, Self::UnderPanels, Self::Overlay];
}

#[repr(C)]
struct Uniforms {
    /// From pixels to clip space: a scale and then an offset.
    to_clip: [f32; 4],
    picture_size: [f32; 2],
    inverted: f32,
}

/// What a draw samples, and where its pixels go.
#[derive(Clone, Copy)]
struct Material {
    picture: Texture,
    /// A picture as large as the target, which some pipelines read under each pixel.
    backdrop: Option<TextureId>,
    is_inverted: bool,
    to_clip: [f32; 4],
}

/// A texture that can be drawn into.
#[derive(Clone, Copy)]
struct Target {
    pass: RenderPass,
    size: Vec2,
}

impl Target {
    /// The one in `slot`, if that has the size, or else a new one in its place.
    fn of_size(slot: &mut Option<Self>, gl: Gl, size: Vec2) -> RenderPass {
        if let Some(stale) = slot.take_if(|target| target.size != size) {
            gl.delete_render_pass(stale.pass);
        }
        let target = slot.get_or_insert_with(|| {
            // No window on a card that takes only a part of a side could show every pixel anyway.
            let [width, height] = [size.x as usize, size.y as usize].map(|side| side.div_ceil(divisor_for(gl, side)));
            let texture = gl.new_render_texture(crisp_texture(width, height));
            Self { pass: gl.new_render_pass(texture, None), size }
        });
        target.pass
    }
}

/// Straight on OpenGL. macroquad's own drawing breaks a batch every few hundred quads, and
/// cannot start afresh after a lost context.
pub struct Gpu {
    backend: Box<dyn RenderingBackend>,
    painter: Painter,
}

impl Gpu {
    pub fn new() -> Self {
        let mut backend = window::new_rendering_backend();
        Self { painter: Painter::new(&mut *backend), backend }
    }

    /// Says how many draw calls the frame took.
    pub fn show(&mut self, layers: &Layers) -> usize {
        self.painter.show(&mut *self.backend, layers)
    }
}

struct Painter {
    /// Each is built when it is first needed, which keeps the launch quick.
    pipelines: [Option<miniquad::Pipeline>; Pipeline::ALL.len()],
    programs: Programs,
    quad_buffers: [BufferId; Buffer::ALL.len()],
    unit_corners: BufferId,
    indices: BufferId,
    is_instanced: bool,
    uploaded: Option<UploadedAtlas>,
    /// The game's picture, and a copy of it for a blend mode or an effect to read.
    target: Option<Target>,
    backdrop: Option<Target>,
    light_map: Option<Target>,
    /// Those of the lights, with how many rows it has room for.
    depths: Option<(TextureId, usize)>,
    /// Made when design mode is first opened.
    panel_painter: Option<PanelPainter>,
    pictures: Vec<(Arc<Picture>, Texture)>,
    draw_calls: usize,
}

fn quad_buffer(gl: Gl, count: usize) -> BufferId {
    gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Quad>(count))
}

impl Painter {
    fn new(gl: Gl) -> Self {
        let is_instanced = gl.info().features.instancing && std::env::var_os("MOONBOX_NO_INSTANCING").is_none();
        let quads = if is_instanced { 1 } else { BATCH };
        let corners = [[0f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].repeat(quads);
        let two_triangles = |quad: u16| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner);
        let indices: Vec<u16> = (0..quads as u16).flat_map(two_triangles).collect();
        let fixed = BufferUsage::Immutable;
        Self {
            pipelines: Default::default(),
            programs: Programs::default(),
            quad_buffers: Buffer::ALL.map(|_| quad_buffer(gl, 4)),
            unit_corners: gl.new_buffer(BufferType::VertexBuffer, fixed, BufferSource::slice(&corners)),
            indices: gl.new_buffer(BufferType::IndexBuffer, fixed, BufferSource::slice(&indices)),
            is_instanced,
            uploaded: None,
            target: None,
            backdrop: None,
            light_map: None,
            depths: None,
            panel_painter: None,
            pictures: Vec::new(),
            draw_calls: 0,
        }
    }

    fn show(&mut self, gl: Gl, layers: &Layers) -> usize {
        self.draw_calls = 0;
        let atlas = self.upload(gl, &layers.atlas);
        let for_game = atlas.for_game;
        let for_overlay = atlas.for_overlay();
        let picture = layers.game.as_ref().map(|game| self.render(gl, &game.frame, for_game));
        let window = layers.overlay.clip.size();
        let to_clip = [2.0 / window.x as f32, -2.0 / window.y as f32, -1.0, 1.0];
        gl.begin_default_pass(PassAction::clear_color(0.05, 0.05, 0.07, 1.0));
        if let (Some(game), Some(picture)) = (&layers.game, picture) {
            self.enlarge(gl, game, Material { picture, backdrop: None, is_inverted: game.frame.inverted, to_clip });
        }
        let material = Material { picture: for_overlay, backdrop: None, is_inverted: false, to_clip };
        let mut overlay = &layers.overlay.quads[..];
        if let Some((under, triangles)) = layers.panels.as_ref().filter(|_| HAS_TOOLS) {
            let under = overlay.split_off(..*under).unwrap_or_default();
            self.draw(gl, Pipeline::Sprites, Buffer::UnderPanels, under, material);
            let painter = self.panel_painter.get_or_insert_with(|| PanelPainter::new(gl));
            self.draw_calls += painter.paint(gl, triangles, window, to_clip);
        }
        self.draw(gl, Pipeline::Sprites, Buffer::Overlay, overlay, material);
        self.draw_pictures(gl, &layers.pictures, material);
        gl.end_render_pass();
        gl.commit_frame();
        self.draw_calls
    }

    /// Each has a texture for as long as it is shown.
    fn draw_pictures(&mut self, gl: Gl, pictures: &[(Arc<Picture>, Aabb)], material: Material) {
        let is_gone =
            |(known, _): &mut (Arc<Picture>, Texture)| !pictures.iter().any(|(picture, _)| Arc::ptr_eq(picture, known));
        for (_, texture) in self.pictures.extract_if(.., is_gone) {
            gl.delete_texture(texture.id);
        }
        for (picture, area) in pictures {
            let known = self.pictures.iter().position(|(known, _)| Arc::ptr_eq(known, picture));
            let index = known.unwrap_or_else(|| {
                self.pictures.push((picture.clone(), textures::upload(gl, picture)));
                self.pictures.len() - 1
            });
            let region = Region::new(0, 0, picture.width, picture.height);
            let quad = Quad::new(area.min, Vec2::X * area.size().x, Vec2::Y * area.size().y, region, [255; 4]);
            let material = Material { picture: self.pictures[index].1, ..material };
            self.draw(gl, Pipeline::Sprites, Buffer::Enlargement, &[quad], material);
        }
    }

    fn upload(&mut self, gl: Gl, atlas: &Arc<Atlas>) -> &UploadedAtlas {
        if let Some(stale) = self.uploaded.take_if(|uploaded| !std::ptr::eq(uploaded.atlas.picture(), atlas.picture()))
        {
            stale.delete(gl);
        }
        self.uploaded.get_or_insert_with(|| UploadedAtlas::new(gl, atlas))
    }

    fn enlarge(&mut self, gl: Gl, game: &GameLayer, material: Material) {
        let size = game.frame.canvas.clip.size();
        let shown = game.area.size();
        let region = Region::new(0, 0, size.x as usize, size.y as usize);
        let whole = Quad::new(game.area.min, Vec2::X * shown.x, Vec2::Y * shown.y, region, [255; 4]);
        let has_room_for_leds = shown.x >= SMALLEST_LED * size.x;
        let pipeline =
            if game.looks_like_leds && has_room_for_leds { Pipeline::EnlargeAsLeds } else { Pipeline::Enlarge };
        self.draw(gl, pipeline, Buffer::Enlargement, &[whole], material);
    }

    fn draw(&mut self, gl: Gl, pipeline: Pipeline, buffer: Buffer, quads: &[Quad], material: Material) {
        let uniforms = Uniforms {
            to_clip: material.to_clip,
            picture_size: material.picture.size,
            inverted: material.is_inverted.into(),
        };
        let textures: Vec<TextureId> = [material.picture.id].into_iter().chain(material.backdrop).collect();
        let built = *self.pipelines[pipeline as usize].get_or_insert_with(|| pipeline.build(gl, self.is_instanced));
        self.submit(gl, (built, &uniforms), &textures, buffer, quads);
    }

    /// `uniforms` must be laid out as the pipeline has them.
    fn submit<T>(
        &mut self,
        gl: Gl,
        (pipeline, uniforms): (miniquad::Pipeline, &T),
        textures: &[TextureId],
        buffer: Buffer,
        quads: &[Quad],
    ) {
        for batch in quads.chunks(if self.is_instanced { usize::MAX } else { BATCH }) {
            let vertices = if self.is_instanced {
                self.fill(gl, buffer, batch)
            } else {
                let for_each_corner: Vec<Quad> = batch.iter().flat_map(|&quad| [quad; 4]).collect();
                self.fill(gl, buffer, &for_each_corner)
            };
            gl.apply_pipeline(&pipeline);
            gl.apply_bindings_from_slice(&[self.unit_corners, vertices], self.indices, textures);
            gl.apply_uniforms(UniformsSource::table(uniforms));
            let count = batch.len() as i32;
            if self.is_instanced {
                gl.draw(0, 6, count);
            } else {
                gl.draw(0, 6 * count, 1);
            }
            self.draw_calls += 1;
        }
    }

    /// Copies quads into a buffer, which grows if it has to.
    fn fill(&mut self, gl: Gl, buffer: Buffer, quads: &[Quad]) -> BufferId {
        let id = &mut self.quad_buffers[buffer as usize];
        if gl.buffer_size(*id) < size_of_val(quads) {
            gl.delete_buffer(*id);
            *id = quad_buffer(gl, quads.len().next_power_of_two());
        }
        gl.buffer_update(*id, BufferSource::slice(quads));
        *id
    }
}
