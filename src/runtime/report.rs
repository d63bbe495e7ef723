//! A world as JSON: what `sim` prints and the inspector shows.

use super::Game;
use crate::content::{Edges, Field, Layout, NONE, color_name};
use crate::fault::Fault;
use crate::limits;
use crate::world::{Handle, Heap, Item, Slot, Value, World};
use serde_json::{Map, Value as Json, json};

struct Writer<'a> {
    game: &'a Game,
    world: &'a World,
    heap: &'a Heap,
    /// The tables that are being written, outermost first.
    open: Vec<usize>,
    /// Tables that share their parts can stand for a huge tree.
    budget: usize,
}

fn plain(value: Value) -> Json {
    match value {
        Value::Nil | Value::Boxed => Json::Null,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Entity(handle) => json!({ "entity": handle.id() }),
    }
}

impl Writer<'_> {
    fn item(&mut self, item: Item) -> Json {
        match item {
            Item::Plain(value) => plain(value),
            Item::Constant(_) | Item::Default => Json::Null,
            Item::Table(index) if self.open.contains(&index) => "<cycle>".into(),
            _ if self.budget == 0 || self.open.len() == limits::NESTING => "<left out>".into(),
            Item::Text(index) => {
                self.budget = self.budget.saturating_sub(self.heap.texts[index].len() / 16);
                String::from_utf8_lossy(&self.heap.texts[index]).into()
            }
            Item::Table(index) => {
                let entries = &self.heap.tables[index].entries;
                self.budget = self.budget.saturating_sub(entries.len());
                self.open.push(index);
                let is_list = entries.iter().zip(1..).all(|(&(key, _), place)| key == Item::Plain(Value::Int(place)));
                let name = |key: Json| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                let json = match is_list {
                    true => entries.iter().map(|&(_, value)| self.item(value)).collect(),
                    false => Json::Object(
                        entries.iter().map(|&(key, value)| (name(self.item(key)), self.item(value))).collect(),
                    ),
                };
                self.open.pop();
                json
            }
        }
    }

    fn state(&mut self, owner: Handle, layout: &Layout, values: &[Value]) -> Map<String, Json> {
        let value = |(field, &value): (usize, &Value)| {
            let item = self.heap.roots.get(&Slot { owner, field }).filter(|_| value == Value::Boxed);
            (layout.state[field].name.clone(), self.item(item.copied().unwrap_or(Item::Plain(value))))
        };
        values.iter().enumerate().map(value).collect()
    }

    fn field(&self, (kind, row): (usize, usize), field: Field) -> Json {
        let (table, value) = (&self.world.tables[kind], self.world.tables[kind].get(field, row));
        match (field, field.names(&self.world.schema)) {
            _ if value == NONE => Json::Null,
            (_, Some(names)) => names[value as usize].as_str().into(),
            (Field::Speed, _) => plain(table.as_written(field, row, table.polar(row).0)),
            (Field::Direction, _) => plain(table.as_written(field, row, table.polar(row).1)),
            (Field::Edges, _) => Edges::NAMES[value as usize].into(),
            (Field::Color, _) => color_name((value as u32).to_le_bytes()).into(),
            _ if field.bit() == 0 => (value != 0.0).into(),
            _ => plain(table.as_written(field, row, value)),
        }
    }

    fn entity(&mut self, handle: Handle, row: usize) -> Json {
        let (content, kind) = (&self.game.content, handle.kind());
        let (table, size) = (&self.world.tables[kind], self.world.look(content, kind, row).area().size());
        let named = |fields: &[(&str, Field)]| -> Map<_, _> {
            fields.iter().map(|&(name, field)| (name.to_owned(), self.field((kind, row), field))).collect()
        };
        let (mut fields, mut motion) = (named(&Field::ON_ENTITY), named(&Field::ON_MOTION));
        motion.extend(Field::IN_MOTION.iter().map(|(name, inner)| ((*name).to_owned(), named(inner).into())));
        let whole = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
        let computed = [
            ("id", json!(handle.id())),
            ("type", json!(table.layout.name)),
            ("layer", json!(content.layer_name(kind))),
            ("age", json!(self.world.age(kind, row))),
            ("width", whole(size.x)),
            ("height", whole(size.y)),
            ("motion", motion.into()),
        ];
        fields.extend(computed.map(|(name, value)| (name.to_owned(), value)));
        fields.extend(self.state(handle, &table.layout, table.state(row)));
        fields.into()
    }
}

impl Game {
    fn write<T>(&self, write: impl FnOnce(&mut Writer) -> T) -> Result<T, Fault> {
        // Load-time tables are written out as well, less any functions in them.
        let heap = self.script.readable_heap()?;
        Ok(write(&mut Writer { game: self, world: &self.world(), heap: &heap, open: Vec::new(), budget: 4_000_000 }))
    }

    /// The JSON object that `moonbox sim` prints, with or without the list of `entities`.
    pub fn report(&self, entities: bool) -> Result<String, Fault> {
        self.summary(entities).map(|summary| summary.to_string())
    }

    pub(crate) fn summary(&self, entities: bool) -> Result<Json, Fault> {
        let hash = self.hash()?;
        self.write(|writer| {
            let (world, globals) = (writer.world, &writer.world.globals);
            let living = world.tables.iter().filter(|table| table.count() > 0);
            let mut summary = json!({
                "seed": globals.seed,
                "ticks": globals.tick,
                "over": globals.over,
                "score": plain(globals.score),
                "contacts": globals.contacts,
                "counts": living.map(|table| (table.layout.name.clone(), table.count().into())).collect::<Map<_, _>>(),
                "state": writer.state(Handle::WORLD, &world.schema.game, &world.state),
                "hash": format!("{hash:016x}"),
            });
            if entities {
                let mut order = Vec::new();
                world.in_order(0..world.tables.len(), &mut order);
                summary["entities"] = order.into_iter().map(|(handle, row)| writer.entity(handle, row)).collect();
            }
            summary
        })
    }

    /// The game's own fields.
    pub(crate) fn state(&self) -> Result<Map<String, Json>, Fault> {
        self.write(|writer| writer.state(Handle::WORLD, &writer.world.schema.game, &writer.world.state))
    }

    /// One entity's fields, if it is alive.
    pub(crate) fn describe(&self, handle: Handle) -> Option<Json> {
        let row = self.world().living_row(handle)?;
        self.write(|writer| writer.entity(handle, row)).ok()
    }
}
