//! The panel of design mode: the time controls, and the lists of the inspector, the spawners and the profile.

use super::list::{Action, List, Row};
use super::split::LIST_COLUMNS;
use super::{Designer, Split, spawners};
use crate::collision::{Aabb, Vec2};
use crate::runtime::{Game, Session, Tool};
use crate::screens::Ui;
use crate::screens::ui::{ACCENT, DIM, GOOD, OPAQUE_PANEL, RAISED, TEXT};
use crate::world::Handle;

/// Shares `room` out among so many lists. They stand side by side where they fit, and the rest go under the last.
fn areas_of_lists(room: Aabb, count: usize, cell: Vec2) -> Vec<Aabb> {
    let gap = cell.x / 2.0;
    let columns = ((room.size().x / ((LIST_COLUMNS - 2.0) * cell.x)) as usize).clamp(1, count);
    let width = ((room.size().x + gap) / columns as f64).floor();
    let column = |index: usize| Aabb::new(room.min.x + index as f64 * width, room.min.y, width - gap, room.size().y);
    let mut areas: Vec<Aabb> = (0..columns - 1).map(column).collect();

    let last = column(columns - 1);
    let stacked = count - areas.len();
    let height = ((last.size().y + gap) / stacked as f64).floor();
    for index in 0..stacked {
        areas.push(Aabb::new(last.min.x, last.min.y + index as f64 * height, last.size().x, height - gap));
    }
    areas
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
    pub(super) fn panel(&mut self, ui: &mut Ui, session: &mut Session, split: Split) {
        let cell = ui.cell();
        let inside = |area: Aabb| Aabb {
            min: area.min + Vec2::new(cell.x, cell.x),
            max: area.max - Vec2::new(cell.x, cell.x) * 0.5,
        };
        ui.canvas.rect(split.panel, OPAQUE_PANEL);
        let mut room = inside(split.panel);
        let last_row = self.time_buttons(ui, session, room);
        room.min.y = last_row + 1.5 * cell.y;
        room.min.y = (self.time_bar(ui, session, room) + cell.y / 3.0).floor();

        let mut areas = areas_of_lists(room, if split.sidebar.is_some() { 2 } else { 3 }, cell);
        if let Some(sidebar) = split.sidebar {
            ui.canvas.rect(sidebar, OPAQUE_PANEL);
            ui.canvas.rect(Aabb::new(sidebar.min.x, sidebar.min.y, ui.scale, sidebar.size().y), RAISED);
            areas.insert(0, inside(sidebar));
        }
        let Some(game) = session.game_mut() else { return };
        let inspected = self.inspector.show(ui, areas[0], game);
        let spawner_rows = spawners::rows(game, List::columns(ui, areas[1]));
        let spawned = self.spawner_list.show(ui, areas[1], "Spawn", &spawner_rows);
        let profile_rows = self.profile_rows(game);
        self.profile_list.show(ui, areas[2], "Microseconds a tick", &profile_rows);
        if let Some(action) = inspected.or(spawned) {
            self.act(session, action);
        } else if ui.pointer.click.take().is_some() {
            self.cancel_typing();
        }
        if !self.is_typing() {
            ui.draw_tip();
        }
    }

    /// The times, and under them what the scripts have printed.
    fn profile_rows(&self, game: &Game) -> Vec<Row> {
        let mut rows: Vec<Row> = self.profile.lines.iter().map(|line| Row::text(&line.text, line.color)).collect();
        if rows.is_empty() {
            rows.push(Row::text("Measured while time runs.", DIM));
        }
        let printed = game.printed();
        if !printed.is_empty() {
            rows.push(Row::text("Printed", ACCENT));
            rows.extend(printed.into_iter().map(|line| Row::text(line, DIM)));
        }
        rows
    }

    fn act(&mut self, session: &mut Session, action: Action) {
        self.cancel_typing();
        let Some(game) = session.game() else { return };
        let entity = self.inspector.selected(game).map(Handle::id);
        match action {
            Action::Select(handle) => self.inspector.select(handle),
            Action::ToggleAllFields => self.inspector.shows_all_fields ^= true,
            Action::Type { field, text } => self.inspector.begin_typing(game, field, text),
            Action::Set { field, text } => {
                match game.check_edit(self.inspector.selected(game).map(Handle::kind), &field, &text) {
                    Ok(_) => self.use_tool(session, Tool::Edit { entity, field, value: text }),
                    // A number that is switched off reads `false`, and cannot be `true`.
                    Err(_) => self.inspector.begin_typing(game, field, "false".to_owned()),
                }
            }
            Action::Jump(phase) => self.use_tool(session, Tool::Jump { entity, phase }),
            Action::Go(scene) => self.use_tool(session, Tool::Go(scene)),
            Action::Spawn(name) => {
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
            if wanted != session.destination() {
                session.head_for(wanted);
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
