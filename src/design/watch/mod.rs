//! Expressions that are shown as values and as graphs, or that stop the game when they become true.

mod graph;

use super::action::{Action, Actions};
use super::console::{describe, lua_field, was_entered};
use super::gui::{code, color, dim, scrolling};
use crate::fault::shorten;
use crate::runtime::{Game, IsLate, Past, Session, Watched};
use crate::screens::ui::{ACCENT, BAD, DIM, TEXT};
use crate::script::Expression;
use crate::values::Shown;
use egui::{Button, RichText};

/// Of a table. A graph keeps them for every change.
const MOST_VALUES: usize = 12;
const MOST_WATCHES: usize = 32;
const LONGEST_TEXT: usize = 100;
/// In points.
const ROOM_FOR_BUTTONS: f32 = 170.0;

struct Row {
    watched: Watched,
    /// The name of the type of `self`, unless that is the world.
    kind: Option<String>,
    /// `None` for a plain watch, and else whether the game is to stop.
    stops: Option<bool>,
    /// When it was last asked.
    was_true: bool,
}

#[derive(Default)]
pub struct Watches {
    typed: String,
    refusal: Option<String>,
    rows: Vec<Row>,
    zoom: graph::Zoom,
}

impl Row {
    /// Gives its value, and whether that has just become true.
    fn ask(&mut self, game: &Game) -> (Option<Shown>, bool) {
        let value = self.watched.value_in(game);
        let is_true = value.as_ref().is_some_and(Shown::is_true);
        let was_true = std::mem::replace(&mut self.was_true, is_true);
        (value, is_true && !was_true)
    }

    /// Says whether it is to be removed.
    fn header(&mut self, ui: &mut egui::Ui, game: &Game, last_tick: u32, actions: &mut Actions) -> bool {
        let is_removed = ui.small_button("×").on_hover_text("Remove").clicked();
        let (value, _) = self.ask(game);
        let Expression { code: text, entity, .. } = &self.watched.expression;
        ui.label(code(shorten(text, LONGEST_TEXT), TEXT));
        if let (Some(kind), Some(id)) = (&self.kind, entity) {
            ui.label(dim(format!("of {kind}#{id}")));
        }
        match (value, &self.watched.fault) {
            (Some(value), _) => ui.label(code(format!("= {}", shorten(&value.to_string(), LONGEST_TEXT)), ACCENT)),
            (None, Some(fault)) if self.watched.constant_fault().is_some() => ui.label(code(describe(fault), BAD)),
            (None, _) => ui.label(code("has no value now", DIM)),
        };
        if let Some(stops) = &mut self.stops {
            ui.checkbox(stops, "Stop");
            self.search_buttons(ui, game.tick(), actions);
        } else if ui.small_button("why?").clicked() {
            actions.push(Action::Why(self.watched.expression.clone(), game.tick()));
        }
        if self.watched.known_until() + 60 < last_tick && !self.watched.has_run_away() {
            ui.label(dim(format!("{}%", 100 * u64::from(self.watched.known_until()) / u64::from(last_tick))));
        }
        is_removed
    }

    fn search_buttons(&mut self, ui: &mut egui::Ui, now: u32, actions: &mut Actions) {
        let onsets = || self.watched.onsets();
        let earlier = onsets().rfind(|&tick| tick < now);
        for (name, tick) in
            [("First", onsets().next()), ("Earlier", earlier), ("Later", onsets().find(|&tick| tick > now))]
        {
            let button = ui.add_enabled(tick.is_some(), Button::new(name).small());
            if let Some(tick) =
                tick.filter(|tick| button.on_hover_text(format!("It became true in tick {tick}")).clicked())
            {
                actions.push(Action::GoTo(tick));
            }
        }
        if ui.small_button("Play on").on_hover_text("Until it next becomes true").clicked() {
            self.stops = Some(true);
            actions.push(Action::Resume);
        }
    }
}

impl Watches {
    pub fn add(&mut self, game: Option<&Game>, mut expression: Expression, stops: bool) {
        let Some(game) = game else { return };
        // One that does not speak of `self` holds for as long as the run does.
        expression.entity = expression.entity.filter(|_| expression.code.contains("self"));
        self.refusal = game.check_expression(&expression).err().map(|fault| describe(&fault));
        self.rows.retain(|row| row.watched.expression != expression);
        if self.rows.len() == MOST_WATCHES {
            self.refusal = Some(format!("there may be {MOST_WATCHES} watches; remove one first"));
        }
        if self.refusal.is_none() {
            let entity = expression.entity.and_then(|id| game.entity_with_id(id));
            let kind = entity.map(|entity| game.content.kinds[entity.kind()].name.clone());
            let watched = Watched::new(expression, MOST_VALUES);
            let mut row = Row { watched, kind, stops: stops.then_some(true), was_true: false };
            row.ask(game);
            self.rows.insert(0, row);
        }
    }

    /// In a new run, a watch of an entity goes over to the oldest of its type, or ends if there is none.
    pub fn begin_run(&mut self, game: Option<&Game>) {
        let oldest = |name: &str| {
            let kind = game?.kind_named(name).ok()?;
            let table = &game?.world().tables[kind];
            table.living().next().map(|row| table.ids[row].id())
        };
        self.rows.retain_mut(|row| {
            row.was_true = false;
            row.watched.expression.entity = row.kind.as_deref().and_then(oldest);
            row.kind.is_none() || row.watched.expression.entity.is_some()
        });
    }

    pub fn forget_from(&mut self, tick: u32) {
        self.rows.iter_mut().for_each(|row| row.watched.forget_from(tick));
    }

    pub fn forget_faults(&mut self) {
        self.rows.iter_mut().for_each(|row| row.watched.forget_fault());
    }

    pub fn catch_up(&mut self, past: &mut Past, is_late: IsLate) {
        for row in &mut self.rows {
            row.watched.catch_up(past, is_late);
            if is_late() {
                return;
            }
        }
    }

    /// Call after each tick. Gives the code of one that is to stop the game now.
    pub fn stop_in(&mut self, game: &Game) -> Option<String> {
        let mut stop = None;
        for row in self.rows.iter_mut().filter(|row| row.stops == Some(true)) {
            if row.ask(game).1 {
                stop = Some(shorten(&row.watched.expression.code, LONGEST_TEXT));
            }
        }
        stop
    }

    pub fn show(&mut self, ui: &mut egui::Ui, session: &Session, selected: Option<u64>, actions: &mut Actions) {
        let (Some(game), Some(replay)) = (session.game(), session.replay()) else { return };
        ui.horizontal(|ui| {
            let field =
                lua_field(ui, &mut self.typed, "self.y, or world.score > 100", ui.available_width() - ROOM_FOR_BUTTONS);
            let watches = ui.button("Add").clicked() || was_entered(&field);
            let stops = ui.button("Stop when").on_hover_text("Freezes the game when it becomes true").clicked();
            if (watches || stops) && !self.typed.trim().is_empty() {
                let entity = selected.filter(|&id| game.entity_with_id(id).is_some());
                self.add(Some(game), game.expression(&self.typed, entity), stops);
                self.typed.truncate(if self.refusal.is_some() { usize::MAX } else { 0 });
            }
        });
        if let Some(refusal) = &self.refusal {
            ui.label(RichText::new(refusal).color(color(BAD)));
        }
        scrolling("watches").show(ui, |ui| {
            if self.rows.is_empty() {
                ui.label(dim(
                    "Each is drawn over the whole run. A click goes to that tick, and Ctrl with the wheel zooms.",
                ));
            }
            self.rows.retain_mut(|row| {
                let is_removed = ui.horizontal_wrapped(|ui| row.header(ui, game, replay.ticks(), actions)).inner;
                let clicked = graph::show(ui, &row.watched, game.tick(), replay.ticks(), &mut self.zoom);
                actions.0.extend(clicked.map(Action::GoTo));
                !is_removed
            });
        });
    }
}
