//! The panel of design mode: time controls, then the inspector, spawners and profile side by side.

use super::{Designer, inspector};
use crate::collision::{Aabb, Vec2};
use crate::content::Color;
use crate::runtime::{Session, Tool};
use crate::screens::Ui;
use crate::screens::ui::{ACCENT, DIM, GOOD, RAISED, TEXT, clip, wrap};

pub type Lines = Vec<(String, Color)>;

/// Writes a heading and lines at the top of `room`, and takes what it used off it.
fn section(ui: &mut Ui, room: &mut Aabb, heading: &str, lines: &[(String, Color)]) {
    let (cell, columns) = (ui.cell(), ui.columns(room.size().x));
    let wrapped =
        lines.iter().flat_map(|(line, color)| wrap(line, columns).into_iter().map(move |part| (part, *color)));
    for (line, color) in [(heading.to_owned(), ACCENT)].into_iter().chain(wrapped) {
        if room.size().y >= cell.y {
            ui.text(&line, room.min, color);
            room.min.y += cell.y;
        }
    }
    room.min.y += cell.y / 3.0;
}

impl Designer {
    pub(super) fn panel(&mut self, ui: &mut Ui, session: &mut Session, whole: Aabb) {
        ui.canvas.rect(whole, [22, 24, 38, 255]);
        let (cell, mut room) = (ui.cell(), whole.grown(-ui.cell().x));
        room.min.y = self.time_controls(ui, session, room);
        let bottom = Aabb { min: Vec2::new(room.min.x, room.max.y - 2.4 * cell.y), ..room };
        self.spawn_buttons(ui, session, bottom);
        room.max.y = bottom.min.y;
        let Some(game) = session.game_mut() else { return };

        let count = (ui.columns(room.size().x) / 32).clamp(1, 3);
        let width = (room.size().x + cell.x) / count as f64;
        let mut columns: Vec<Aabb> = (0..count)
            .map(|i| Aabb::new(room.min.x + i as f64 * width, room.min.y, width - cell.x, room.size().y))
            .collect();
        section(ui, &mut columns[0], "Inspector", &inspector::entity(game, self.selected));
        let printed: Lines = game.printed().iter().map(|line| (clip(line, ui.columns(width) - 1), DIM)).collect();
        if !game.content.spawners.is_empty() {
            section(ui, &mut columns[1 % count], "Spawners", &inspector::spawners(game));
        }
        let waiting = [("Measured while time runs.".to_owned(), DIM)];
        section(
            ui,
            &mut columns[count - 1],
            "Microseconds a tick",
            if self.profile.lines.is_empty() { &waiting } else { &self.profile.lines },
        );
        if !printed.is_empty() {
            section(ui, &mut columns[count - 1], "Printed", &printed);
        }

        ui.clicked(whole);
    }

    /// Along the bottom of `room`, where they hold still. The types that were declared last, a mod's, come first.
    fn spawn_buttons(&mut self, ui: &mut Ui, session: &mut Session, room: Aabb) {
        let (cell, mut at) = (ui.cell(), room.min + Vec2::X * (6.0 * ui.cell().x));
        let names = session.game().map_or(Vec::new(), |game| game.content.schema.kind_names().to_vec());
        ui.text("Spawn", room.min, ACCENT);
        let page = names.iter().rev().cycle().skip(self.first_type % names.len().max(1)).take(names.len());
        for (shown, name) in page.enumerate() {
            let label = clip(name, ui.columns(room.size().x).saturating_sub(14));
            if at.y + 2.0 * cell.y > room.max.y && at.x + (label.len() + 7) as f64 * cell.x > room.max.x {
                self.first_type += if ui.button("more", false, &mut at, room) { shown } else { 0 };
                break;
            }
            if ui.button(&label, false, &mut at, room) {
                // It may well come off screen, where nothing else would show it.
                self.notices.extend(session.is_running().then(|| format!("spawned {name}")));
                self.use_tool(session, Tool::Spawn(name.clone()));
            }
        }
    }

    /// Gives the height at which they end.
    fn time_controls(&mut self, ui: &mut Ui, session: &mut Session, room: Aabb) -> f64 {
        let (cell, mut at) = (ui.cell(), room.min);
        for (label, forward) in [("<", false), (">", true)] {
            if ui.button(label, false, &mut at, room) {
                self.time.step(session, forward);
            }
        }
        self.time.is_frozen ^= ui.button("F8 freeze", self.time.is_frozen, &mut at, room);
        self.time.is_slow ^= ui.button("F7 slow", self.time.is_slow, &mut at, room);
        if ui.button("F6 loop", self.time.marks().is_some(), &mut at, room) {
            self.notices.push(self.time.mark(session).to_owned());
        }
        if ui.button("F4 unhurtable", session.game().is_some_and(|game| game.is_unhurtable()), &mut at, room) {
            self.toggle_unhurtable(session);
        }
        if ui.button("F3 hitboxes", false, &mut at, room) {
            self.edit(session);
        }

        let last = session.replay().map_or(0, |replay| replay.ticks()).max(1);
        let label = format!("tick {:>width$}/{last}", session.tick(), width = last.to_string().len());
        let bar = Aabb::new(room.min.x, at.y + 1.5 * cell.y, room.size().x - (label.len() + 1) as f64 * cell.x, cell.y);
        self.is_scrubbing = ui.clicked(bar.grown(4.0)).is_some() || (self.is_scrubbing && ui.pointer.held);
        let wanted = ((ui.pointer.at.x - bar.min.x) / bar.size().x * f64::from(last)).round().min(last.into()) as u32;
        self.time.is_frozen |= self.is_scrubbing;
        if self.is_scrubbing && wanted != session.tick() {
            session.seek(wanted);
        }
        let along = |tick: u32| bar.min.x + bar.size().x * f64::from(tick.min(last)) / f64::from(last);
        let stretch = |from: f64, to: f64, inset: f64| Aabb {
            min: Vec2::new(from, bar.min.y + inset * cell.y),
            max: Vec2::new(to, bar.max.y - inset * cell.y),
        };
        ui.canvas.rect(stretch(bar.min.x, bar.max.x, 0.3), RAISED);
        ui.canvas.rect(stretch(bar.min.x, along(session.tick()), 0.3), DIM);
        if let Some((from, to)) = self.time.marks() {
            ui.canvas.rect(stretch(along(from), along(to.unwrap_or(last)).max(along(from) + 2.0), 0.2), GOOD);
        }
        ui.canvas.rect(stretch(along(session.tick()) - 3.0, along(session.tick()) + 3.0, 0.0), ACCENT);
        ui.aligned(&label, Vec2::new(room.max.x, bar.min.y), 1.0, TEXT);
        bar.max.y + cell.y / 3.0
    }
}
