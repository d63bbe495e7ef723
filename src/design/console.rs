//! A line of Lua, run between two ticks.

use super::action::{Action, Actions};
use super::gui::{code, dim, scrolling};
use crate::fault::Fault;
use crate::limits;
use crate::runtime::{Game, Tool};
use crate::screens::ui::{ACCENT, BAD, DIM, TEXT};
use crate::values::{Color, Shown};
use egui::text::{CCursor, CCursorRange};
use egui::{Frame, Key, Label, Modifiers, Panel, Response, TextEdit, TextStyle};

const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct Console {
    typed: String,
    /// What was typed before, oldest first, and how far back the arrows have gone.
    history: Vec<String>,
    steps_back: usize,
    lines: Vec<(String, Color)>,
    /// The number of egui's pass in which it was last shown.
    last_pass: u64,
}

/// A field for a line of Lua, of this width.
pub fn lua_field(ui: &mut egui::Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text).font(TextStyle::Monospace).char_limit(limits::TYPED_BYTES);
    ui.add(field.hint_text(hint.to_owned()).desired_width(width).margin(egui::vec2(4.0, 4.0)))
}

pub fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// In one line.
pub fn describe(fault: &Fault) -> String {
    let place = fault.source_line().map_or(String::new(), |line| format!("{line}: "));
    let help = fault.help().map_or(String::new(), |help| format!("; {help}"));
    format!("{place}{}{help}", fault.message())
}

impl Console {
    pub fn show(&mut self, ui: &mut egui::Ui, game: &mut Game, selected: Option<u64>, actions: &mut Actions) {
        let entity = selected.and_then(|id| game.entity_with_id(id));
        let own = entity.map_or("the world".to_owned(), |entity| {
            format!("{}#{}", game.content.kinds[entity.kind()].name, entity.handle.id())
        });
        Panel::bottom("prompt").frame(Frame::NONE).show_separator_line(false).show(ui, |ui| {
            let field = lua_field(ui, &mut self.typed, &format!("Lua, where self is {own}"), f32::INFINITY);
            if was_entered(&field) {
                self.run(game, entity.map(|entity| entity.handle.id()), actions);
                field.request_focus();
            } else if field.has_focus() {
                self.recall(&field);
            }
            // Whoever turns to the console is about to type, and those keys must not go to the game.
            let pass = ui.ctx().cumulative_pass_nr();
            if std::mem::replace(&mut self.last_pass, pass) + 1 < pass {
                field.request_focus();
            }
            ui.add_space(2.0);
        });
        scrolling("console").stick_to_bottom(true).show(ui, |ui| {
            if self.lines.is_empty() {
                ui.label(dim(
                    "Try self.x, or world.score = 100. The locals of the selected type's file are there too.",
                ));
            }
            for (text, ink) in &self.lines {
                ui.add(Label::new(code(text, *ink)).selectable(true));
            }
        });
    }

    /// The arrows bring back earlier lines.
    fn recall(&mut self, field: &Response) {
        let is_pressed = |key| field.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let steps_back = match (is_pressed(Key::ArrowUp), is_pressed(Key::ArrowDown)) {
            (true, _) => (self.steps_back + 1).min(self.history.len()),
            (_, true) => self.steps_back.saturating_sub(1),
            _ => return,
        };
        if std::mem::replace(&mut self.steps_back, steps_back) != steps_back {
            self.typed = self.history.get(self.history.len() - steps_back).cloned().unwrap_or_default();
        }
        if let Some(mut state) = TextEdit::load_state(&field.ctx, field.id) {
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            state.store(&field.ctx, field.id);
        }
    }

    fn run(&mut self, game: &mut Game, entity: Option<u64>, actions: &mut Actions) {
        let line = game.expression(&std::mem::take(&mut self.typed), entity);
        self.steps_back = 0;
        if line.code.is_empty() {
            return;
        }
        self.history.retain(|earlier| *earlier != line.code);
        self.history.push(line.code.clone());
        self.lines.push((format!("> {}", line.code), ACCENT));
        let answer = game.unprofiled(|game| game.try_line(&line));
        self.lines.extend(answer.printed.into_iter().map(|text| (text, DIM)));
        match answer.values {
            Ok(values) if values.is_empty() => {}
            Ok(values) => self.lines.push((values.iter().map(Shown::to_string).collect::<Vec<_>>().join(", "), TEXT)),
            Err(fault) => self.lines.push((describe(&fault), BAD)),
        }
        if answer.changes_the_game {
            actions.push(Action::Use(Tool::Console(line)));
        }
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }
}
