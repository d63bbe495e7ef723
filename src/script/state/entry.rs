//! What has changed of one entity, as a table in the memory of its scene: `{ fields =, state =, cleared =, phase =, at_rest = }`.
//!
//! It is a stored format, as a part of `saved`. Whatever no longer fits the type is left out when it is read.

use super::changes::Aspect;
use super::{push_state, store_state};
use crate::content::{Field, Group, Outsider};
use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::values::Scalar;
use crate::world::{EntityRef, Object, Reading, Slot, Value};

/// The built-in fields that scripts can see, each with its name in an entry.
fn named_fields() -> impl Iterator<Item = (Field, String)> {
    Field::ALL.iter().filter_map(|&field| match field.def().group? {
        Group::Entity => Some((field, field.name().to_owned())),
        group => Some((field, format!("{}.{}", group.name(), field.name()))),
    })
}

pub fn push(stack: Stack, entity: EntityRef, changed: &[Aspect]) {
    let world = stack.context().world.borrow();
    let table = world.table(entity);
    let entry = stack.push_table(0, 4);
    let [fields, state, cleared] = ["fields", "state", "cleared"].map(|name| {
        stack.push_copy(stack.push_table(0, 0));
        stack.set_field(entry, name);
        stack.top()
    });
    for (field, name) in named_fields().filter(|&(field, _)| changed.contains(&Aspect::Field(field))) {
        match world.read(entity, field) {
            Reading::Plain(Value::Nil) => stack.push_bool(false),
            Reading::Text(text) => stack.push_str(text),
            reading => stack.push_reading(reading),
        }
        stack.set_field(fields, &name);
    }
    for &aspect in changed {
        let Aspect::State(field) = aspect else { continue };
        let (name, value) = (&table.layout.state[field].name, table.state(entity.row)[field]);
        push_state(stack, Slot { owner: entity.handle, field }, value);
        if value == Value::Nil {
            stack.put(cleared, name, Scalar::Bool(true));
        }
        // An entity or a task does not outlast the scene.
        if Object::at(stack, -1).is_some() { stack.pop(1) } else { stack.set_field(state, name) }
    }
    if let Some(phase) = world.phase(Some(entity)).filter(|_| changed.contains(&Aspect::Phase)) {
        stack.put(entry, "phase", Scalar::Text(&phase.name));
    }
    stack.put(entry, "at_rest", Scalar::Bool(world.is_animation_done(stack.context().content(), entity)));
    stack.set_top(entry);
}

/// Gives what it has written.
pub fn restore(stack: Stack, entity: EntityRef, entry: Index) -> Vec<Aspect> {
    let mut restored = Vec::new();
    let content = stack.context().content();
    let mut world = stack.context().world.borrow_mut();
    let kind = entity.kind();
    let layout = &content.schema.kinds[kind];
    let base = stack.top();
    let [fields, state, cleared] = ["fields", "state", "cleared"].map(|name| stack.push_field(entry, name));
    if ![fields, state, cleared].into_iter().all(|part| stack.is_table(part)) {
        stack.set_top(base);
        return restored;
    }

    for (field, name) in named_fields() {
        if !stack.is_nil(stack.push_field(fields, &name))
            && let Ok(value) = content.check_field(kind, field, stack.scalar(-1).get(), Outsider)
            && content.check_look(kind, world.table(entity).sprite(entity.row), &[value]).is_ok()
        {
            world.write(content, entity, &[value]);
            restored.push(Aspect::Field(field));
        }
        stack.pop(1);
    }
    for (field, declared) in layout.state.iter().enumerate() {
        let slot = Slot { owner: entity.handle, field };
        let is_cleared = stack.is_truthy(stack.push_field(cleared, &declared.name));
        let kept = stack.push_field(state, &declared.name);
        push_state(stack, slot, world.table(entity).state(entity.row)[field]);
        // A stored table has lost its class.
        if stack.is_table(kept)
            && stack.is_table(kept + 1)
            && !stack.push_metatable(kept)
            && stack.push_metatable(kept + 1)
        {
            stack.set_metatable(kept);
        }
        if is_cleared || !stack.is_nil(kept) {
            store_state(stack, slot, &mut world.state_mut(Some(entity))[field], stack.value(kept), kept);
            restored.push(Aspect::State(field));
        }
        stack.set_top(cleared);
    }
    if let Ok(phase) = layout.phase_named(stack.scalar(stack.push_field(entry, "phase")).get()) {
        world.start_phase(Some(entity), phase);
        restored.push(Aspect::Phase);
    }
    if stack.is_truthy(stack.push_field(entry, "at_rest")) {
        world.finish_animation(content, entity);
    }
    stack.set_top(base);
    restored
}
