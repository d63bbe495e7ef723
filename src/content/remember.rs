//! `remember`: which of the objects of a map are kept in mind when their scene is left.

use super::Kind;
use super::map::{RememberedObject, Spawns};
use super::problems::Fields;
use crate::values::{Checked, Data, DataTable, DataValue, Key};
use rustc_hash::FxHashMap;

/// The field of the world, and of `saved`, that has the memory.
pub const REMEMBERED: &str = "remembered";

#[derive(Clone, Copy, PartialEq)]
pub enum Remember {
    InTheRun,
    Saved,
}

impl Remember {
    pub(super) fn read(data: &Data) -> Checked<Self> {
        match &data.value {
            DataValue::Bool(_) => Ok(Self::InTheRun),
            DataValue::Text(text) if &**text == "saved" => Ok(Self::Saved),
            _ => Err(data.expected("true or \"saved\"")),
        }
    }
}

/// The game's table, with the memory in its `state` and its `saved` if some type needs that.
pub(super) fn with_memory(game: &Fields, kinds: &[Kind]) -> Data {
    let mut whole = game.whole.clone();
    let uses = |wanted: &[Remember]| kinds.iter().any(|kind| kind.remember.is_some_and(|own| wanted.contains(&own)));
    let holders = [("state", uses(&[Remember::InTheRun, Remember::Saved])), ("saved", uses(&[Remember::Saved]))];
    for (name, _) in holders.into_iter().filter(|&(_, is_needed)| is_needed) {
        let empty = Data { value: DataValue::Table(DataTable::default()), place: game.whole.place.clone() };
        let mut holder = game.get(name).unwrap_or(&empty).clone();
        if let (DataValue::Table(fields), DataValue::Table(table)) = (&mut holder.value, &mut whole.value) {
            if let Some(own) = fields.keys.insert(Key::named(REMEMBERED), empty) {
                game.problems
                    .add(own.error(format!("a type has `remember`, so `{name}` cannot have a field of this name")));
            }
            table.keys.insert(Key::named(name), holder);
        }
    }
    whole
}

/// Each is known by its type and its place, so that it is the same after a change to the rest of the map.
pub(super) fn objects_of(spawns: &Spawns, kinds: &[Kind]) -> Vec<RememberedObject> {
    let mut objects = Vec::new();
    let mut counts = FxHashMap::<String, usize>::default();
    if spawns.members.iter().all(|member| kinds[member.kind].remember.is_none()) {
        return objects;
    }
    for (index, (&(member, at), key)) in spawns.placed.iter().zip(spawns.keys()).enumerate() {
        let member = &spawns.members[member];
        let Some(lasting) = kinds[member.kind].remember else { continue };
        // A name gets its pack before it only while two mods share it.
        let name = format!("{} {} {}", kinds[member.kind].name.rsplit(':').next().unwrap_or_default(), at.x, at.y);
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if count == 1 { name } else { format!("{name} {count}") };

        objects.push(RememberedObject { index, key, kind: member.kind, name, lasting });
    }
    objects
}
