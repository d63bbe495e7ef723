//! Hashes of a world: of all of it for replays, and of what matters to survival for the search.

use super::heap::{Heap, Walk};
use super::{Handle, Slot, Table, Value, World};
use crate::content::{Content, Field, Layout, NONE};
use crate::digest::Digest;

/// What goes into a search key.
pub struct Relevant {
    kinds: Vec<bool>,
    /// Whether a type's hitboxes depend on its animation.
    clocks: Vec<bool>,
    /// For each type, and last for the world.
    state: Vec<Vec<bool>>,
    score: bool,
}

impl Relevant {
    /// Everything that the game does not say to ignore. Leaving the score out is only a guess.
    pub fn new(content: &Content, with_score: bool) -> Self {
        let (schema, ignored) = (&content.schema, |name: &String| content.game.check_ignore.contains(name));
        let mut kinds = vec![true; content.kinds.len()];
        for (_, members) in schema.selectors.iter().zip(&content.selectors).filter(|(name, _)| ignored(name)) {
            members.iter().for_each(|&kind| kinds[kind] = false);
        }
        let layouts = schema.kinds.iter().map(|layout| &**layout).chain([&schema.game]);
        Self {
            kinds,
            clocks: content.kinds.iter().map(|kind| kind.differs_by_frame()).collect(),
            state: layouts.map(|layout| layout.state.iter().map(|field| !ignored(&field.name)).collect()).collect(),
            score: with_score && !ignored(&"score".to_owned()),
        }
    }
}

struct Hasher<'a> {
    world: &'a World,
    relevant: Option<&'a Relevant>,
    walk: Walk<'a>,
    digest: Digest,
}

/// A key must not depend on how many entities have come and gone, so it knows them by their place.
fn entity_word(world: &World, by_place: bool, handle: Handle) -> u64 {
    if by_place { world.row(handle).map_or(0, |row| Handle::new(row as u64 + 1, handle.kind()).0) } else { handle.id() }
}

impl Hasher<'_> {
    fn entity(&mut self, handle: Handle) {
        self.digest.word(entity_word(self.world, self.relevant.is_some(), handle));
    }

    fn value(&mut self, value: Value, slot: Slot) {
        let (world, by_place) = (self.world, self.relevant.is_some());
        let plain = |value, digest: &mut Digest| {
            let (tag, word) = match value {
                Value::Nil | Value::Boxed => (0, 0),
                Value::Bool(value) => (1, u64::from(value)),
                Value::Int(value) => (2, value as u64),
                Value::Float(value) => (3, if value.is_nan() { 0 } else { value.to_bits() }),
                Value::Entity(handle) => (4, entity_word(world, by_place, handle)),
            };
            digest.word(tag);
            digest.word(word);
        };
        match value {
            Value::Boxed => self.walk.hash(slot, &mut self.digest, &plain),
            _ => plain(value, &mut self.digest),
        }
    }

    fn state(&mut self, index: usize, owner: Handle, values: &[Value]) {
        for (field, &value) in values.iter().enumerate() {
            if self.relevant.is_none_or(|relevant| relevant.state[index][field]) {
                self.value(value, Slot { owner, field });
            }
        }
    }

    fn field(&mut self, field: Field, value: f64) {
        match field.names(&self.world.schema) {
            _ if value == NONE => self.digest.number(value),
            _ if field == Field::Parent => self.entity(Handle(value as u64)),
            // By name, so that a mod which only adds names changes no hash.
            Some(names) if self.relevant.is_none() => self.digest.bytes(names[value as usize].as_bytes()),
            _ => self.digest.number(value),
        }
    }

    fn table(&mut self, kind: usize, table: &Table) {
        let Layout { name, defaults, .. } = &*table.layout;
        self.digest.bytes(name.as_bytes());
        self.digest.word(table.ids.len() as u64);
        let clock = self.relevant.is_none_or(|relevant| relevant.clocks[kind]);
        for field in Field::ALL {
            if matches!(field, Field::FromX | Field::FromY | Field::FromAngle) || (field == Field::PoseAge && !clock) {
                continue;
            }
            // Whether a field has a column is history, not state, so only the values that differ count.
            let default = defaults[field as usize];
            if self.relevant.is_none() {
                self.field(field, default);
            }
            let column = table.column(field).unwrap_or_default().iter().enumerate();
            for (row, &value) in column.filter(|(_, value)| **value != default) {
                self.digest.word((row * Field::COUNT + field as usize) as u64);
                self.field(field, value);
            }
        }
        for (row, &handle) in table.ids.iter().enumerate() {
            if self.relevant.is_none() {
                self.digest.word(handle.id());
                self.digest.word(table.ints[row].into());
            }
            self.digest.word(u64::from(table.born[row]) << 8 | u64::from(table.flags[row]));
            self.state(kind, handle, table.state(row));
            table.timeline(row).iter().for_each(|&slot| self.digest.number(slot));
        }
    }
}

impl World {
    /// Of everything, or of what is `relevant`.
    pub fn hash(&self, heap: &Heap, relevant: Option<&Relevant>) -> u64 {
        let mut hasher = Hasher { world: self, relevant, walk: Walk::new(heap), digest: Digest::default() };
        let globals = &self.globals;
        let flags = u64::from(globals.over) | u64::from(globals.unhurtable) << 1;
        [globals.tick.into(), flags, globals.held, globals.random.state]
            .into_iter()
            .for_each(|word| hasher.digest.word(word));
        if relevant.is_none() {
            [globals.held_before, globals.spawned, globals.contacts]
                .into_iter()
                .for_each(|word| hasher.digest.word(word));
            hasher.digest.bytes(globals.music.map_or(&[], |sound| self.schema.sounds[sound].as_bytes()));
        }
        if relevant.is_none_or(|relevant| relevant.score) {
            hasher.value(globals.score, Slot { owner: Handle::WORLD, field: 0 });
        }
        hasher.state(self.tables.len(), Handle::WORLD, &self.state);
        self.timeline.iter().for_each(|&slot| hasher.digest.number(slot));
        for (kind, table) in self.tables.iter().enumerate() {
            if !table.ids.is_empty() && relevant.is_none_or(|relevant| relevant.kinds[kind]) {
                hasher.table(kind, table);
            }
        }
        for spawner in self.spawners.iter().filter(|spawner| spawner.last.is_some() || spawner.script.is_some()) {
            let left = spawner.script.as_ref().map_or(0, |script| script.len() as u64 + 1);
            let words = [spawner.random.state, spawner.last.unwrap_or(0).into(), spawner.streak.1 as u64, left];
            words.into_iter().for_each(|word| hasher.digest.word(word));
            hasher.digest.bytes(self.schema.kinds.get(spawner.streak.0).map_or(&[], |layout| layout.name.as_bytes()));
            spawner
                .alive
                .iter()
                .filter(|&&handle| self.living_row(handle).is_some())
                .for_each(|&handle| hasher.entity(handle));
        }
        let word = |handle| entity_word(self, relevant.is_some(), handle);
        hasher.digest.word(
            self.touching
                .iter()
                .chain(&self.cancelled)
                .map(|&(a, b)| Digest::of(word(a), &word(b).to_le_bytes()))
                .fold(0, u64::wrapping_add),
        );
        hasher.digest.finish()
    }
}
