//! What the player's screens are made of: text in the built-in font, dialogs and the pointer.

use crate::collision::{Aabb, Vec2};
use crate::device::Device;
use crate::formats::image::Picture;
use crate::render::{Canvas, TextStyle, clusters, composed};
use crate::values::Color;
use std::sync::Arc;

pub const TEXT: Color = [232, 234, 244, 255];
pub const DIM: Color = [146, 152, 178, 255];
pub const ACCENT: Color = [255, 209, 102, 255];
pub const GOOD: Color = [90, 230, 150, 255];
pub const BAD: Color = [255, 96, 110, 255];
pub const PANEL: Color = [22, 24, 38, 240];
pub const OPAQUE_PANEL: Color = [22, 24, 38, 255];
pub const RAISED: Color = [52, 57, 86, 255];

/// The height that a dialog keeps for its title.
const TITLE_ROWS: f64 = 2.5;
/// In points. A finger needs 44.
const FINGER: f64 = 46.0;

/// A line of text in one colour.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub color: Color,
}

impl Line {
    pub fn new(text: impl Into<String>, color: Color) -> Self {
        Self { text: text.into(), color }
    }
}

/// Room for text, in characters.
#[derive(Clone, Copy)]
pub struct TextSize {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub at: Vec2,
    pub moved: bool,
    /// Where the button went down in this frame, or where a finger was lifted that had not moved.
    pub click: Option<Vec2>,
    /// How far down a finger has slid in this frame.
    pub slide: f64,
    pub held: bool,
    /// The middle or the right one.
    pub is_other_button_held: bool,
    /// The notches that the wheel has turned in this frame, away from the user.
    pub wheel: f64,
}

/// Where some of the world is shown, and how large.
#[derive(Clone, Copy, Default)]
pub struct View {
    pub origin: Vec2,
    pub zoom: f64,
}

impl View {
    /// Centres `shown` in `room`, at the largest whole scale that fits, or a fraction if none does.
    pub fn fit(shown: Aabb, room: Aabb) -> Self {
        let most = (room.size().x / shown.size().x).min(room.size().y / shown.size().y).max(1e-6);
        let zoom = if most >= 1.0 { most.floor() } else { most };
        let origin = room.center() - shown.center() * zoom;
        Self { origin: Vec2::new(origin.x.floor(), origin.y.floor()), zoom }
    }

    /// Centres a picture of this `size` in `room`, as large as it fits. A whole zoom is taken in the place of that
    /// if it is at least `least_share` of it.
    pub fn filling(size: Vec2, room: Aabb, least_share: f64) -> Self {
        let most = (room.size().x / size.x).min(room.size().y / size.y).max(1e-6);
        let zoom = if most >= 1.0 && most.floor() >= least_share * most { most.floor() } else { most };
        let origin = room.center() - size * (zoom / 2.0);
        Self { origin: Vec2::new(origin.x.floor(), origin.y.floor()), zoom }
    }

    pub fn to_screen(self, point: Vec2) -> Vec2 {
        self.origin + point * self.zoom
    }

    pub fn to_world(self, point: Vec2) -> Vec2 {
        (point - self.origin) * (1.0 / self.zoom)
    }

    pub fn area(self, area: Aabb) -> Aabb {
        Aabb { min: self.to_screen(area.min), max: self.to_screen(area.max) }
    }
}

/// Where the game is in the window.
#[derive(Clone, Copy)]
pub struct Placement {
    pub view: View,
    /// The game, and the margins around it.
    pub room: Aabb,
}

/// What the screens are made for.
#[derive(Clone, Copy)]
pub struct Display {
    pub size: Vec2,
    /// Its pixels to one point.
    pub density: f64,
    pub device: Device,
}

pub struct Ui {
    pub canvas: Canvas,
    /// They lie on top of the canvas.
    pub pictures: Vec<(Arc<Picture>, Aabb)>,
    /// All that has been written, and where.
    pub texts: Vec<(String, Aabb)>,
    pub pointer: Pointer,
    pub display: Display,
    /// Of the font.
    pub scale: f64,
}

impl Ui {
    pub fn new(display: Display, pointer: Pointer) -> Self {
        let Display { size, density, device } = display;
        let least = if device == Device::Touch { 2.0 * density } else { density };
        let scale = (size.x / 520.0).min(size.y / 320.0).floor().max(least.round()).max(1.0);
        Self { canvas: Canvas::new(size), pictures: Vec::new(), texts: Vec::new(), pointer, display, scale }
    }

    pub fn is_touched(&self) -> bool {
        self.display.device == Device::Touch
    }

    /// The least height and width of something to choose.
    pub fn target(&self) -> f64 {
        let for_a_finger = if self.is_touched() { FINGER * self.display.density } else { 0.0 };
        (1.4 * self.cell().y).max(for_a_finger).ceil()
    }

    /// In the middle of an area, as large as it fits.
    pub fn picture(&mut self, picture: &Arc<Picture>, area: Aabb) {
        let size = Vec2::new(picture.width as f64, picture.height as f64);
        let view = View::filling(size, area, 0.8);
        self.pictures.push((picture.clone(), view.area(Aabb { min: Vec2::ZERO, max: size })));
    }

    pub fn screen(&self) -> Aabb {
        self.canvas.clip
    }

    /// The room that one character takes.
    pub fn cell(&self) -> Vec2 {
        Vec2::new(6.0, 11.0) * self.scale
    }

    pub fn columns(&self, width: f64) -> usize {
        (width / self.cell().x).max(4.0) as usize
    }

    /// How many lines the whole screen holds.
    pub fn rows(&self) -> usize {
        (self.screen().max.y / self.cell().y) as usize
    }

    pub fn text(&mut self, text: &str, at: Vec2, color: Color) {
        self.aligned(text, at, 0.0, color);
    }

    /// `at` is the top of the line; `align` is 0 for left, 0.5 for centred and 1 for right.
    pub fn aligned(&mut self, text: &str, at: Vec2, align: f64, color: Color) {
        self.large(text, at, align, 1.0, color);
    }

    /// The same, so many times as large.
    pub fn large(&mut self, text: &str, at: Vec2, align: f64, times: f64, color: Color) {
        let scale = times * self.scale;
        self.canvas.text(text, at + Vec2::Y * (2.0 * scale), TextStyle::plain(scale, align), color);
        let Vec2 { x: width, y: height } = self.cell() * times;
        let width = width * length(text) as f64;
        self.texts.push((text.to_owned(), Aabb::new(at.x - align * width, at.y, width, height)));
    }

    /// Text on a backing of its own, so that the text reads over anything.
    pub fn label(&mut self, text: &str, at: Vec2, color: Color) {
        let size = Vec2::new((length(text) + 1) as f64 * self.cell().x, self.cell().y);
        let at = at.min(self.screen().max - size).max(Vec2::ZERO);
        self.canvas.rect(Aabb { min: at, max: at + size }, PANEL);
        self.text(text, at + Vec2::X * (self.cell().x / 2.0), color);
    }

    /// Takes the click, if it was in `area`.
    pub fn clicked(&mut self, area: Aabb) -> Option<Vec2> {
        self.pointer.click.take_if(|&mut at| area.meets(&Aabb::at(at)))
    }

    /// Takes the turn of the wheel, if the pointer is in `area`.
    pub fn wheel_over(&mut self, area: Aabb) -> f64 {
        if self.hovers(area) { std::mem::take(&mut self.pointer.wheel) } else { 0.0 }
    }

    pub fn hovers(&self, area: Aabb) -> bool {
        area.meets(&Aabb::at(self.pointer.at))
    }

    /// The most room that a dialog can give.
    pub fn largest_dialog(&self) -> Vec2 {
        let cell = self.cell();
        (self.screen().size() - Vec2::new(4.0 * cell.x, TITLE_ROWS * cell.y + 4.0 * cell.x)).max(cell)
    }

    /// The room that [`dialog`](Self::dialog) gives, without drawing anything.
    pub fn dialog_room(&self, size: Vec2) -> Aabb {
        let title = Vec2::Y * (TITLE_ROWS * self.cell().y);
        let corner = (self.screen().center() - (size + title) * 0.5).max(self.cell() * 0.5) + title;
        let corner = Vec2::new(corner.x.floor(), corner.y.floor());
        Aabb { min: corner, max: corner + size }
    }

    /// A panel in the middle with a title, and room of this size. Gives that room.
    pub fn dialog(&mut self, title: &str, size: Vec2) -> Aabb {
        let cell = self.cell();
        let room = self.dialog_room(size);
        let corner = room.min - Vec2::Y * (TITLE_ROWS * cell.y);
        let panel = Aabb { min: corner, max: room.max }.grown(cell.x * 1.5);
        self.canvas.rect(panel.grown(self.scale), RAISED);
        self.canvas.rect(panel, OPAQUE_PANEL);
        let columns = self.columns(size.x);
        let times = if 2 * length(title) <= columns { 2.0 } else { 1.0 };
        let top_middle = corner + Vec2::new(size.x / 2.0, (2.0 - times) * cell.y / 2.0);
        self.large(&clip(title, columns), top_middle, 0.5, times, ACCENT);
        room
    }
}

/// How many cells a line of text takes.
pub fn length(text: &str) -> usize {
    clusters(&composed(text)).count()
}

/// Text on one line, cut to so many cells.
pub fn clip(text: &str, columns: usize) -> String {
    let text = composed(text).replace(['\n', '\t'], " ");
    if length(&text) <= columns {
        text
    } else {
        clusters(&text).take(columns.saturating_sub(2)).chain([".."]).collect()
    }
}

/// Text broken into lines, at spaces or slashes where there are any.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().map(|line| clip(line, usize::MAX)) {
        let cells: Vec<&str> = clusters(&line).collect();
        let mut rest = &cells[..];
        while rest.len() > columns {
            let last_mark =
                |mark| rest[..=columns].iter().rposition(|&cell| cell == mark).filter(|&at| at > columns / 3);
            let end = last_mark(" ").or_else(|| last_mark("/")).unwrap_or(columns);
            lines.push(rest[..end].concat());
            rest = &rest[end + rest[end..].iter().take_while(|&&cell| cell == " ").count()..];
        }
        lines.push(rest.concat());
    }
    lines
}
