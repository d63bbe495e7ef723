//! A list of the panel: a heading, and rows that scroll under it.

use super::entry::Entry;
use crate::collision::{Aabb, Vec2};
use crate::screens::ui::{ACCENT, DIM, Line, RAISED, TEXT, clip, length};
use crate::screens::{ListArea, Scroll, Ui};
use crate::values::Color;
use crate::world::Handle;

/// What a click in a list asks for.
#[derive(Clone)]
pub enum Action {
    /// Inspect this entity, or with `None` the world.
    Select(Option<Handle>),
    /// Begin to type over a field's value, which is `text` now.
    Type {
        field: String,
        text: String,
    },
    Set {
        field: String,
        text: String,
    },
    Jump(String),
    Spawn(String),
    Go(String),
    ToggleAllFields,
}

pub struct Button {
    pub label: String,
    pub is_lit: bool,
    pub action: Action,
}

impl Button {
    pub fn new(label: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), is_lit: false, action }
    }
}

/// Each is one line high. What does not fit is cut, and shown whole under the pointer.
pub enum Row {
    Text(Line),
    /// With a remark at the right.
    Remarked(Line, String),
    /// A value with an action can be clicked.
    Field {
        name: Line,
        value: String,
        action: Option<Action>,
    },
    /// The field whose value is being typed.
    Typing(String, Entry),
    Buttons(Vec<Button>),
}

impl Row {
    pub fn text(text: impl Into<String>, color: Color) -> Self {
        Self::Text(Line::new(text, color))
    }

    /// As many rows as the buttons need, in a list that is so many characters wide.
    pub fn of_buttons(buttons: impl IntoIterator<Item = Button>, columns: usize) -> Vec<Self> {
        let mut rows = Vec::new();
        let mut row = Vec::new();
        let mut used = 0.0;
        for mut button in buttons {
            button.label = clip(&button.label, columns - 1);
            let width = (length(&button.label) + 1) as f64;
            if used + width > columns as f64 {
                rows.push(Self::Buttons(std::mem::take(&mut row)));
                used = 0.0;
            }
            used += width + 0.5;
            row.push(button);
        }
        if !row.is_empty() {
            rows.push(Self::Buttons(row));
        }
        rows
    }
}

#[derive(Default)]
pub struct List {
    scroll: Scroll,
}

impl List {
    /// How many characters a row holds, beside the scroll bar.
    pub fn columns(ui: &Ui, area: Aabb) -> usize {
        ui.columns(area.size().x - ui.cell().x)
    }

    pub fn show(&mut self, ui: &mut Ui, area: Aabb, heading: &str, rows: &[Row]) -> Option<Action> {
        let cell = ui.cell();
        let row_height = cell.y + ui.scale;
        if area.size().y < row_height {
            return None;
        }
        ui.text(&clip(heading, Self::columns(ui, area)), area.min, ACCENT);
        let room = Aabb { min: area.min + Vec2::Y * row_height, max: area.max - Vec2::X * cell.x };
        let list = ListArea { room, fitting: (room.size().y / row_height) as usize, count: rows.len() };
        self.scroll.operate(ui, list);
        if let Some(typing) = rows.iter().position(|row| matches!(row, Row::Typing(..))) {
            // The row after it may say why the value was refused.
            self.scroll.reveal(list, typing + 1);
            self.scroll.reveal(list, typing);
        }
        self.scroll.draw(ui, list);

        let mut action = None;
        for (index, row) in rows[self.scroll.visible(list)].iter().enumerate() {
            let line = Aabb::new(room.min.x, room.min.y + index as f64 * row_height, room.size().x, cell.y);
            action = show_row(ui, row, line).or(action);
        }
        action
    }
}

fn show_row(ui: &mut Ui, row: &Row, area: Aabb) -> Option<Action> {
    let columns = ui.columns(area.size().x);
    match row {
        Row::Text(line) => ui.cut_text(&line.text, area, line.color),
        Row::Remarked(line, remark) => {
            let remark = clip(remark, columns / 2);
            let left = Aabb { max: area.max - Vec2::X * ((length(&remark) + 1) as f64 * ui.cell().x), ..area };
            ui.cut_text(&line.text, left, line.color);
            ui.aligned(&remark, Vec2::new(area.max.x, area.min.y), 1.0, DIM);
        }
        Row::Field { name, value, action } => {
            let value_area = show_name(ui, &name.text, name.color, area);
            if action.is_some() && ui.hovers(area) {
                ui.canvas.rect(Aabb { min: value_area.min - Vec2::X * (2.0 * ui.scale), ..value_area }, RAISED);
            }
            ui.cut_text(value, value_area, if action.is_some() { TEXT } else { DIM });
            return action.clone().filter(|_| ui.clicked(area).is_some());
        }
        Row::Typing(name, entry) => {
            let value_area = show_name(ui, name, ACCENT, area);
            entry.draw(ui, value_area);
            // A click anywhere else ends the typing.
            ui.clicked(area);
        }
        Row::Buttons(buttons) => return show_buttons(ui, buttons, area),
    }
    None
}

/// Gives the room that is left for the value. Values stand in one column, except after a long name.
fn show_name(ui: &mut Ui, name: &str, color: Color, area: Aabb) -> Aabb {
    let columns = ui.columns(area.size().x);
    let name_columns = length(name).clamp(columns * 2 / 5, columns * 2 / 3);
    let edge = area.min.x + name_columns as f64 * ui.cell().x;
    ui.cut_text(name, Aabb { max: Vec2::new(edge, area.max.y), ..area }, color);
    Aabb { min: Vec2::new(edge + ui.cell().x, area.min.y), ..area }
}

fn show_buttons(ui: &mut Ui, buttons: &[Button], area: Aabb) -> Option<Action> {
    let cell = ui.cell();
    let mut action = None;
    let mut left = area.min.x;
    for button in buttons {
        let width = (length(&button.label) + 1) as f64 * cell.x;
        if ui.button_in(&button.label, button.is_lit, Aabb::new(left, area.min.y, width, cell.y)) {
            action = Some(button.action.clone());
        }
        left += width + cell.x / 2.0;
    }
    action
}
