//! A few widgets, drawn and asked in one call.

use crate::collision::{Aabb, Vec2};
use crate::content::Color;
use crate::render::{Canvas, Font};

pub const TEXT: Color = [232, 234, 244, 255];
pub const DIM: Color = [146, 152, 178, 255];
pub const ACCENT: Color = [255, 209, 102, 255];
pub const GOOD: Color = [90, 230, 150, 255];
pub const BAD: Color = [255, 96, 110, 255];
pub const PANEL: Color = [22, 24, 38, 240];
pub const RAISED: Color = [52, 57, 86, 255];

#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub at: Vec2,
    pub moved: bool,
    /// Where the button went down in this frame.
    pub click: Option<Vec2>,
    pub held: bool,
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

pub struct Ui {
    pub canvas: Canvas,
    pub pointer: Pointer,
    /// Of the font.
    pub scale: f64,
}

impl Ui {
    pub fn new(size: Vec2, pointer: Pointer) -> Self {
        Self { canvas: Canvas::new(size), pointer, scale: (size.x / 520.0).min(size.y / 320.0).floor().max(1.0) }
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

    pub fn text(&mut self, text: &str, at: Vec2, color: Color) {
        self.aligned(text, at, 0.0, color);
    }

    /// `at` is the top of the line; `align` is 0 for left, 0.5 for centred and 1 for right.
    pub fn aligned(&mut self, text: &str, at: Vec2, align: f64, color: Color) {
        self.canvas.text(text, at + Vec2::Y * (2.0 * self.scale), (Font::Normal, self.scale, align), color);
    }

    /// Text on a backing of its own, so that it reads over anything.
    pub fn label(&mut self, text: &str, at: Vec2, color: Color) {
        let size = Vec2::new((text.len() + 1) as f64 * self.cell().x, self.cell().y);
        let at = at.min(self.screen().max - size).max(Vec2::ZERO);
        self.canvas.rect(Aabb { min: at, max: at + size }, PANEL);
        self.text(text, at + Vec2::X * (self.cell().x / 2.0), color);
    }

    /// Takes the click, if it was in `area`.
    pub fn clicked(&mut self, area: Aabb) -> Option<Vec2> {
        self.pointer.click.take_if(|&mut at| area.meets(&Aabb::at(at)))
    }

    pub fn hovers(&self, area: Aabb) -> bool {
        area.meets(&Aabb::at(self.pointer.at))
    }

    /// Moves `at` on to where the next button goes, which is the next line if `room` is used up.
    pub fn button(&mut self, text: &str, lit: bool, at: &mut Vec2, room: Aabb) -> bool {
        let (cell, width) = (self.cell(), (text.len() + 1) as f64 * self.cell().x);
        if at.x + width > room.max.x && at.x > room.min.x {
            *at = Vec2::new(room.min.x, at.y + cell.y * 1.3);
        }
        let area = Aabb::new(at.x, at.y, width, cell.y + self.scale);
        self.canvas.rect(
            area,
            if lit {
                ACCENT
            } else if self.hovers(area) {
                [80, 88, 130, 255]
            } else {
                RAISED
            },
        );
        self.text(text, *at + Vec2::X * (cell.x / 2.0 + self.scale / 2.0), if lit { [22, 24, 38, 255] } else { TEXT });
        at.x += width + cell.x / 2.0;
        self.clicked(area).is_some()
    }

    /// A panel in the middle with a title, and room for so many characters. Gives that room.
    pub fn dialog(&mut self, title: &str, columns: usize, rows: usize) -> Aabb {
        let (cell, title) = (self.cell(), clip(title, self.columns(self.screen().max.x / 2.0) - 4));
        let size = Vec2::new(columns.max(2 * title.len()) as f64 * cell.x, (rows + 2) as f64 * cell.y + cell.y / 2.0);
        let top = (self.screen().center() - size * 0.5).max(cell * 0.5);
        let panel = Aabb { min: top, max: top + size }.grown(cell.x * 1.5);
        self.canvas.rect(panel.grown(self.scale), RAISED);
        self.canvas.rect(panel, [22, 24, 38, 255]);
        self.canvas.text(&title, top + Vec2::X * (size.x / 2.0), (Font::Normal, 2.0 * self.scale, 0.5), ACCENT);
        Aabb { min: top + Vec2::Y * (2.5 * cell.y), max: top + size }
    }
}

/// Text as the font shows it, cut to so many characters.
pub fn clip(text: &str, columns: usize) -> String {
    let text = deunicode::deunicode_with_tofu(text, "?").replace(['\n', '\t'], " ");
    if text.len() <= columns { text } else { format!("{}..", &text[..columns.saturating_sub(2)]) }
}

/// Text as the font shows it, broken into lines, at spaces or slashes where there are any.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().map(|line| clip(line, usize::MAX)) {
        let mut rest = &line[..];
        while rest.len() > columns {
            let end = [' ', '/']
                .into_iter()
                .find_map(|mark| rest[..=columns].rfind(mark).filter(|&at| at > columns / 3))
                .unwrap_or(columns);
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(rest.to_owned());
    }
    lines
}
