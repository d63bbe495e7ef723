//! Asks what last changed a value, and shows the answer.

use super::action::{Action, Actions};
use super::console::{describe, lua_field, was_entered};
use super::errors::show_frames;
use super::gui::{code, color, dim, scrolling};
use crate::fault::{Fault, shorten};
use crate::runtime::{Explanation, Game, IsLate, Past, Why};
use crate::screens::ui::{ACCENT, BAD, TEXT};
use crate::script::Expression;
use crate::values::Shown;
use egui::RichText;

const LONGEST_VALUE: usize = 120;

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// The search goes back from this tick.
    Asked(u32),
    Searching(Box<Why>, u32),
    Answered(Box<Explanation>),
    Failed(Fault),
}

#[derive(Default)]
pub struct WhyPanel {
    typed: String,
    expression: Expression,
    state: State,
}

fn value_text(value: &Option<Shown>) -> String {
    value.as_ref().map_or("nothing".to_owned(), |value| shorten(&value.to_string(), LONGEST_VALUE))
}

impl WhyPanel {
    pub fn ask(&mut self, expression: Expression, until: u32) {
        *self = Self { typed: expression.code.clone(), expression, state: State::Asked(until) };
    }

    /// Call when the past has changed under a search.
    pub fn begin_again(&mut self) {
        if let State::Searching(_, until) = self.state {
            self.state = State::Asked(until);
        }
    }

    /// Gives the tick of the change, once that is found.
    pub fn search(&mut self, past: &mut Past, is_late: IsLate) -> Option<u32> {
        if let State::Asked(until) = self.state {
            let why = Why::new(past, self.expression.clone(), until);
            self.state = why.map_or_else(State::Failed, |why| State::Searching(Box::new(why), until));
        }
        let State::Searching(why, _) = &mut self.state else { return None };
        let explanation = why.search(past, is_late)?;
        let tick = explanation.tick;
        self.state = State::Answered(Box::new(explanation));
        Some(tick)
    }

    pub fn show(&mut self, ui: &mut egui::Ui, game: &Game, selected: Option<u64>, actions: &mut Actions) {
        ui.horizontal(|ui| {
            let field =
                lua_field(ui, &mut self.typed, "A field, a local or any expression", ui.available_width() - 70.0);
            if (ui.button("Ask").clicked() || was_entered(&field)) && !self.typed.trim().is_empty() {
                let entity = selected.filter(|&id| game.entity_with_id(id).is_some());
                actions.push(Action::Why(game.expression(&self.typed, entity), game.tick()));
            }
        });
        scrolling("why").show(ui, |ui| match &self.state {
            State::Idle => {
                _ = ui.label(dim(
                    "Goes to the last tick that changed it. Each field under Inspect has a button for this.",
                ))
            }
            State::Asked(_) => _ = ui.label(dim("Searching the past")),
            State::Searching(why, _) => _ = ui.label(dim(format!("Searching the past, at tick {}", why.reached()))),
            State::Failed(fault) => _ = ui.label(RichText::new(describe(fault)).color(color(BAD))),
            State::Answered(explanation) => self.show_answer(ui, explanation, actions),
        });
    }

    fn show_answer(&self, ui: &mut egui::Ui, explanation: &Explanation, actions: &mut Actions) {
        let Explanation { tick, before, after, frames, rule, at, code: line } = explanation;
        ui.horizontal_wrapped(|ui| {
            if ui.link(format!("In tick {tick}")).clicked() {
                actions.push(Action::GoTo(*tick));
            }
            if before.is_some() {
                ui.label("it went from");
                ui.label(code(value_text(before), ACCENT));
                ui.label("to");
            } else {
                ui.label("it began as");
            }
            ui.label(code(value_text(after), ACCENT));
            if before.is_some() && ui.button("And before that?").clicked() {
                actions.push(Action::Why(self.expression.clone(), tick - 1));
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.label(rule.map_or("by".to_owned(), |rule| format!("by {rule}; see")));
            actions.link(ui, at);
            ui.label(code(shorten(line, 2 * LONGEST_VALUE), TEXT));
        });
        show_frames(ui, frames, true, actions);
    }
}
