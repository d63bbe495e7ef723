//! A list that shows only some of its rows, and the bar beside it.

use super::Ui;
use super::ui::{DIM, RAISED};
use crate::collision::{Aabb, Vec2};
use std::ops::Range;

const ROWS_FOR_A_NOTCH: f64 = 2.0;

/// Where a list is on the screen, and how long it is.
#[derive(Clone, Copy)]
pub struct ListArea {
    /// The bar goes just to the right of this.
    pub room: Aabb,
    /// How many rows fit, and how many there are.
    pub fitting: usize,
    pub count: usize,
}

impl ListArea {
    fn hidden(self) -> usize {
        self.count.saturating_sub(self.fitting)
    }

    fn bar(self, ui: &Ui) -> Aabb {
        Aabb::new(self.room.max.x, self.room.min.y, ui.cell().x, self.room.size().y)
    }
}

#[derive(Default)]
pub struct Scroll {
    /// The top row. It has a fraction, since a touchpad scrolls by less than a row.
    first: f64,
    is_dragged: bool,
}

impl Scroll {
    pub fn visible(&self, list: ListArea) -> Range<usize> {
        let first = (self.first as usize).min(list.hidden());
        first..(first + list.fitting).min(list.count)
    }

    /// Scrolls just far enough to show a row.
    pub fn reveal(&mut self, list: ListArea, row: usize) {
        let lowest = (row + 1).saturating_sub(list.fitting);
        self.first = self.visible(list).start.max(lowest).min(row) as f64;
    }

    /// Follows the wheel over the list, a finger that slides, and a drag on its bar.
    pub fn operate(&mut self, ui: &mut Ui, list: ListArea) {
        let bar = list.bar(ui);
        self.first -= ROWS_FOR_A_NOTCH * ui.wheel_over(list.room.union(bar));
        self.first -= ui.pointer.slide * list.fitting as f64 / list.room.size().y.max(1.0);
        let is_grabbed = list.hidden() > 0 && ui.clicked(bar).is_some();
        self.is_dragged = is_grabbed || (self.is_dragged && ui.pointer.held);
        if self.is_dragged {
            let share = (ui.pointer.at.y - bar.min.y) / bar.size().y.max(1.0);
            self.first = (share * list.count as f64 - list.fitting as f64 / 2.0).round();
        }
        self.first = self.first.clamp(0.0, list.hidden() as f64);
    }

    /// A list that fits has no bar.
    pub fn draw(&self, ui: &mut Ui, list: ListArea) {
        if list.hidden() == 0 {
            return;
        }
        let bar = list.bar(ui);
        let inset = Vec2::X * (bar.size().x / 4.0);
        let track = Aabb { min: bar.min + inset, max: bar.max - inset };
        let size = track.size();
        let length = (size.y * list.fitting as f64 / list.count as f64).max(ui.cell().y / 2.0);
        let share = self.visible(list).start as f64 / list.hidden() as f64;
        ui.canvas.rect(track, RAISED);
        ui.canvas.rect(Aabb::new(track.min.x, track.min.y + share * (size.y - length), size.x, length), DIM);
    }
}
