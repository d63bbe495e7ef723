//! Where the menu's items are on the screen, what the pointer does to them, and how they are drawn.

use super::details::{self, PICTURE, SHELF_ROWS};
use super::items::{Effect, Item, Page};
use super::{Choice, Menu, Situation};
use crate::collision::{Aabb, Vec2};
use crate::screens::Ui;
use crate::screens::scroll::{ListArea, Scroll};
use crate::screens::ui::{ACCENT, DIM, GOOD, Line, OPAQUE_PANEL, RAISED, TEXT, clip, length, wrap};
use std::ops::Range;

const LICENSE_COLUMNS: usize = 84;
/// Of the details of a mod. They lie beside the list if both have this much, and otherwise under it.
const DETAIL_COLUMNS: usize = 29;
const DETAIL_ROWS: f64 = 16.0;
const MOST_GAMES_IN_A_ROW: usize = 3;

struct MenuLayout {
    /// Of the dialog, or with `None` the shelf, which fills the screen.
    size: Option<Vec2>,
    /// Those of a question, above its answers.
    lines: Vec<Line>,
    /// It counts rows.
    list: ListArea,
    per_row: usize,
    row_height: f64,
    details: Option<Aabb>,
}

impl MenuLayout {
    /// The items that there is room for, each with its area.
    fn visible(&self, scroll: &Scroll, count: usize) -> Vec<(usize, Aabb)> {
        let rows: Range<usize> = scroll.visible(self.list);
        let room = self.list.room;
        let width = room.size().x / self.per_row as f64;
        let area_of = |item: usize| {
            let (row, column) = (item / self.per_row - rows.start, item % self.per_row);
            // A little less than its share, so that no point is in two items.
            Aabb::new(
                room.min.x + column as f64 * width,
                room.min.y + row as f64 * self.row_height,
                width - 0.01,
                self.row_height - 0.01,
            )
        };
        (rows.start * self.per_row..count.min(rows.end * self.per_row)).map(|item| (item, area_of(item))).collect()
    }
}

fn shelf_layout(ui: &Ui, count: usize) -> MenuLayout {
    let (cell, screen) = (ui.cell(), ui.screen());
    let place = PICTURE * ui.scale + Vec2::new(4.0 * cell.x, SHELF_ROWS * cell.y + 2.5 * cell.x);
    let per_row = (((screen.max.x - 2.0 * cell.x) / place.x) as usize).clamp(1, MOST_GAMES_IN_A_ROW);
    let rows = count.div_ceil(per_row);
    let fitting = (((screen.max.y - 5.0 * cell.y) / place.y) as usize).clamp(1, rows.max(1));
    let size = Vec2::new(per_row as f64 * place.x, fitting as f64 * place.y);
    let corner = screen.center() - size * 0.5 + Vec2::Y * cell.y;
    let room = Aabb::new(corner.x.floor(), corner.y.floor(), size.x, size.y);
    let list = ListArea { room, fitting, count: rows };
    MenuLayout { size: None, lines: Vec::new(), list, per_row, row_height: place.y, details: None }
}

/// The two buttons of the volume, and the room for its value between them.
fn volume_parts(ui: &Ui, row: Aabb) -> [Aabb; 3] {
    let button = row.size().y.max(ui.target());
    let value = 6.0 * ui.cell().x;
    let part = |from_the_right: f64, width| Aabb::new(row.max.x - from_the_right, row.min.y, width, row.size().y);
    [part(2.0 * button + value, button), part(button + value, value), part(button, button)]
}

impl Menu {
    fn layout(&self, ui: &Ui, count: usize) -> MenuLayout {
        let (cell, largest) = (ui.cell(), ui.largest_dialog());
        let page = self.question.is_none().then_some(self.page);
        let wanted_columns = match page {
            Some(Page::Games) => return shelf_layout(ui, count),
            Some(Page::Main | Page::Sound) => 32,
            None => 48,
            Some(Page::Mods | Page::RemovableMods) => 2 * DETAIL_COLUMNS + 4,
            Some(Page::Keys | Page::OtherProgress | Page::Licenses) => 60,
            Some(Page::License(_)) => LICENSE_COLUMNS,
        };
        let columns = ui.columns(largest.x).min(wanted_columns);
        let row_height = if matches!(page, Some(Page::License(_))) && !ui.is_touched() { cell.y } else { ui.target() };
        let mut lines = self.lines_above(columns);
        lines.truncate(((largest.y - row_height * count.min(2) as f64) / cell.y - 0.5) as usize);
        let above = if lines.is_empty() { 0.0 } else { (lines.len() as f64 + 0.5) * cell.y };

        let has_details = matches!(page, Some(Page::Mods | Page::RemovableMods));
        let is_beside = has_details && columns == wanted_columns;
        let below = if has_details && !is_beside { (largest.y * 0.45).floor() } else { 0.0 };
        let fitting = (((largest.y - above - below) / row_height) as usize).clamp(1, count);
        let least = if is_beside { largest.y.min(DETAIL_ROWS * cell.y) } else { 0.0 };
        let size = Vec2::new(columns as f64 * cell.x, (above + fitting as f64 * row_height + below).max(least));

        let whole = ui.dialog_room(size);
        let width = if is_beside { (DETAIL_COLUMNS + 1) as f64 * cell.x } else { size.x };
        let room = Aabb::new(whole.min.x, whole.min.y + above, width, fitting as f64 * row_height);
        let corner = if is_beside {
            whole.min + Vec2::X * (width + 3.0 * cell.x)
        } else {
            Vec2::new(whole.min.x, room.max.y + cell.y / 2.0)
        };
        let details = has_details.then_some(Aabb { min: corner, max: whole.max });
        MenuLayout { size: Some(size), lines, list: ListArea { room, fitting, count }, per_row: 1, row_height, details }
    }

    fn lines_above(&self, columns: usize) -> Vec<Line> {
        let kept_too = [Line::new("The progress that you leave is kept here too.", DIM)];
        let lines = match &self.question {
            Some(question) => &question.lines[..],
            None if self.page == Page::OtherProgress => &kept_too,
            None => &[],
        };
        let parts = |line: &Line| {
            let color = line.color;
            wrap(&line.text, columns).into_iter().map(move |part| Line::new(part, color))
        };
        lines.iter().flat_map(parts).collect()
    }

    /// Follows the pointer, and takes its click.
    pub fn point(&mut self, ui: &mut Ui, situation: Situation) -> Option<Choice> {
        self.text_columns = ui.columns(ui.largest_dialog().x).min(LICENSE_COLUMNS) - 1;
        let mut items = self.items(situation);
        let layout = self.layout(ui, items.len());
        self.per_row = layout.per_row;
        self.cursor = self.cursor.min(items.len() - 1);
        if std::mem::take(&mut self.shows_cursor_next) {
            self.scroll.reveal(layout.list, self.cursor / layout.per_row);
        }
        self.scroll.operate(ui, layout.list);
        if self.is_deaf() {
            return None;
        }
        for (index, area) in layout.visible(&self.scroll, items.len()) {
            if ui.pointer.moved && ui.hovers(area) && !self.is_listening() {
                self.cursor = index;
            }
            let Some(click) = ui.clicked(area) else { continue };
            self.cursor = index;
            let effect = items.swap_remove(index).effect;
            let [quieter, _, louder] = volume_parts(ui, area);
            return match effect {
                Effect::Volume(slider) if click.x >= louder.min.x => Some(Choice::Louder(slider)),
                Effect::Volume(slider) if click.x >= quieter.min.x && click.x <= quieter.max.x => {
                    Some(Choice::Quieter(slider))
                }
                effect => self.select(effect, situation),
            };
        }
        None
    }

    pub fn draw(&self, ui: &mut Ui, situation: Situation) {
        let items = self.items(situation);
        let layout = self.layout(ui, items.len());
        let visible = layout.visible(&self.scroll, items.len());
        let Some(size) = layout.size else {
            draw_shelf(ui, layout.list.room);
            visible.iter().for_each(|&(index, area)| details::of_game(ui, &items[index], area, index == self.cursor));
            return self.scroll.draw(ui, layout.list);
        };
        let mut at = ui.dialog(self.question.as_ref().map_or(self.page.title(), |question| question.title), size).min;
        for line in &layout.lines {
            ui.text(&line.text, at, line.color);
            at.y += ui.cell().y;
        }
        self.scroll.draw(ui, layout.list);
        for (index, area) in visible {
            draw_item(ui, &items[index], area, index == self.cursor);
        }
        if let Some((room, item)) = layout.details.zip(items.get(self.cursor)) {
            details::of_mod(ui, item, situation, room);
        }
    }
}

/// All but the games, which go into `room`.
fn draw_shelf(ui: &mut Ui, room: Aabb) {
    let (cell, screen) = (ui.cell(), ui.screen());
    ui.canvas.rect(screen, OPAQUE_PANEL);
    ui.large(Page::Games.title(), Vec2::new(screen.center().x, room.min.y - 3.4 * cell.y), 0.5, 3.0, ACCENT);
    let hint = clip("Choose a game, or drop a mod on this window.", ui.columns(screen.max.x));
    ui.aligned(&hint, Vec2::new(screen.center().x, room.max.y + 0.2 * cell.y), 0.5, DIM);
}

fn draw_item(ui: &mut Ui, item: &Item, area: Aabb, is_selected: bool) {
    let cell = ui.cell();
    let top = (area.center().y - cell.y / 2.0).round();
    if is_selected {
        ui.canvas.rect(area, RAISED);
    } else if ui.is_touched() && !matches!(item.effect, Effect::None) {
        ui.canvas.rect(Aabb::new(area.min.x, area.max.y - ui.scale / 2.0, area.size().x, ui.scale / 2.0), RAISED);
    }
    let columns = ui.columns(area.size().x) - 1;
    let kept_for_value = if item.value.is_empty() { 0 } else { (length(&item.value) + 1).min(columns / 2) };
    let name = clip(&item.name, columns - kept_for_value);
    ui.text(&name, Vec2::new(area.min.x + cell.x / 2.0, top), if is_selected { ACCENT } else { TEXT });
    if let Effect::Volume(_) = item.effect {
        let [quieter, value, louder] = volume_parts(ui, area);
        for button in [quieter, louder] {
            ui.canvas.frame(button.grown(-ui.scale), ui.scale, DIM);
        }
        for (text, part) in [("-", quieter), (&item.value, value), ("+", louder)] {
            ui.aligned(text, Vec2::new(part.center().x + ui.scale / 2.0, top), 0.5, TEXT);
        }
    } else if !item.value.is_empty() {
        let value = clip(&item.value, columns.saturating_sub(length(&name) + 1));
        ui.aligned(&value, Vec2::new(area.max.x - cell.x / 2.0, top), 1.0, if item.is_on { GOOD } else { DIM });
    }
}
