//! Shows one entity or the world, and takes the values that are typed for it.

mod fields;
mod position;

use super::action::{Action, Actions};
use super::console::{describe, was_entered};
use super::gui::{code, color, dim, scrolling};
use crate::runtime::{Game, Tool};
use crate::screens::ui::{BAD, DIM, GOOD, TEXT};
use crate::world::{EntityRef, Handle};
use egui::text::{CCursor, CCursorRange};
use egui::{Align, Button, Label, Layout, RichText, TextEdit, TextStyle, vec2};
use fields::{FieldRow, Handling};
use position::RunningStep;

const ROW_HEIGHT: f32 = 20.0;
/// Of the panel's width.
const NAME_SHARE: f32 = 0.36;
const WIDEST_NAME: f32 = 170.0;

/// A field whose value is being typed.
struct Typing {
    field: String,
    /// The value as it was offered. It is rounded, so it is not written back unless it is changed.
    offered: String,
    text: String,
    refusal: Option<String>,
    wants_focus: bool,
}

#[derive(Default)]
pub struct Inspector {
    /// The id of the entity that the rest is about.
    shown: Option<u64>,
    shows_all_fields: bool,
    typing: Option<Typing>,
    /// The most rows that the running steps, and the tasks, have taken. They are kept free, so that the fields hold still.
    step_rows: usize,
    task_rows: usize,
}

/// What is being inspected.
#[derive(Clone, Copy)]
struct Subject<'a> {
    game: &'a Game,
    /// `None` for the world.
    entity: Option<EntityRef>,
}

impl Subject<'_> {
    fn id(self) -> Option<u64> {
        self.entity.map(|entity| entity.handle.id())
    }

    /// The tool that writes a value, or why that is refused.
    fn edit(self, field: &str, text: &str) -> Result<Tool, String> {
        let value = if text.trim() == "nil" { "null" } else { text };
        self.game.check_edit(self.entity.map(EntityRef::kind), field, value).map_err(|fault| describe(&fault))?;
        Ok(Tool::Edit { entity: self.id(), field: field.to_owned(), value: value.to_owned() })
    }
}

impl Inspector {
    pub fn show(&mut self, ui: &mut egui::Ui, game: &Game, selected: Option<u64>, actions: &mut Actions) {
        let subject = Subject { game, entity: selected.and_then(|id| game.entity_with_id(id)) };
        if self.shown != subject.id() {
            *self = Self { shown: subject.id(), shows_all_fields: self.shows_all_fields, ..Self::default() };
        }
        if let Some(entity) = subject.entity {
            ui.horizontal_wrapped(|ui| self.entity_header(ui, game, entity, actions));
        }
        scrolling("inspector").show(ui, |ui| {
            if subject.entity.is_none() {
                world_header(ui, game, actions);
            }
            self.timeline(ui, subject, actions);
            let tasks = position::started_tasks(game, subject.entity.map_or(Handle::WORLD, |entity| entity.handle));
            if tasks.len().max(self.task_rows) > 0 {
                ui.label(dim("Tasks"));
                show_steps(ui, game, &tasks, &mut self.task_rows, actions);
            }
            ui.label(dim("Fields: click a value to change it in this run"));
            ui.spacing_mut().interact_size.y = ROW_HEIGHT;
            ui.spacing_mut().item_spacing.y = 2.0;
            let rows = fields::rows(game, subject.entity, self.shows_all_fields);
            // A reload may have taken the field away.
            self.typing.take_if(|typing| rows.iter().all(|row| row.name != typing.field));
            for row in &rows {
                ui.push_id(&row.name, |ui| self.field(ui, subject, row, actions));
            }
        });
    }

    fn entity_header(&mut self, ui: &mut egui::Ui, game: &Game, entity: EntityRef, actions: &mut Actions) {
        let kind = &game.content.kinds[entity.kind()];
        ui.heading(format!("{}#{}", kind.name, entity.handle.id()));
        actions.link(ui, &game.sources().line_at(kind.place.pos));
        ui.end_row();
        if ui.button("World").clicked() {
            actions.push(Action::Select(None));
        }
        let world = game.world();
        let table = world.table(entity);
        if ui.add_enabled(table.count() > 1, Button::new("Next")).on_hover_text("Another of its type").clicked() {
            let next = table.living().find(|&row| row > entity.row).or(table.living().next());
            actions.push(Action::Select(next.map(|row| table.ids[row].id())));
        }
        ui.checkbox(&mut self.shows_all_fields, "All fields");
    }

    /// The buttons of the phases, and then the steps that are running.
    fn timeline(&mut self, ui: &mut egui::Ui, subject: Subject, actions: &mut Actions) {
        let Subject { game, entity } = subject;
        let timeline = entity.map_or(&game.content.game.timeline, |entity| &game.content.kinds[entity.kind()].timeline);
        let Some(timeline) = timeline else { return };
        let world = game.world();
        let slots = world.timeline_of(entity);
        let phases = &timeline.shape.phases;
        if !phases.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.label(dim("Jump to"));
                for phase in phases
                    .iter()
                    .filter(|phase| ui.add(Button::new(&phase.name).selected(phase.holds(slots))).clicked())
                {
                    actions.push(Action::Use(Tool::Jump { entity: subject.id(), phase: phase.name.clone() }));
                }
            });
            let menu = ui.menu_button("Play up to a phase", |ui| {
                for phase in phases.iter().filter(|phase| ui.button(format!("Up to {}", phase.name)).clicked()) {
                    actions.push(Action::PlayTo(phase.name.clone()));
                }
            });
            menu.response.on_hover_text("Plays the phases before it quickly, so that all their moves are made");
        }
        ui.label(dim("Timeline"));
        let clock = world.clock_at(entity.map_or(0, |entity| world.depth_of(entity.handle)));
        show_steps(ui, game, &position::running_steps(game, timeline, slots, clock), &mut self.step_rows, actions);
    }

    fn field(&mut self, ui: &mut egui::Ui, subject: Subject, row: &FieldRow, actions: &mut Actions) {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        let is_typed = self.typing.as_ref().is_some_and(|typing| typing.field == row.name);
        if !is_typed && !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
            ui.allocate_space(size);
            return;
        }
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let expression = || subject.game.expression(&row.code, subject.id());
            if ui.small_button("why?").on_hover_text("Goes to the tick and the line that last changed it").clicked() {
                actions.push(Action::Why(expression(), subject.game.tick()));
            }
            if ui.small_button("watch").on_hover_text("Draws it over the whole run").clicked() {
                actions.push(Action::Watch(expression()));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name_size = vec2((size.x * NAME_SHARE).min(WIDEST_NAME), ROW_HEIGHT);
                ui.allocate_ui(name_size, |ui| {
                    ui.set_min_size(name_size);
                    ui.add(Label::new(code(&row.name, if row.is_the_packs_own { GOOD } else { DIM })).truncate());
                });
                if is_typed { self.type_value(ui, subject, actions) } else { self.value(ui, subject, row, actions) }
            });
        });
        if let Some(refusal) = self.typing.as_ref().filter(|_| is_typed).and_then(|typing| typing.refusal.as_ref()) {
            ui.label(RichText::new(refusal).color(color(BAD)));
        }
    }

    fn value(&mut self, ui: &mut egui::Ui, subject: Subject, row: &FieldRow, actions: &mut Actions) {
        if row.handling == Handling::None {
            ui.add_space(ui.spacing().button_padding.x);
            ui.add(Label::new(code(&row.value, DIM)).truncate());
            return;
        }
        if !ui.add(Button::new(code(&row.value, TEXT)).frame_when_inactive(false).truncate()).clicked() {
            return;
        }
        let switched = if row.value == "true" { "false" } else { "true" };
        match (row.handling, subject.edit(&row.name, switched)) {
            (Handling::Select(id), _) => actions.push(Action::Select(Some(id))),
            (Handling::Switch, Ok(tool)) => actions.push(Action::Use(tool)),
            // A number that is switched off reads `false`, and cannot be `true`.
            _ => {
                let (field, offered) = (row.name.clone(), row.value.clone());
                self.typing = Some(Typing { field, text: offered.clone(), offered, refusal: None, wants_focus: true });
            }
        }
    }

    /// If the value is refused, the typing goes on over a message.
    fn type_value(&mut self, ui: &mut egui::Ui, subject: Subject, actions: &mut Actions) {
        let Some(typing) = &mut self.typing else { return };
        let field = TextEdit::singleline(&mut typing.text).font(TextStyle::Monospace).desired_width(f32::INFINITY);
        let mut shown = field.show(ui);
        if std::mem::take(&mut typing.wants_focus) {
            shown.response.request_focus();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(typing.text.chars().count()));
            shown.state.cursor.set_char_range(Some(all));
            return shown.state.store(ui.ctx(), shown.response.id);
        }
        if was_entered(&shown.response) && typing.text != typing.offered {
            match subject.edit(&typing.field, &typing.text) {
                Ok(tool) => actions.push(Action::Use(tool)),
                Err(refusal) => {
                    typing.refusal = Some(refusal);
                    return shown.response.request_focus();
                }
            }
        }
        if !shown.response.has_focus() {
            self.typing = None;
        }
    }
}

/// They take as many rows as they ever have, so that what is below them holds still.
fn show_steps(ui: &mut egui::Ui, game: &Game, steps: &[RunningStep], most_rows: &mut usize, actions: &mut Actions) {
    *most_rows = steps.len().max(*most_rows);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        for step in steps {
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.set_min_size(size);
                if let Some(pos) = step.pos {
                    actions.link(ui, &game.sources().line_at(pos));
                }
                let text = Label::new(code(" ".repeat(step.depth) + &step.text, GOOD)).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(text));
            });
        }
        ui.add_space((*most_rows - steps.len()) as f32 * ROW_HEIGHT);
    });
}

/// A button for each type leads to its entities, also to those that are off screen or too quick to click. The
/// longest lived come first, so that their buttons hold still.
fn world_header(ui: &mut egui::Ui, game: &Game, actions: &mut Actions) {
    let world = game.world();
    let oldest =
        world.tables.iter().filter_map(|table| Some((table.ids[table.living().next()?].id(), &table.layout.name)));
    let mut oldest: Vec<_> = oldest.collect();
    oldest.sort();
    ui.horizontal_wrapped(|ui| {
        ui.heading("World");
        ui.label(dim("Click an entity, or its type:"));
    });
    ui.horizontal_wrapped(|ui| {
        for (id, _) in oldest.into_iter().filter(|(_, name)| ui.button(*name).clicked()) {
            actions.push(Action::Select(Some(id)));
        }
    });
}
