//! What the player's screens are made of: text in the built-in font, dialogs and the pointer.

use crate::collision::{Aabb, Vec2};
use crate::render::{Canvas, TextStyle, clusters, composed};
use crate::values::Color;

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

/// A line of text in one colour.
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
    /// Where the button went down in this frame.
    pub click: Option<Vec2>,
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

pub struct Ui {
    pub canvas: Canvas,
    pub pointer: Pointer,
    /// Of the font.
    pub scale: f64,
}

impl Ui {
    pub fn new(size: Vec2, pointer: Pointer) -> Self {
        let scale = (size.x / 520.0).min(size.y / 320.0).floor().max(1.0);
        Self { canvas: Canvas::new(size), pointer, scale }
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
        let style = TextStyle::plain(self.scale, align);
        self.canvas.text(text, at + Vec2::Y * (2.0 * self.scale), style, color);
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

    /// A dialog's title, which is written twice as large as other text.
    fn dialog_title(&self, title: &str) -> String {
        clip(title, self.columns(self.screen().max.x / 2.0) - 4)
    }

    /// The room that [`dialog`](Self::dialog) gives, without drawing anything.
    pub fn dialog_room(&self, title: &str, size: TextSize) -> Aabb {
        let cell = self.cell();
        let columns = size.columns.max(2 * length(&self.dialog_title(title)));
        let whole = Vec2::new(columns as f64 * cell.x, (size.rows as f64 + TITLE_ROWS) * cell.y);
        let corner = (self.screen().center() - whole * 0.5).max(cell * 0.5);
        Aabb { min: corner + Vec2::Y * (TITLE_ROWS * cell.y), max: corner + whole }
    }

    /// A panel in the middle with a title, and room for so many characters. Gives that room.
    pub fn dialog(&mut self, title: &str, size: TextSize) -> Aabb {
        let cell = self.cell();
        let room = self.dialog_room(title, size);
        let corner = room.min - Vec2::Y * (TITLE_ROWS * cell.y);
        let panel = Aabb { min: corner, max: room.max }.grown(cell.x * 1.5);
        self.canvas.rect(panel.grown(self.scale), RAISED);
        self.canvas.rect(panel, OPAQUE_PANEL);
        let top_middle = corner + Vec2::X * (room.size().x / 2.0);
        let style = TextStyle::plain(2.0 * self.scale, 0.5);
        self.canvas.text(&self.dialog_title(title), top_middle, style, ACCENT);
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
