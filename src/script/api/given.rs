//! The values that a script or a timeline's step gives to `spawn`, `fire` or `set`. All are checked before any is
//! written.

use super::unknown::{Owner, read_only, unknown_member};
use crate::content::{Asker, Content, Destination, Edits, FanOption, Group, Options, Outsider, Part, Setting, Varying};
use crate::fault::Fault;
use crate::script::context::{Member, Stack};
use crate::script::lua::Index;
use crate::script::state::store_state;
use crate::script::value::push_data;
use crate::values::{Callback, Place, Scalar};
use crate::world::{ENTITY_PROPERTIES, EntityRef, Handle, Slot, Value, World};
use smallvec::SmallVec;

struct StateEdit {
    field: usize,
    value: Value,
    /// Where a boxed value's string or table is on the stack.
    index: Index,
}

/// Strings and tables wait on the stack, so the caller puts its top back only when it is done with this.
pub struct Given {
    pub edits: Edits,
    state: SmallVec<[StateEdit; 4]>,
}

impl Given {
    #[inline]
    pub fn nothing() -> Self {
        Self { edits: Edits::default(), state: SmallVec::new() }
    }

    /// A step's values. `call` leaves a function's answer on the stack, and one that gives nil leaves its field alone.
    #[inline]
    pub fn of_step(
        stack: Stack,
        options: &Options,
        call: impl Fn(Callback) -> Result<Index, Fault>,
    ) -> Result<Self, Fault> {
        let mut given = Self::of_plain_values(stack, options)?;
        for computed in &options.computed {
            let answer = match computed.source {
                Varying::Function(callback) => call(callback)?,
                Varying::Range(span) => {
                    stack.reserve(8)?;
                    stack.push_scalar(stack.context().random(|random| random.within(span)));
                    stack.top()
                }
            };
            if !stack.is_nil(answer) {
                let Place { pos, path, .. } = &computed.place;
                given
                    .add(stack, computed.destination, answer, &computed.place)
                    .map_err(|fault| stack.context().sources.place(fault, *pos, path))?;
            }
        }
        Ok(given)
    }

    /// These were checked at load.
    #[inline]
    fn of_plain_values(stack: Stack, options: &Options) -> Result<Self, Fault> {
        let mut given = Self { edits: options.fixed.clone(), state: SmallVec::new() };
        for (field, data) in &options.state {
            let value = Value::of_data(data);
            if matches!(value, Value::Boxed(_)) {
                stack.reserve(8)?;
                push_data(stack, data)?;
            }
            given.state.push(StateEdit { field: *field, value, index: stack.top() });
        }
        Ok(given)
    }

    /// A script's table of fields for a type. With `is_fan`, it may hold the options of `fire` too.
    #[inline]
    pub fn add_table(&mut self, stack: Stack, kind: usize, table: Index, is_fan: bool) -> Result<(), Fault> {
        stack.each_checked(table, |key| self.add(stack, destination(stack, kind, key, is_fan)?, key + 1, stack))?;
        // The walk has left nothing on the stack, so strings and tables are fetched again.
        let layout = &stack.context().content().schema.kinds[kind];
        for edit in self.state.iter_mut().filter(|edit| matches!(edit.value, Value::Boxed(_))) {
            stack.reserve(8)?;
            edit.index = stack.push_field(table, &layout.state[edit.field].name);
        }
        Ok(())
    }

    /// Checks and adds the value at `index`.
    #[inline]
    pub fn add(
        &mut self,
        stack: Stack,
        destination: Destination,
        index: Index,
        asker: impl Asker,
    ) -> Result<(), Fault> {
        let content = stack.context().content();
        match destination {
            Destination::State(field) => {
                self.state.push(StateEdit { field, value: stack.value(index), index });
                Ok(())
            }
            Destination::Setting(Setting::Part(kind, Part::Group(group))) if stack.is_table(index) => {
                self.add_group(stack, kind, group, index, asker)
            }
            Destination::Setting(setting) => self.edits.add(content, setting, stack.scalar(index).get(), asker),
        }
    }

    /// The same for a value that is no table, and is not on the stack. `None` if it is refused, or would have to be there.
    #[inline]
    pub fn add_plain(&mut self, content: &Content, destination: Destination, value: Scalar) -> Option<()> {
        match destination {
            Destination::Setting(setting) => self.edits.add(content, setting, value, Outsider).ok(),
            Destination::State(_) if matches!(value, Scalar::Text(_)) => None,
            Destination::State(field) => {
                self.state.push(StateEdit { field, value: Value::of_scalar(value), index: 0 });
                Some(())
            }
        }
    }

    fn add_group(
        &mut self,
        stack: Stack,
        kind: usize,
        group: Group,
        table: Index,
        asker: impl Asker,
    ) -> Result<(), Fault> {
        stack.each_checked(table, |key| {
            let part = group.find(stack.scalar(key).get())?;
            self.add(stack, Destination::Setting(Setting::Part(kind, part)), key + 1, asker)
        })
    }

    /// Checks that the sprite and the pose suit an entity of a type as it is spawned.
    #[inline]
    pub fn check_new_look(&self, stack: Stack, kind: usize) -> Result<(), Fault> {
        let content = stack.context().content();
        content.check_look(kind, content.schema.kinds[kind].first_sprite(), self.edits.fields())
    }

    /// Writes to an entity whose look has been checked, or with `None` to the world.
    #[inline]
    pub fn write(&self, stack: Stack, world: &mut World, owner: Option<EntityRef>) {
        match (owner, self.edits.score) {
            (Some(entity), _) => world.write(stack.context().content(), entity, self.edits.fields()),
            (None, Some(score)) => world.globals.score = Value::of_scalar(score),
            (None, None) => {}
        }
        if let Some(ambient) = self.edits.ambient {
            world.globals.ambient = Some(ambient);
        }
        if let Some(phase) = self.edits.phase {
            world.write_phase(owner, phase);
        }
        for &StateEdit { field, value, index } in &self.state {
            let slot = Slot { owner: owner.map_or(Handle::WORLD, |entity| entity.handle), field };
            store_state(stack, slot, &mut world.state_mut(owner)[field], value, index);
        }
    }
}

/// What the key at `key` means in a table of fields for a type.
#[inline]
pub fn destination(stack: Stack, kind: usize, key: Index, is_fan: bool) -> Result<Destination, Fault> {
    if is_fan && let Some(option) = stack.text(key).and_then(|name| FanOption::named(str::from_utf8(&name).ok()?)) {
        return Ok(Destination::Setting(Setting::Fan(option)));
    }
    match stack.context().loaded().members.kinds[kind].find(stack, key) {
        Some(Member::Part(part)) => Ok(Destination::Setting(Setting::Part(kind, part))),
        Some(Member::State(field)) => Ok(Destination::State(field.into())),
        Some(Member::Property(index)) if ENTITY_PROPERTIES[usize::from(index)].name == "phase" => {
            Ok(Destination::Setting(Setting::Phase(Some(kind))))
        }
        Some(Member::Property(_) | Member::Method(_)) => Err(read_only(stack, key)),
        None => Err(unknown_member(stack, Owner::Kind(kind), key, Some(key + 1))),
    }
}
