//! Shows one entity or the world, and takes the values that are typed for it.

mod fields;
mod position;

use super::entry::Entry;
use super::free_look::Picture;
use super::list::{Action, Button, List, Row};
use crate::collision::{Aabb, Vec2};
use crate::content::Field;
use crate::runtime::{Game, Tool};
use crate::screens::Ui;
use crate::screens::ui::{BAD, DIM, GOOD, Line, wrap};
use crate::world::{EntityRef, Handle};

/// How near to an entity a click must be, in the window's pixels.
const PICK_REACH: f64 = 6.0;

/// The smallest entity near a point of the window, so that a backdrop never hides what is in front of it.
pub fn pick(game: &Game, picture: Picture, point: Vec2) -> Option<Handle> {
    let world = game.world();
    let mut picked = None;
    let mut picked_size = f64::INFINITY;
    for (kind, table) in world.tables.iter().enumerate() {
        // A formation has no look, and would hide the member that stands at its position.
        if game.content.kinds[kind].formation.is_some() {
            continue;
        }
        for row in table.living() {
            let view = picture.view(table.get(Field::Parallax, row));
            let area = view.area(world.visible_box(&game.content, kind, row));
            let size = area.size().squared();
            if area.grown(PICK_REACH).meets(&Aabb::at(point)) && (picked.is_none() || size < picked_size) {
                picked = Some(table.ids[row]);
                picked_size = size;
            }
        }
    }
    picked
}

/// A field whose value is being typed.
struct Typing {
    /// `None` for the world.
    owner: Option<Handle>,
    field: String,
    /// The value as it was offered. It is rounded, so it is not written back unless it is changed.
    offered: String,
    entry: Entry,
    refusal: Option<String>,
}

#[derive(Default)]
pub struct Inspector {
    /// It stays while the entity is gone, since a rewind or a loop may bring the entity back.
    selected_id: Option<u64>,
    pub shows_all_fields: bool,
    typing: Option<Typing>,
    /// The most rows that the timeline's position has taken. They are kept free, so that the fields below hold still.
    position_rows: usize,
    task_rows: usize,
    list: List,
}

impl Inspector {
    pub fn select(&mut self, handle: Option<Handle>) {
        *self =
            Self { selected_id: handle.map(Handle::id), shows_all_fields: self.shows_all_fields, ..Self::default() };
    }

    /// It is found by its id, since a reload may give the types other numbers.
    fn entity(&self, game: &Game) -> Option<EntityRef> {
        game.entity_with_id(self.selected_id?)
    }

    /// The selected entity, if it is alive.
    pub fn selected(&self, game: &Game) -> Option<Handle> {
        self.entity(game).map(|entity| entity.handle)
    }

    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    pub fn begin_typing(&mut self, game: &Game, field: String, text: String) {
        let entry = Entry::new(&text);
        self.typing = Some(Typing { owner: self.selected(game), field, offered: text, entry, refusal: None });
    }

    pub fn cancel_typing(&mut self) {
        self.typing = None;
    }

    pub fn entry(&mut self) -> Option<&mut Entry> {
        self.typing.as_mut().map(|typing| &mut typing.entry)
    }

    /// Gives the tool that writes what was typed. If the value is refused, the typing goes on under a message.
    pub fn finish_typing(&mut self, game: &Game) -> Option<Tool> {
        let typing = self.typing.take()?;
        let owner = self.selected(game);
        let text = typing.entry.text();
        if text == typing.offered || owner.map(Handle::id) != typing.owner.map(Handle::id) {
            return None;
        }
        let value = if text.trim() == "nil" { "null".to_owned() } else { text };
        if let Err(fault) = game.check_edit(owner.map(Handle::kind), &typing.field, &value) {
            let help = fault.help().map_or(String::new(), |help| format!("; {help}"));
            self.typing = Some(Typing { refusal: Some(format!("{}{help}", fault.message())), ..typing });
            return None;
        }
        Some(Tool::Edit { entity: owner.map(Handle::id), field: typing.field, value })
    }

    pub fn show(&mut self, ui: &mut Ui, area: Aabb, game: &Game) -> Option<Action> {
        let columns = List::columns(ui, area);
        let owner = self.entity(game);
        let mut rows = match owner {
            Some(entity) => self.entity_header(game, entity, columns),
            None => world_header(game, columns),
        };
        rows.extend(self.timeline(game, owner, columns));
        rows.extend(self.tasks(game, owner.map_or(Handle::WORLD, |entity| entity.handle)));
        rows.push(Row::text("Fields: click one to change it", DIM));
        for row in fields::rows(game, owner, self.shows_all_fields) {
            self.add_field(&mut rows, row, columns);
        }
        // A reload may have taken the field away.
        if !rows.iter().any(|row| matches!(row, Row::Typing(..))) {
            self.cancel_typing();
        }
        let heading = match owner {
            Some(entity) => format!("{} #{}", game.content.kinds[entity.kind()].name, entity.handle.id()),
            None => "World".to_owned(),
        };
        self.list.show(ui, area, &heading, &rows)
    }

    fn add_field(&self, rows: &mut Vec<Row>, row: Row, columns: usize) {
        let is_this_row = |typing: &&Typing| matches!(&row, Row::Field { name, .. } if name.text == typing.field);
        let Some(typing) = self.typing.as_ref().filter(is_this_row) else { return rows.push(row) };
        rows.push(Row::Typing(typing.field.clone(), typing.entry.clone()));
        if let Some(refusal) = &typing.refusal {
            rows.extend(wrap(refusal, columns).into_iter().map(|line| Row::text(line, BAD)));
        }
    }

    fn entity_header(&self, game: &Game, entity: EntityRef, columns: usize) -> Vec<Row> {
        let world = game.world();
        let table = world.table(entity);
        let mut buttons = vec![Button::new("< world", Action::Select(None))];
        if table.count() > 1 {
            let next = table.living().find(|&row| row > entity.row).or(table.living().next());
            buttons.push(Button::new("next", Action::Select(next.map(|row| table.ids[row]))));
        }
        buttons.push(Button { is_lit: self.shows_all_fields, ..Button::new("all fields", Action::ToggleAllFields) });
        let mut rows = Row::of_buttons(buttons, columns);
        rows.push(Row::text(game.sources().describe(game.content.kinds[entity.kind()].place.pos), DIM));
        rows
    }

    /// A button for each phase, and then the steps that are running.
    fn timeline(&mut self, game: &Game, owner: Option<EntityRef>, columns: usize) -> Vec<Row> {
        let timeline = match owner {
            Some(entity) => &game.content.kinds[entity.kind()].timeline,
            None => &game.content.game.timeline,
        };
        let Some(timeline) = timeline else { return Vec::new() };
        let world = game.world();
        let slots = world.timeline_of(owner);
        let buttons = timeline.shape.phases.iter().map(|phase| Button {
            is_lit: phase.holds(slots),
            ..Button::new(&phase.name, Action::Jump(phase.name.clone()))
        });
        let mut rows = vec![Row::text("Timeline", DIM)];
        rows.extend(Row::of_buttons(buttons, columns));

        let clock = world.clock_at(owner.map_or(0, |entity| world.depth_of(entity.handle)));
        let steps = position::running_steps(game, timeline, slots, clock);
        rows.extend(step_rows(game, steps, &mut self.position_rows));
        rows
    }

    fn tasks(&mut self, game: &Game, owner: Handle) -> Vec<Row> {
        let mut rows = step_rows(game, position::started_tasks(game, owner), &mut self.task_rows);
        if !rows.is_empty() {
            rows.insert(0, Row::text("Tasks", DIM));
        }
        rows
    }
}

/// They take as many rows as they ever have, so that what is below them holds still.
fn step_rows(game: &Game, steps: Vec<position::RunningStep>, most_rows: &mut usize) -> Vec<Row> {
    *most_rows = steps.len().max(*most_rows);
    let row = |step: position::RunningStep| {
        let place = step.pos.map_or(String::new(), |pos| super::file_and_line(game, pos));
        Row::Remarked(Line::new(" ".repeat(step.depth) + &step.text, GOOD), place)
    };
    steps.into_iter().map(row).chain(std::iter::repeat_with(|| Row::text("", DIM))).take(*most_rows).collect()
}

/// A button for each type leads to its entities, also to those that are off screen or too quick to click. The
/// longest lived come first, so that their buttons hold still.
fn world_header(game: &Game, columns: usize) -> Vec<Row> {
    let world = game.world();
    let mut buttons = Vec::new();
    for table in &world.tables {
        if let Some(oldest) = table.living().next() {
            buttons.push((table.ids[oldest], Button::new(&table.layout.name, Action::Select(Some(table.ids[oldest])))));
        }
    }
    buttons.sort_by_key(|(oldest, _)| oldest.id());
    let mut rows = vec![Row::text("Click an entity, or its type:", DIM)];
    rows.extend(Row::of_buttons(buttons.into_iter().map(|(_, button)| button), columns));
    rows
}
