//! The fields of an entity or the world, as rows that can be clicked.

use crate::content::{Field, Group, Part};
use crate::fault::shorten;
use crate::runtime::Game;
use crate::values::{Shown, is_lua_name};
use crate::world::EntityRef;
use serde_json::Value as Json;

/// A longer value is shown in part, and cannot be typed over.
const LONGEST_VALUE: usize = 2000;

/// What a click on a value does.
#[derive(Clone, Copy, PartialEq)]
pub enum Handling {
    None,
    Type,
    Switch,
    /// It is the entity with this id.
    Select(u64),
}

pub struct FieldRow {
    /// A path, such as `motion.speed`.
    pub name: String,
    /// What reads it in Lua.
    pub code: String,
    pub is_the_packs_own: bool,
    pub value: String,
    pub handling: Handling,
}

/// The pack's own fields come first.
pub fn rows(game: &Game, owner: Option<EntityRef>, shows_all: bool) -> Vec<FieldRow> {
    let Some(entity) = owner else {
        let mut rows = Vec::new();
        for (name, value) in &game.state().unwrap_or_default() {
            rows.push(own_row(game, "world", name, value));
        }
        rows.push(field_row(game, "world", "score", &game.score().into()));
        return rows;
    };
    let Some(values) = game.describe(entity.handle) else { return Vec::new() };
    let mut rows = Vec::new();
    for field in &game.content.schema.kinds[entity.kind()].state {
        rows.push(own_row(game, "self", &field.name, &values[&field.name]));
    }
    BuiltIns { game, entity, shows_all, rows: &mut rows }.add_group(Group::Entity, "", &values);
    for name in ["phase", "on_floor", "age", "layer"] {
        if let Some(value) = values.get(name).filter(|_| rows.iter().all(|row| row.name != name)) {
            rows.push(FieldRow { handling: Handling::None, ..field_row(game, "self", name, value) });
        }
    }
    rows
}

struct BuiltIns<'a> {
    game: &'a Game,
    entity: EntityRef,
    shows_all: bool,
    rows: &'a mut Vec<FieldRow>,
}

impl BuiltIns<'_> {
    /// `prefix` is the way to the group, such as `motion.`.
    fn add_group(&mut self, group: Group, prefix: &str, values: &Json) {
        for part in group.parts() {
            let path = format!("{prefix}{}", part.name());
            let is_the_packs_own = self.game.content.schema.kinds[self.entity.kind()].state_index(&path).is_some();
            let Some(value) = values.get(part.name()).filter(|_| !is_the_packs_own) else { continue };
            match part {
                Part::Group(inner) => self.add_group(inner, &format!("{path}."), value),
                Part::Field(field) if self.is_shown(field) => {
                    self.rows.push(field_row(self.game, "self", &path, value))
                }
                Part::Field(_) => {}
            }
        }
    }

    /// The fields that the entity makes no use of would bury the rest.
    fn is_shown(&self, field: Field) -> bool {
        let is_basic = matches!(field, Field::X | Field::Y | Field::Vx | Field::Vy);
        let is_declared = self.game.content.schema.kinds[self.entity.kind()].default_of(field) != field.default();
        self.shows_all || is_basic || is_declared || self.game.world().get(self.entity, field) != field.default()
    }
}

fn own_row(game: &Game, owner: &str, name: &str, value: &Json) -> FieldRow {
    let row = FieldRow { is_the_packs_own: true, ..field_row(game, owner, name, value) };
    if is_lua_name(name) { row } else { FieldRow { code: format!("{owner}[{}]", Shown::Text(name.to_owned())), ..row } }
}

/// `owner` is `self` or `world`.
fn field_row(game: &Game, owner: &str, name: &str, value: &Json) -> FieldRow {
    let (text, handling) = match entity_id(value).map(|id| (id, game.entity_with_id(id))) {
        Some((id, Some(entity))) => (format!("{}#{id}", game.content.kinds[entity.kind()].name), Handling::Select(id)),
        Some((id, None)) => (format!("#{id}, gone"), Handling::None),
        None if value.is_boolean() => (show(value), Handling::Switch),
        None if value.is_null() || reads_back(value) => (show(value), Handling::Type),
        None => (show(value), Handling::None),
    };
    FieldRow {
        name: name.to_owned(),
        code: format!("{owner}.{name}"),
        is_the_packs_own: false,
        handling: if text.len() > LONGEST_VALUE { Handling::None } else { handling },
        value: shorten(&text, LONGEST_VALUE),
    }
}

fn entity_id(value: &Json) -> Option<u64> {
    value.as_object().filter(|entries| entries.len() == 1)?.get("entity")?.as_u64()
}

/// Whether JSON says all there is to a value. It does not for entities, functions, cycles and keys that are not text.
fn reads_back(value: &Json) -> bool {
    let is_name = |key: &String| serde_json::from_str::<Json>(key).is_err();
    match value {
        Json::Null => false,
        Json::String(text) => text != "<cycle>" && text != "<left out>",
        Json::Array(items) => items.iter().all(reads_back),
        Json::Object(entries) => {
            entity_id(value).is_none() && entries.iter().all(|(key, item)| is_name(key) && reads_back(item))
        }
        Json::Bool(_) | Json::Number(_) => true,
    }
}

/// A value as it would be typed. Text has quotes only where it could be taken for something else.
fn show(value: &Json) -> String {
    match value {
        Json::Null => "nil".to_owned(),
        Json::Number(number) if number.is_f64() => {
            let thousandths = (number.as_f64().unwrap_or(0.0) * 1000.0).round();
            // Adding zero turns -0 into 0.
            (thousandths / 1000.0 + 0.0).to_string()
        }
        Json::String(text) if is_plain(text) => text.clone(),
        other => other.to_string(),
    }
}

fn is_plain(text: &str) -> bool {
    !matches!(text, "" | "nil") && !text.contains(char::is_control) && serde_json::from_str::<Json>(text).is_err()
}
