//! A scene's menu: moving its cursor, choosing, and drawing it.

use super::Game;
use crate::collision::{Aabb, Vec2};
use crate::content::{Label, Menu, MenuItem};
use crate::fault::Fault;
use crate::render::{TextStyle, Typeface};
use crate::script::{Arg, Drawing};
use crate::world::{SceneState, snap};
use std::ops::Range;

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
    /// Of a long menu, only these are on the screen.
    in_view: Range<usize>,
    /// Where a click turns the page back, and where on, if there is more that way.
    arrows: [Option<Aabb>; 2],
}

/// The rows to show: from `scroll` on, or as near to that as shows the `selected`.
fn rows_in_view(scroll: usize, selected: usize, room: usize, count: usize) -> Range<usize> {
    let first = scroll.min(count - room).clamp((selected + 1).saturating_sub(room), selected);
    first..first + room
}

impl Game {
    /// That of the scene on top.
    pub(crate) fn menu(&self) -> Option<&Menu> {
        self.world().top_scene(&self.content)?.menu.as_ref()
    }

    fn lay_out(&self, menu: &Menu) -> Result<Rows, Fault> {
        let SceneState { cursor, scroll, .. } = self.world().globals.flow.state;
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
        let fitting = ((screen.y - top) / pitch).floor().max(1.0) as usize;
        // A menu that is too long for the screen gives its first and its last row to arrows.
        let has_arrows = all.len() > fitting && fitting > 2;
        let room = if has_arrows { fitting - 2 } else { fitting.min(all.len()) };
        let in_view = if all.is_empty() { 0..0 } else { rows_in_view(scroll, selected, room, all.len()) };
        let top = top + pitch * (f64::from(u8::from(has_arrows)) - in_view.start as f64);
        let left = menu.x.unwrap_or(screen.x / 2.0) - width / 2.0;
        let area_of = |index: usize| Aabb::new(left, top + pitch * index as f64, width, pitch);
        for (index, row) in all.iter_mut().enumerate() {
            row.area = area_of(index);
        }
        let beside = [in_view.start.checked_sub(1), Some(in_view.end).filter(|&end| end < all.len())];
        let arrows = beside.map(|index| index.filter(|_| has_arrows).map(area_of));
        Ok(Rows { all, selected, in_view, arrows })
    }

    /// For each item that is shown: where a click chooses it, or else how many steps down from the cursor it is.
    pub(crate) fn menu_items(&self) -> Vec<Result<Vec2, usize>> {
        let Some(menu) = self.menu() else { return Vec::new() };
        let mut rows = None;
        // An error in an item's text is for drawing to report.
        _ = self.script.draw(Drawing::default(), || self.lay_out(menu).map(|laid_out| rows = Some(laid_out)));
        let Some(Rows { all, selected, in_view, .. }) = rows else { return Vec::new() };
        let screen = Aabb { min: Vec2::ZERO, max: self.content.game.size };
        let find = |(index, row): (usize, &Row)| match in_view.contains(&index)
            && screen.meets(&Aabb::at(row.area.center()))
        {
            true => Ok(row.area.center()),
            false => Err((index + all.len() - selected) % all.len()),
        };
        all.iter().enumerate().map(find).collect()
    }

    fn style_of(&self, menu: &Menu, scale: f64) -> TextStyle<'_> {
        TextStyle { face: Typeface::of(&self.content, menu.font), ..TextStyle::plain(scale, 0.5) }
    }

    pub(super) fn run_menu(&self) -> Result<(), Fault> {
        let Some(menu) = self.menu() else { return Ok(()) };
        let world = self.world();
        let [now, before] = [world.globals.input, world.globals.last_input];
        drop(world);
        let buttons = self.content.game.inputs.menu;
        let was_pressed = |button: u64| now.buttons & !before.buttons & button != 0;
        let has_pointed = now.pointer != before.pointer || was_pressed(buttons.click);
        if menu.items.iter().any(|item| item.left.or(item.right).is_some()) {
            self.script.note_actions_read(buttons.left | buttons.right);
        }
        if !has_pointed && !was_pressed(buttons.up | buttons.down | buttons.left | buttons.right | buttons.select) {
            return Ok(());
        }
        let Rows { all, mut selected, mut in_view, arrows } = self.lay_out(menu)?;
        if all.is_empty() {
            return Ok(());
        }

        let pointer = Aabb::at(now.pointer_on(self.content.game.size) + Vec2::new(0.5, 0.5));
        let pointed = in_view.clone().find(|&index| has_pointed && all[index].area.meets(&pointer));
        let room = in_view.len();
        let pages = [in_view.start.saturating_sub(room), in_view.end.min(all.len() - room)];
        for (arrow, first) in arrows.into_iter().zip(pages) {
            if was_pressed(buttons.click) && arrow.is_some_and(|arrow| arrow.meets(&pointer)) {
                in_view = first..first + room;
                selected = selected.clamp(first, in_view.end - 1);
            }
        }
        selected = pointed.unwrap_or(selected) + all.len();
        selected += usize::from(was_pressed(buttons.down));
        selected -= usize::from(was_pressed(buttons.up));
        selected %= all.len();
        let item = all[selected].item;
        self.world_mut().globals.flow.state.cursor = item;
        self.world_mut().globals.flow.state.scroll = rows_in_view(in_view.start, selected, room, all.len()).start;
        let is_clicked = was_pressed(buttons.click) && pointed.is_some();
        let area = all[selected].area;
        let across = (pointer.min.x - area.min.x) / area.size().x;
        let MenuItem { choose, left, right, .. } = menu.items[item];
        let left = left.filter(|_| was_pressed(buttons.left) || (is_clicked && across < 1.0 / 3.0));
        let right = right.filter(|_| was_pressed(buttons.right) || (is_clicked && across > 2.0 / 3.0));
        if let Some(sideways) = left.or(right) {
            self.script.call(sideways, &[Arg::World])?;
        } else if was_pressed(buttons.select) || is_clicked {
            self.script.call(choose, &[Arg::World])?;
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
        let rows = self.lay_out(menu)?;
        self.script.paint(f64::INFINITY, |canvas, screen| {
            let style = self.style_of(menu, screen.scale);
            for (arrow, down) in rows.arrows.into_iter().zip([-1.0, 1.0]) {
                let Some(area) = arrow.map(|arrow| screen.area(arrow)) else { continue };
                let half = (area.size().y / 3.0).floor() + 0.5;
                let tip = snap(area.center() + Vec2::Y * (down * half / 2.0)) + Vec2::X * 0.5;
                let [left, right] = [-half, half].map(|across| tip + Vec2::new(across, -down * half));
                canvas.polygon(&[tip, left, right], menu.color);
            }
            for (index, row) in rows.all.iter().enumerate().filter(|(index, _)| rows.in_view.contains(index)) {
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
                    let mut arrow = |tip: Vec2, back: f64| {
                        canvas.polygon(&[tip, tip + Vec2::new(back, half), tip + Vec2::new(back, -half)], color)
                    };
                    let item = &menu.items[row.item];
                    if item.left.or(item.right).is_some() {
                        arrow(tip - Vec2::X * half, half);
                        arrow(Vec2::new(2.0 * at.x.floor() - tip.x + half, tip.y), -half);
                    } else {
                        arrow(tip, -half);
                    }
                }
            }
        });
        Ok(())
    }
}
