//! The panel of design mode: time controls, then the inspector, spawners and profile side by side.

use super::{Designer, inspector};
use crate::collision::{Aabb, Vec2};
use crate::runtime::{Game, Session, Tool};
use crate::screens::Ui;
use crate::screens::ui::{ACCENT, DIM, GOOD, Line, OPAQUE_PANEL, RAISED, TEXT, clip, wrap};

/// The sections stand in up to three columns of at least this many characters.
const COLUMN_WIDTH: usize = 32;
const MOST_COLUMNS: usize = 3;

/// Writes a heading and lines at the top of `room`, and takes the space that they used off `room`.
fn section(ui: &mut Ui, room: &mut Aabb, heading: &str, lines: &[Line]) {
    let cell = ui.cell();
    let columns = ui.columns(room.size().x);
    let mut write = |text: &str, color| {
        if room.size().y >= cell.y {
            ui.text(text, room.min, color);
            room.min.y += cell.y;
        }
    };
    write(heading, ACCENT);
    for line in lines {
        for part in wrap(&line.text, columns) {
            write(&part, line.color);
        }
    }
    room.min.y += cell.y / 3.0;
}

/// The bar that stands for the whole run.
struct TimeBar {
    area: Aabb,
    last_tick: u32,
    /// The height of a line of text, which is also the bar's.
    line: f64,
}

impl TimeBar {
    fn tick_at(&self, x: f64) -> u32 {
        let last = f64::from(self.last_tick);
        ((x - self.area.min.x) / self.area.size().x * last).round().min(last) as u32
    }

    fn x_of(&self, tick: u32) -> f64 {
        self.area.min.x + self.area.size().x * f64::from(tick.min(self.last_tick)) / f64::from(self.last_tick)
    }

    /// A stretch of the bar, which leaves the share `inset` of its height free above and below.
    fn stretch(&self, left: f64, right: f64, inset: f64) -> Aabb {
        let margin = inset * self.line;
        Aabb { min: Vec2::new(left, self.area.min.y + margin), max: Vec2::new(right, self.area.max.y - margin) }
    }
}

impl Designer {
    pub(super) fn panel(&mut self, ui: &mut Ui, session: &mut Session, whole: Aabb) {
        ui.canvas.rect(whole, OPAQUE_PANEL);
        let cell = ui.cell();
        let mut room = whole.grown(-cell.x);
        let last_row = self.time_buttons(ui, session, room);
        room.min.y = last_row + 1.5 * cell.y;
        room.min.y = self.time_bar(ui, session, room) + cell.y / 3.0;
        // The spawn buttons go at the bottom, where they hold still while the sections grow and shrink.
        let bottom = Aabb { min: Vec2::new(room.min.x, room.max.y - 2.4 * cell.y), ..room };
        self.spawn_buttons(ui, session, bottom);
        room.max.y = bottom.min.y;
        let Some(game) = session.game_mut() else { return };
        self.sections(ui, game, room);
        // A click on the panel is for nothing behind the panel.
        ui.clicked(whole);
    }

    fn sections(&self, ui: &mut Ui, game: &mut Game, room: Aabb) {
        let gap = ui.cell().x;
        let count = (ui.columns(room.size().x) / COLUMN_WIDTH).clamp(1, MOST_COLUMNS);
        let width = (room.size().x + gap) / count as f64;
        let column =
            |index: usize| Aabb::new(room.min.x + index as f64 * width, room.min.y, width - gap, room.size().y);
        let mut columns: Vec<Aabb> = (0..count).map(column).collect();

        let printed: Vec<Line> =
            game.printed().iter().map(|line| Line::new(clip(line, ui.columns(width) - 1), DIM)).collect();
        section(ui, &mut columns[0], "Inspector", &inspector::selection(game, self.selected));
        if !game.content.spawners.is_empty() {
            section(ui, &mut columns[1 % count], "Spawners", &inspector::spawners(game));
        }
        let last_column = &mut columns[count - 1];
        let waiting = [Line::new("Measured while time runs.", DIM)];
        let times = if self.profile.lines.is_empty() { &waiting[..] } else { &self.profile.lines };
        section(ui, last_column, "Microseconds a tick", times);
        if !printed.is_empty() {
            section(ui, last_column, "Printed", &printed);
        }
    }

    /// A button for each type. The types that were declared last, a mod's, come first.
    fn spawn_buttons(&mut self, ui: &mut Ui, session: &mut Session, room: Aabb) {
        let cell = ui.cell();
        ui.text("Spawn", room.min, ACCENT);
        let mut at = room.min + Vec2::X * (6.0 * cell.x);
        let mut names = session.game().map_or(Vec::new(), |game| game.content.schema.kind_names().to_vec());
        names.reverse();
        let first = self.first_type % names.len().max(1);
        names.rotate_left(first);
        for (shown, name) in names.into_iter().enumerate() {
            let label = clip(&name, ui.columns(room.size().x).saturating_sub(14));
            let is_last_row = at.y + 2.0 * cell.y > room.max.y;
            let leaves_no_room_for_more = at.x + (label.len() + 7) as f64 * cell.x > room.max.x;
            if is_last_row && leaves_no_room_for_more {
                if ui.button("more", false, &mut at, room) {
                    self.first_type += shown;
                }
                break;
            }
            if ui.button(&label, false, &mut at, room) {
                // The entity may well come off screen, where nothing else would show it.
                if session.is_running() {
                    self.notices.push(format!("spawned {name}"));
                }
                self.use_tool(session, Tool::Spawn(name));
            }
        }
    }

    /// Gives the top of the last row of buttons.
    fn time_buttons(&mut self, ui: &mut Ui, session: &mut Session, room: Aabb) -> f64 {
        let mut at = room.min;
        let mut button = |label: &str, is_lit: bool| ui.button(label, is_lit, &mut at, room);
        for (label, is_forward) in [("<", false), (">", true)] {
            if button(label, false) {
                self.time.step(session, is_forward);
            }
        }
        if button("F8 freeze", self.time.is_frozen) {
            self.time.is_frozen = !self.time.is_frozen;
        }
        if button("F7 slow", self.time.is_slow) {
            self.time.is_slow = !self.time.is_slow;
        }
        if button("F6 loop", self.time.marks().is_some()) {
            self.notices.push(self.time.mark(session).to_owned());
        }
        if button("F4 unhurtable", session.game().is_some_and(|game| game.is_unhurtable())) {
            self.toggle_unhurtable(session);
        }
        if button("F3 hitboxes", false) {
            self.edit(session);
        }
        at.y
    }

    /// Draws the bar at the top of `room`, and follows a drag on the bar. Gives the bar's bottom.
    fn time_bar(&mut self, ui: &mut Ui, session: &mut Session, room: Aabb) -> f64 {
        let cell = ui.cell();
        let last_tick = session.replay().map_or(0, |replay| replay.ticks()).max(1);
        let label = format!("tick {:>digits$}/{last_tick}", session.tick(), digits = last_tick.to_string().len());
        let width = room.size().x - (label.len() + 1) as f64 * cell.x;
        let bar = TimeBar { area: Aabb::new(room.min.x, room.min.y, width, cell.y), last_tick, line: cell.y };

        self.is_scrubbing = ui.clicked(bar.area.grown(4.0)).is_some() || (self.is_scrubbing && ui.pointer.held);
        if self.is_scrubbing {
            self.time.is_frozen = true;
            let wanted = bar.tick_at(ui.pointer.at.x);
            if wanted != session.tick() {
                session.seek(wanted);
            }
        }

        let now = bar.x_of(session.tick());
        ui.canvas.rect(bar.stretch(bar.area.min.x, bar.area.max.x, 0.3), RAISED);
        ui.canvas.rect(bar.stretch(bar.area.min.x, now, 0.3), DIM);
        if let Some((from, to)) = self.time.marks() {
            let left = bar.x_of(from);
            let right = bar.x_of(to.unwrap_or(last_tick)).max(left + 2.0);
            ui.canvas.rect(bar.stretch(left, right, 0.2), GOOD);
        }
        ui.canvas.rect(bar.stretch(now - 3.0, now + 3.0, 0.0), ACCENT);
        ui.aligned(&label, Vec2::new(room.max.x, room.min.y), 1.0, TEXT);
        bar.area.max.y
    }
}
