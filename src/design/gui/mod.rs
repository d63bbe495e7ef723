//! Runs egui on our own input, and turns what it gives into triangles for our own window.

mod input;
mod style;

pub use style::{code, color, dim, link, scrolling, to_area, to_pixels, to_points};

use crate::collision::{Aabb, Vec2};
use crate::device::{Cursor, Mesh, TexturePatch, Triangles, Vertex};
use egui::epaint::{ClippedShape, ImageData, Primitive};
use egui::{CursorIcon, Event, OutputCommand, Pos2, RawInput, Rect, Shape, TextureId};
use std::time::Duration;

/// Every graphics card takes this.
const LARGEST_TEXTURE: usize = 2048;

/// The window in one frame.
#[derive(Clone, Copy)]
pub struct Screen {
    /// In pixels.
    pub size: Vec2,
    /// The display's pixels to one point of the desktop.
    pub scale: f64,
    pub elapsed: Duration,
}

/// What one frame of the tools leaves for the window.
#[derive(Default)]
pub struct GuiOutput {
    pub triangles: Triangles,
    /// Each text that can be seen, with its place in the window.
    pub texts: Vec<(String, Aabb)>,
    pub cursor: Cursor,
    pub copied: Option<String>,
    pub wants_paste: bool,
}

#[cfg(feature = "tools")]
type Context = egui::Context;
/// None is ever made then, but the code that drops one would bring egui's text layout into the player.
#[cfg(not(feature = "tools"))]
type Context = std::mem::ManuallyDrop<egui::Context>;

pub struct Gui {
    context: Context,
    events: Vec<Event>,
    pointer: Pos2,
    modifiers: egui::Modifiers,
    wants_paste: bool,
    time: Duration,
}

fn number_of(texture: TextureId) -> u64 {
    let (TextureId::Managed(number) | TextureId::User(number)) = texture;
    number
}

fn cursor_of(icon: CursorIcon) -> Cursor {
    use CursorIcon::*;
    match icon {
        Text => Cursor::Text,
        PointingHand => Cursor::Hand,
        Move | Grab | Grabbing => Cursor::Move,
        Crosshair => Cursor::Crosshair,
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => Cursor::Sideways,
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => Cursor::UpAndDown,
        _ => Cursor::Arrow,
    }
}

fn texts_in(shapes: &[ClippedShape], scale: f32) -> Vec<(String, Aabb)> {
    let visible_text = |clipped: &ClippedShape| {
        let Shape::Text(text) = &clipped.shape else { return None };
        let area = text.visual_bounding_rect().intersect(clipped.clip_rect);
        area.is_positive().then(|| (text.galley.text().to_owned(), to_area(area, scale)))
    };
    shapes.iter().filter_map(visible_text).collect()
}

impl Gui {
    pub fn new() -> Self {
        let context = Context::default();
        style::apply(&context);
        Self {
            context,
            events: Vec::new(),
            pointer: Pos2::ZERO,
            modifiers: egui::Modifiers::NONE,
            wants_paste: false,
            time: Duration::ZERO,
        }
    }

    /// Whether a field, or a button that Tab has led to, has the keyboard.
    pub fn has_focus(&self) -> bool {
        self.context.egui_wants_keyboard_input()
    }

    pub fn has_popup(&self) -> bool {
        egui::Popup::is_any_open(&self.context)
    }

    pub fn release_focus(&mut self) {
        if let Some(focused) = self.context.memory(egui::Memory::focused) {
            self.context.memory_mut(|memory| memory.surrender_focus(focused));
        }
    }

    pub fn run(&mut self, screen: Screen, show: impl FnMut(&mut egui::Ui)) -> GuiOutput {
        self.time += screen.elapsed;
        let scale = screen.scale as f32 * self.context.zoom_factor();
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_max(Pos2::ZERO, to_points(screen.size, scale))),
            max_texture_side: Some(LARGEST_TEXTURE),
            time: Some(self.time.as_secs_f64()),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(screen.scale as f32);
        let mut output = self.context.run_ui(input, show);

        let scale = output.pixels_per_point;
        let texts = texts_in(&output.shapes, scale);
        let mut triangles = Triangles { meshes: self.meshes_of(output.shapes, scale), ..Triangles::default() };
        triangles.freed.extend(output.textures_delta.free.drain().map(number_of));
        for (texture, deltas) in output.textures_delta.set.drain() {
            triangles.patches.extend(deltas.into_iter().map(|delta| {
                let ImageData::Color(image) = delta.image;
                TexturePatch {
                    texture: number_of(texture),
                    corner: delta.pos,
                    size: image.resolution(),
                    pixels: image.as_raw().to_vec(),
                    is_smooth: delta.options.magnification == egui::TextureFilter::Linear,
                }
            }));
        }
        let copied = output.platform_output.commands.into_iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text),
            _ => None,
        });
        let cursor = cursor_of(output.platform_output.cursor_icon);
        GuiOutput { triangles, texts, cursor, copied, wants_paste: std::mem::take(&mut self.wants_paste) }
    }

    fn meshes_of(&self, shapes: Vec<ClippedShape>, scale: f32) -> Vec<Mesh> {
        let vertex = |vertex: &egui::epaint::Vertex| Vertex {
            position: (vertex.pos * scale).into(),
            texel: vertex.uv.into(),
            color: vertex.color.to_array(),
        };
        let mut meshes = Vec::new();
        for clipped in self.context.tessellate(shapes, scale) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            meshes.extend(mesh.split_to_u16().into_iter().map(|part| Mesh {
                clip: to_area(clipped.clip_rect, scale),
                texture: number_of(part.texture_id),
                vertices: part.vertices.iter().map(vertex).collect(),
                indices: part.indices,
            }));
        }
        meshes
    }
}
