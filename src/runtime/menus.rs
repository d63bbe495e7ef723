//! A scene's menu: moving its cursor, choosing, and drawing it.

use super::Game;
use crate::collision::{Aabb, Vec2};
use crate::content::{Label, Menu};
use crate::fault::Fault;
use crate::render::{TextStyle, Typeface};
use crate::script::{Arg, Drawing};

/// Where the middle of a menu is, as a share of the screen's height. That leaves room for a title.
const USUAL_HEIGHT: f64 = 0.66;

/// An item that is shown.
struct Row {
    item: usize,
    text: String,
    /// On the screen.
    area: Aabb,
}

/// The items that are shown, and which of them has the cursor.
struct Rows {
    all: Vec<Row>,
    selected: usize,
}

impl Game {
    /// That of the scene on top.
    pub(crate) fn menu(&self) -> Option<&Menu> {
        self.world().top_scene(&self.content)?.menu.as_ref()
    }

    fn lay_out(&self, menu: &Menu, cursor: usize) -> Result<Rows, Fault> {
        let mut all = Vec::new();
        for (index, item) in menu.items.iter().enumerate() {
            if item.when.map(|when| self.script.ask(when, &[Arg::World])).transpose()? == Some(false) {
                continue;
            }
            let text = match &item.label {
                Label::Text(text) => text.to_string(),
                Label::Computed(callback) => self.script.ask_for_text(*callback, &[Arg::World])?,
            };
            all.push(Row { item: index, text, area: Aabb::default() });
        }
        let selected = all.iter().position(|row| row.item >= cursor).unwrap_or(0);

        let style = self.style_of(menu, 1.0);
        let screen = self.content.game.size;
        let pitch = (1.3 * style.face.line_height()).round();
        let width = all.iter().map(|row| style.measure(&row.text).x).fold(0.0, f64::max) + 2.0 * pitch;
        let height = pitch * all.len() as f64;
        let usual_top = (USUAL_HEIGHT * screen.y - height / 2.0).min(screen.y - height).max(0.0).floor();
        let top = menu.y.unwrap_or(usual_top);
        // A menu that is too long for the screen scrolls with its cursor.
        let fitting = ((screen.y - top) / pitch).floor().max(1.0);
        let top = top - pitch * (selected as f64 + 1.0 - fitting).max(0.0);
        let left = menu.x.unwrap_or(screen.x / 2.0) - width / 2.0;
        for (index, row) in all.iter_mut().enumerate() {
            row.area = Aabb::new(left, top + pitch * index as f64, width, pitch);
        }
        Ok(Rows { all, selected })
    }

    /// For each item that is shown: where a click chooses it, or else how many steps down from the cursor it is.
    pub(crate) fn menu_items(&self) -> Vec<Result<Vec2, usize>> {
        let Some(menu) = self.menu() else { return Vec::new() };
        let cursor = self.world().globals.flow.state.cursor;
        let mut rows = None;
        // An error in an item's text is for drawing to report.
        _ = self.script.draw(Drawing::default(), || self.lay_out(menu, cursor).map(|laid_out| rows = Some(laid_out)));
        let Some(Rows { all, selected }) = rows else { return Vec::new() };
        let screen = Aabb { min: Vec2::ZERO, max: self.content.game.size };
        let find = |(index, row): (usize, &Row)| match screen.meets(&Aabb::at(row.area.center())) {
            true => Ok(row.area.center()),
            false => Err((index + all.len() - selected) % all.len()),
        };
        all.iter().enumerate().map(find).collect()
    }

    fn style_of(&self, menu: &Menu, scale: f64) -> TextStyle<'_> {
        TextStyle { face: Typeface::of(&self.content, menu.font), scale, align: 0.5, wrap: None, spacing: 0.0 }
    }

    pub(super) fn run_menu(&self) -> Result<(), Fault> {
        let Some(menu) = self.menu() else { return Ok(()) };
        let world = self.world();
        let [now, before] = [world.globals.input, world.globals.last_input];
        let cursor = world.globals.flow.state.cursor;
        drop(world);
        let buttons = self.content.game.inputs.menu;
        let was_pressed = |button: u64| now.buttons & !before.buttons & button != 0;
        let has_pointed = now.pointer != before.pointer || was_pressed(buttons.click);
        if !has_pointed && !was_pressed(buttons.up | buttons.down | buttons.select) {
            return Ok(());
        }
        let Rows { all, mut selected } = self.lay_out(menu, cursor)?;
        if all.is_empty() {
            return Ok(());
        }

        let pointer = Aabb::at(now.pointer_on(self.content.game.size) + Vec2::new(0.5, 0.5));
        let pointed = all.iter().position(|row| has_pointed && row.area.meets(&pointer));
        selected = pointed.unwrap_or(selected) + all.len();
        selected += usize::from(was_pressed(buttons.down));
        selected -= usize::from(was_pressed(buttons.up));
        let item = all[selected % all.len()].item;
        self.world_mut().globals.flow.state.cursor = item;
        if was_pressed(buttons.select) || (was_pressed(buttons.click) && pointed.is_some()) {
            self.script.call(menu.items[item].choose, &[Arg::World])?;
            // The click on "Play" must not also be the level's first shot.
            let spent = now.buttons & !before.buttons & buttons.sharing_a_key;
            let globals = &mut self.world_mut().globals;
            globals.flow.spent |= spent;
            globals.input.buttons &= !spent;
        }
        Ok(())
    }

    pub(super) fn draw_menu(&self) -> Result<(), Fault> {
        let Some(menu) = self.menu() else { return Ok(()) };
        let cursor = self.world().globals.flow.state.cursor;
        let rows = self.lay_out(menu, cursor)?;
        self.script.paint(f64::INFINITY, |canvas, screen| {
            let style = self.style_of(menu, screen.scale);
            for (index, row) in rows.all.iter().enumerate() {
                let area = screen.area(row.area);
                let size = style.measure(&row.text);
                let at = Vec2::new(area.center().x, area.min.y + ((area.size().y - size.y) / 2.0).ceil());
                let color = if index == rows.selected { menu.highlight } else { menu.color };
                if let Some(missing) = canvas.text(&row.text, at, style, color) {
                    self.script.note_missing_glyph(menu.font, missing, &menu.place);
                }
                if index == rows.selected {
                    // An arrow, for those who cannot tell the two colours apart.
                    let half = (area.size().y / 4.0).floor() + 0.5;
                    let tip = Vec2::new((at.x - size.x / 2.0 - half - 1.0).floor(), area.center().y.floor() - 0.5);
                    canvas.polygon(&[tip, tip + Vec2::new(-half, half), tip + Vec2::new(-half, -half)], color);
                }
            }
        });
        Ok(())
    }
}
