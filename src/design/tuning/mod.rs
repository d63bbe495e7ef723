//! Shows a script's lines with each number and colour as something to drag.

mod listing;
mod literals;

use super::Request;
use super::action::{Action, Actions};
use super::file_edits::FileEdits;
use super::gui::{code, dim, scrolling};
use crate::fault::SourceLine;
use crate::limits;
use crate::runtime::Game;
use crate::screens::ui::{DIM, TEXT};
use egui::{ComboBox, DragValue, Label, Sense, TextEdit, vec2};
use listing::{Listing, Piece, Row};
use literals::{Literal, Value};

/// In points.
const INDENTATION: f32 = 8.0;
const DEEPEST_INDENTATION: usize = 6;
const POINTS_FOR_A_STEP: f64 = 6.0;
/// A large number changes by this share of itself for each point.
const SHARE_FOR_A_POINT: f64 = 0.005;

#[derive(Default)]
pub struct Tuning {
    /// The label of the script that is shown, and the name of the type for whose sake that was last changed.
    file: String,
    followed: Option<String>,
    search: String,
    listing: Option<Listing>,
    /// The literal that is being dragged, and its value by now.
    held: Option<(usize, Value)>,
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= limits::MAGNITUDE)
}

fn number_field(ui: &mut egui::Ui, literal: &Literal, mut number: f64, actions: &mut Actions) -> Value {
    let is_mistyped = std::cell::Cell::new(false);
    let Value::Number(original) = literal.value else { return literal.value };
    let steps_in_one = 10f64.powi(literal.decimals(ui.input(|input| input.modifiers.shift)));
    let step = 10f64.powi(-literal.decimals(false));
    let speed = (step / POINTS_FOR_A_STEP).max(original.abs() * SHARE_FOR_A_POINT);
    let field = DragValue::new(&mut number)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|number, _| literal.spelling(Value::Number(number)))
        .custom_parser(|text| {
            is_mistyped.set(parse_number(text).is_none());
            parse_number(text)
        });
    let response = ui.add(field);
    let was_typed = response.lost_focus();
    if was_typed && is_mistyped.get() {
        actions.push(Action::Notice(format!("type a number such as 1.5, up to {:e}", limits::MAGNITUDE)));
    }
    if response.changed() && !was_typed {
        number = (number * steps_in_one).round() / steps_in_one;
    }
    Value::Number(number)
}

fn field(ui: &mut egui::Ui, literal: &Literal, value: Value, actions: &mut Actions) -> Value {
    match value {
        Value::Number(number) => number_field(ui, literal, number, actions),
        Value::Color(before) => {
            let mut color = before;
            let response = ui.color_edit_button_srgba_unmultiplied(&mut color);
            ui.label(code(literal.spelling(value), TEXT));
            Value::Color(if response.changed() { color } else { before })
        }
    }
}

impl Tuning {
    pub fn let_go(&mut self) {
        self.held = None;
    }

    /// A new selection turns to its file. One that has only left the screen does not turn away.
    fn follow_selection(&mut self, game: &Game, selected: Option<u64>) {
        let sources = game.sources();
        let kind = selected.and_then(|id| game.entity_with_id(id)).map(|entity| &game.content.kinds[entity.kind()]);
        let name = kind.map(|kind| &kind.name);
        let is_new = name != self.followed.as_ref() && (kind.is_some() || selected.is_none());
        if is_new || sources.script_labelled(&self.file).is_none() {
            self.followed = name.cloned();
            self.file = sources.line_at(kind.map_or(&game.content.game.place, |kind| &kind.place).pos).file;
        }
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        game: &Game,
        selected: Option<u64>,
        edits: &FileEdits,
        actions: &mut Actions,
    ) {
        let scripts = &game.sources().scripts;
        if self.held.is_none() {
            self.follow_selection(game, selected);
            let running = game.sources().script_labelled(&self.file).map(|index| scripts[index].as_file());
            if running.as_ref() != self.listing.as_ref().map(|listing| &listing.file) {
                self.listing = running.map(Listing::of);
            }
        }
        let files = ComboBox::from_id_salt("file").selected_text(&self.file).width(ui.available_width()).truncate();
        files.show_ui(ui, |ui| {
            for script in scripts {
                ui.selectable_value(&mut self.file, script.label.clone(), &script.label);
            }
        });
        ui.horizontal(|ui| {
            edits.buttons(ui, actions);
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        });
        edits.show_refusal(ui);
        let Some(listing) = &mut self.listing else { return };
        if listing.literals.is_empty() {
            ui.label(dim("This file has no numbers or colours."));
        }
        let search = self.search.trim().to_lowercase();
        scrolling(&self.file).show(ui, |ui| {
            let Listing { file, literals, rows } = listing;
            for (index, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.words.contains(&search)) {
                let height = row.height.unwrap_or(ui.spacing().interact_size.y);
                let room = egui::Rect::from_min_size(ui.cursor().min, vec2(1.0, height));
                if !ui.is_rect_visible(room) {
                    ui.add_space(height + ui.spacing().item_spacing.y);
                    continue;
                }
                // Its id must not depend on how many rows above it are in view.
                let builder = egui::UiBuilder::new().scope_id(egui::Id::unique(("tuning", index)));
                let shown =
                    ui.scope_builder(builder, |ui| show_row(ui, row, &file.label, literals, self.held, actions));
                row.height = Some(shown.response.rect.height());
                if let Some((literal, value)) = shown.inner {
                    self.held = Some((literal, value));
                    let edited = file.edited(vec![literals[literal].edit(value)]);
                    actions.push(Action::TryOut { original: file.clone(), edited });
                }
            }
        });
    }
}

/// Gives the literal that has been given another value.
fn show_row(
    ui: &mut egui::Ui,
    row: &Row,
    file: &str,
    literals: &[Literal],
    held: Option<(usize, Value)>,
    actions: &mut Actions,
) -> Option<(usize, Value)> {
    let mut changed = None;
    let ink = if row.pieces.len() == 1 { DIM } else { TEXT };
    ui.spacing_mut().interact_size = vec2(22.0, 20.0);
    ui.spacing_mut().button_padding = vec2(4.0, 2.0);
    ui.horizontal_top(|ui| {
        let number = Label::new(code(format!("{:>3}", row.line), DIM)).sense(Sense::CLICK);
        let number = ui.add_sized(vec2(0.0, ui.spacing().interact_size.y), number);
        if number.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text("Open in your editor").clicked() {
            actions.push(Action::Ask(Request::Open(SourceLine { file: file.to_owned(), line: row.line })));
        }
        ui.add_space((1 + row.depth.min(DEEPEST_INDENTATION)) as f32 * INDENTATION);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
            for piece in &row.pieces {
                match *piece {
                    // Text that wraps by itself would not sit level with the fields.
                    Piece::Code(ref text) => {
                        for word in text.split_inclusive(' ') {
                            ui.add(Label::new(code(word, ink)).extend());
                            // A list of shapes would otherwise wrap in the middle of one.
                            if word.ends_with("), ") {
                                ui.end_row();
                            }
                        }
                    }
                    Piece::Literal(index) => {
                        let before =
                            held.filter(|&(held, _)| held == index).map_or(literals[index].value, |(_, value)| value);
                        let after = field(ui, &literals[index], before, actions);
                        changed = changed.or((after != before).then_some((index, after)));
                    }
                }
            }
        });
    });
    changed
}
