//! A world as JSON: what `sim` prints and the inspector shows.

use super::Game;
use crate::content::{Content, Group, Layout, Part};
use crate::fault::{Fault, shorten};
use crate::heap::{Body, Heap, Id, Item};
use crate::limits;
use crate::values::color_name;
use crate::world::{ENTITY_PROPERTIES, EntityRef, Handle, Object, PlacedTile, Reading, Slot, Value, World};
use serde_json::{Map, Value as Json, json};

/// Tables that share their parts can stand for a huge tree, so only so many entries are written.
const MOST_ENTRIES: usize = 4_000_000;
const TEXT_BYTES_PER_ENTRY: usize = 16;
/// Of the text that stands for a table that is a key.
const LONGEST_KEY: usize = 1000;

struct Writer<'a> {
    content: &'a Content,
    world: &'a World,
    heap: &'a Heap,
    /// The tables that are being written, outermost first.
    open: Vec<Id>,
    entries_left: usize,
}

/// A slider's own properties, which would only be noise on other entities.
const FOOTING: [&str; 4] = ["on_floor", "on_ceiling", "on_wall", "standing_on"];

fn plain(value: Value, content: &Content) -> Json {
    match value {
        Value::Nil | Value::Boxed(_) => Json::Null,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Entity(handle) => match PlacedTile::of(content, handle) {
            Some((placed, _)) => {
                let [x, y] = [placed.corner.x, placed.corner.y].map(|side| plain(Value::natural(side), content));
                json!({ "tile": placed.tile.key.to_string(), "x": x, "y": y })
            }
            None => json!({ "entity": handle.id() }),
        },
    }
}

fn built_in(reading: Reading, content: &Content) -> Json {
    match reading {
        Reading::Plain(value) => plain(value, content),
        Reading::Camera | Reading::Cameras(_) => Json::Null,
        Reading::Text(text) => text.into(),
        Reading::Color(color) => color_name(color).into(),
    }
}

impl Writer<'_> {
    fn item(&mut self, item: Item) -> Json {
        match item {
            Item::Nil => Json::Null,
            Item::Bool(flag) => flag.into(),
            Item::Int(number) => number.into(),
            Item::Float(number) => number.into(),
            Item::BuiltIn(_) => "<function>".into(),
            Item::Handle(bits) => match Object::from_bits(bits) {
                Some(Object::Entity(handle)) => plain(Value::Entity(handle), self.content),
                other => other.map(|object| format!("<{}>", object.describe())).into(),
            },
            Item::Object(id) if self.open.contains(&id) => "<cycle>".into(),
            _ if self.entries_left == 0 || self.open.len() == limits::NESTING => "<left out>".into(),
            Item::Text(id, _) => {
                let text = self.heap.text(id);
                self.entries_left = self.entries_left.saturating_sub(text.len() / TEXT_BYTES_PER_ENTRY);
                String::from_utf8_lossy(text).into()
            }
            Item::Object(id) => match &self.heap.record(id).body {
                Body::Table(table) => {
                    self.open.push(id);
                    let json = self.table(&self.heap.sorted_entries(table));
                    self.open.pop();
                    json
                }
                Body::Thread(_) | Body::MainThread => "<coroutine>".into(),
                _ => "<function>".into(),
            },
        }
    }

    fn table(&mut self, entries: &[(Item, Item)]) -> Json {
        self.entries_left = self.entries_left.saturating_sub(entries.len());
        let is_list = entries.iter().zip(1..).all(|(&(key, _), position)| key == Item::Int(position));
        if is_list {
            return entries.iter().map(|&(_, value)| self.item(value)).collect();
        }
        let mut object = Map::new();
        for &(key, value) in entries {
            let mut name = match self.item(key) {
                Json::String(name) => name,
                // Each key inside a key doubles the backslashes.
                other => shorten(&other.to_string(), LONGEST_KEY),
            };
            if matches!(key, Item::Object(_)) && object.contains_key(&name) {
                name = format!("{name} ({})", object.len() + 1);
            }
            object.insert(name, self.item(value));
        }
        object.into()
    }

    fn state(&mut self, owner: Handle, layout: &Layout, values: &[Value]) -> Map<String, Json> {
        let mut state = Map::new();
        for (field, &value) in values.iter().enumerate() {
            let json = match value {
                Value::Boxed(_) => self.item(Slot { owner, field }.item_in(self.heap)),
                _ => plain(value, self.content),
            };
            state.insert(layout.state[field].name.clone(), json);
        }
        state
    }

    fn game_state(&mut self) -> Map<String, Json> {
        let mut state = self.state(Handle::WORLD, &self.world.schema.game, &self.world.state);
        if self.world.schema.saved.is_some() {
            state.remove("saved");
        }
        state
    }

    fn group(&self, entity: EntityRef, group: Group) -> Map<String, Json> {
        let value = |part: Part| match part {
            Part::Field(field) => built_in(self.world.read(entity, field), self.content),
            Part::Group(inner) => self.group(entity, inner).into(),
        };
        group.parts().map(|part| (part.name().to_owned(), value(part))).collect()
    }

    fn entity(&mut self, entity: EntityRef) -> Json {
        let mut fields = self.group(entity, Group::Entity);
        // Only the living are listed.
        for property in ENTITY_PROPERTIES.iter().filter(|property| property.name != "alive") {
            if self.content.kinds[entity.kind()].responds || !FOOTING.contains(&property.name) {
                let reading = (property.read)(self.world, self.content, entity);
                fields.insert(property.name.to_owned(), built_in(reading, self.content));
            }
        }
        if self.world.table(entity).layout.phase_names.is_empty() {
            fields.remove("phase");
        }
        let table = self.world.table(entity);
        fields.extend(self.state(entity.handle, &table.layout, table.state(entity.row)));
        fields.into()
    }

    fn entities(&mut self) -> Json {
        let mut all = Vec::new();
        self.world.in_order(0..self.world.tables.len(), &mut all);
        all.into_iter().map(|entity| self.entity(entity)).collect()
    }
}

impl Game {
    fn write<T>(&self, write: impl FnOnce(&mut Writer) -> T) -> Result<T, Fault> {
        let heap = self.script.heap();
        let world = self.world();
        Ok(write(&mut Writer {
            content: &self.content,
            world: &world,
            heap: &heap,
            open: Vec::new(),
            entries_left: MOST_ENTRIES,
        }))
    }

    /// The JSON object that `moonbox sim` prints, with or without the list of `entities`.
    pub fn report(&self, entities: bool) -> Result<String, Fault> {
        self.summary(entities).map(|summary| summary.to_string())
    }

    pub(crate) fn summary(&self, with_entities: bool) -> Result<Json, Fault> {
        let hash = self.hash()?;
        let saved = self.saved()?;
        self.write(|writer| {
            let globals = &writer.world.globals;
            let in_play = writer.world.tables.iter().filter(|table| table.count() > 0);
            let counts: Map<_, _> = in_play.map(|table| (table.layout.name.clone(), table.count().into())).collect();
            let mut summary = json!({
                "seed": globals.seed,
                "ticks": globals.tick,
                "over": globals.over,
                "score": plain(globals.score, writer.content),
                "contacts": globals.contacts,
                "counts": counts,
                "state": writer.game_state(),
                "hash": format!("{hash:016x}"),
            });
            if !writer.world.schema.game.phase_names.is_empty() {
                summary["phase"] = writer.world.phase(None).map(|phase| phase.name.as_str()).into();
            }
            let camera = globals.cameras.0[0].now;
            let number = |number| plain(Value::natural(number), writer.content);
            summary["camera"] =
                json!({ "x": number(camera.position.x), "y": number(camera.position.y), "zoom": number(camera.zoom) });
            let scene = writer.world.scene_at(writer.world.depth());
            summary["scene"] = scene.map(|scene| writer.world.schema.scenes[scene].as_str()).into();
            summary["won"] = globals.flow.ending.is_some().into();
            summary["ending"] = globals.flow.ending.as_deref().into();
            summary["saved"] = saved.into();
            if with_entities {
                summary["entities"] = writer.entities();
            }
            summary
        })
    }

    /// The game's own fields.
    pub(crate) fn state(&self) -> Result<Map<String, Json>, Fault> {
        self.write(|writer| writer.game_state())
    }

    /// One entity's fields, if it is alive.
    pub(crate) fn describe(&self, handle: Handle) -> Option<Json> {
        let entity = self.world().find_living(handle)?;
        self.write(|writer| writer.entity(entity)).ok()
    }
}
