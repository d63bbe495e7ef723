//! Setting fields and phases from outside, by their names: `--set` and `--at` at the start, and the inspector in play.

use super::Game;
use crate::content::saved::SavedData;
use crate::content::{Declare, Options, Outsider};
use crate::fault::{Fault, FaultKind};
use crate::pack::Setup;
use crate::values::{Data, DataTable, DataValue, Key, Place, Scalar};
use crate::world::EntityRef;
use serde_json::Value as Json;

/// JSON, or else the text itself, so that a plain word needs no quotes.
fn parse_value(text: &str) -> Data {
    data_of(serde_json::from_str(text).unwrap_or_else(|_| Json::String(text.to_owned())))
}

fn data_of(json: Json) -> Data {
    let value = match json {
        Json::Null => DataValue::Nil,
        Json::Bool(flag) => DataValue::Bool(flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => DataValue::Int(whole),
            None => DataValue::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => DataValue::Text(text.into()),
        Json::Array(items) => {
            DataValue::Table(DataTable { list: items.into_iter().map(data_of).collect(), ..DataTable::default() })
        }
        Json::Object(entries) => {
            let keys = entries.into_iter().map(|(name, item)| (Key::Text(name), data_of(item))).collect();
            DataValue::Table(DataTable { keys, ..DataTable::default() })
        }
    };
    Data { value, place: Place::default() }
}

impl Game {
    /// The one that `--scene` names, or else the game's `first`.
    pub(crate) fn first_scene(&self) -> Result<Option<usize>, Fault> {
        let Some(name) = &self.sources().setup.scene else { return Ok(self.content.game.first_scene) };
        let scene = self.content.schema.find(Declare::Scene, Scalar::Text(name), Outsider);
        scene.map(Some).map_err(|fault| fault.of_kind(FaultKind::Usage).with_note(format!("in --scene {name}")))
    }

    /// For `saved` that someone has typed, where a name that is not declared is a slip.
    pub(crate) fn check_saved_names(&self, given: &SavedData) -> Result<(), Fault> {
        let declared: Vec<&String> = self.content.game.saved.keys().collect();
        if declared.is_empty() && !given.is_empty() {
            return Err(Fault::new("the game declares no `saved`"));
        }
        given.keys().try_for_each(|name| Scalar::Text(name).one_of("saved field", &declared).map(drop))
    }

    /// Does what the command line asked for, after `on_start`. Fields come first, since a new entity may read them.
    pub(super) fn set_up(&self, setup: &Setup) -> Result<(), Fault> {
        let as_usage = |flag: String| {
            move |fault: Fault| match fault.file() {
                Some(_) => fault,
                None => fault.of_kind(FaultKind::Usage).with_note(format!("in {flag}")),
            }
        };
        for (field, value) in &setup.fields {
            let options = self.check_edit(None, field, value).map_err(as_usage(format!("--set {field}={value}")))?;
            self.script.set_plainly(None, &options)?;
        }
        for (owner, phase) in &setup.phases {
            self.put_in_phase(owner, phase).map_err(as_usage(format!("--at {owner}:{phase}")))?;
        }
        Ok(())
    }

    fn put_in_phase(&self, owner: &str, phase: &str) -> Result<(), Fault> {
        let kind = if owner == "game" { None } else { Some(self.kind_named(owner)?) };
        let phase = self.content.schema.layout(kind).phase_named(Scalar::Text(phase))?;
        let entity = kind.map(|kind| self.oldest_or_new(kind)).transpose()?;
        self.world_mut().start_phase(entity, phase);
        Ok(())
    }

    fn oldest_or_new(&self, kind: usize) -> Result<EntityRef, Fault> {
        let oldest = || {
            let table = &self.world().tables[kind];
            table.living().next().map(|row| table.entity(row))
        };
        if oldest().is_none() {
            self.spawn_as_a_tool(kind)?;
        }
        oldest().ok_or_else(|| Fault::new(format!("a new `{}` is removed at once", self.content.kinds[kind].name)))
    }

    /// Checks a value, as it is typed, for a field of a type or with `None` of the world. `field` may be a path such as
    /// `motion.speed`.
    pub(crate) fn check_edit(&self, kind: Option<usize>, field: &str, value: &str) -> Result<Options, Fault> {
        self.content.check_edit(kind, field, parse_value(value), self.sources())
    }

    /// The living entity with this id.
    pub(crate) fn entity_with_id(&self, id: u64) -> Option<EntityRef> {
        self.world().living_with_id(id)
    }

    /// The inspector's edit. A reload may have taken away the entity, the field or the phase since it was recorded, and
    /// then nothing happens.
    pub(super) fn edit(&self, id: Option<u64>, field: &str, value: &str) -> Result<(), Fault> {
        let Some(owner) = self.owner_with_id(id) else { return Ok(()) };
        let Ok(options) = self.check_edit(owner.map(EntityRef::kind), field, value) else { return Ok(()) };
        let _scope = self.script.start_metered_scope();
        self.script.set_plainly(owner, &options)?;
        self.finish_removals()
    }

    /// The inspector's button for a phase.
    pub(super) fn jump(&self, id: Option<u64>, phase: &str) {
        let Some(owner) = self.owner_with_id(id) else { return };
        let names = &self.content.schema.layout(owner.map(EntityRef::kind)).phase_names;
        if let Some(phase) = names.iter().position(|name| name == phase) {
            self.world_mut().start_phase(owner, phase);
        }
    }

    /// Without an id, that is the world.
    fn owner_with_id(&self, id: Option<u64>) -> Option<Option<EntityRef>> {
        id.map_or(Some(None), |id| self.entity_with_id(id).map(Some))
    }
}
