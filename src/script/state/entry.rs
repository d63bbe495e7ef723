//! One entity as a table in the memory of its scene: `{ fields =, state =, cleared =, phase =, at_rest = }`.
//!
//! It is a stored format, as a part of `saved`. Whatever no longer fits the type is left out when it is read.

use super::{push_state, store_state};
use crate::content::{Field, Group, Hook, NONE, Outsider, WriteEffect};
use crate::digest::Digest;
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

/// Changes whenever the entry would. It is odd if the entity has a table, which the entry shares.
pub fn digest(stack: Stack, entity: EntityRef) -> u64 {
    let context = stack.context();
    let world = context.world.borrow();
    let table = world.table(entity);
    let mut digest = Digest::default();
    for &field in Field::ALL.iter().filter(|field| field.def().group.is_some()) {
        digest.number(table.get(field, entity.row));
    }
    digest.bytes(world.phase(Some(entity)).map_or(&[], |phase| phase.name.as_bytes()));
    digest.word(world.is_animation_done(context.content(), entity).into());
    let mut has_a_table = false;
    for (field, &value) in table.state(entity.row).iter().enumerate() {
        push_state(stack, Slot { owner: entity.handle, field }, value);
        has_a_table |= stack.is_table(-1);
        match stack.scalar(-1).get() {
            Scalar::Nil => digest.word(0),
            Scalar::Bool(flag) => digest.word(1 + u64::from(flag)),
            Scalar::Int(number) => digest.word(!(number as u64)),
            Scalar::Float(number) => digest.number(number),
            Scalar::Text(text) => digest.bytes(text.as_bytes()),
            _ => digest.word(stack.pointer(-1).map_or(0, |object| object.birth())),
        }
        stack.pop(1);
    }
    digest.finish() << 1 | u64::from(has_a_table)
}

/// `given` has the fields that the map sets.
pub fn push(stack: Stack, entity: EntityRef, given: &[Field]) {
    let content = stack.context().content();
    let world = stack.context().world.borrow();
    let table = world.table(entity);
    let entry = stack.push_table(0, 4);

    let fields = stack.push_table(0, 4);
    let has_on_spawn = content.kinds[entity.kind()].has_hook(Hook::Spawn);
    for (field, name) in named_fields() {
        let is_set_up = given.contains(&field) || (has_on_spawn && field.def().group == Some(Group::Entity));
        let differs = table.get(field, entity.row) != table.layout.default_of(field);
        // The velocity has these two already, but for the speed that a seeker would like to have.
        let is_implied = field.effect() == WriteEffect::Polar
            && (field != Field::Speed || table.get(Field::SeekTarget, entity.row) == NONE);
        if (differs || is_set_up || field.effect() == WriteEffect::Position) && !is_implied {
            match world.read(entity, field) {
                Reading::Plain(Value::Nil) => stack.push_bool(false),
                Reading::Text(text) => stack.push_str(text),
                reading => stack.push_reading(reading),
            }
            stack.set_field(fields, &name);
        }
    }
    stack.set_field(entry, "fields");

    let [state, cleared] = [stack.push_table(0, 0), stack.push_table(0, 0)];
    for (field, (declared, &value)) in table.layout.state.iter().zip(table.state(entity.row)).enumerate() {
        push_state(stack, Slot { owner: entity.handle, field }, value);
        if value == Value::Nil {
            stack.put(cleared, &declared.name, Scalar::Bool(true));
        }
        // An entity or a task does not outlast the scene.
        if Object::at(stack, -1).is_some() { stack.pop(1) } else { stack.set_field(state, &declared.name) }
    }
    stack.set_field(entry, "cleared");
    stack.set_field(entry, "state");
    if let Some(phase) = world.phase(Some(entity)) {
        stack.put(entry, "phase", Scalar::Text(&phase.name));
    }
    stack.put(entry, "at_rest", Scalar::Bool(world.is_animation_done(content, entity)));
}

pub fn restore(stack: Stack, entity: EntityRef, entry: Index) {
    let content = stack.context().content();
    let mut world = stack.context().world.borrow_mut();
    let kind = entity.kind();
    let layout = &content.schema.kinds[kind];
    let base = stack.top();
    let [fields, state, cleared] = ["fields", "state", "cleared"].map(|name| stack.push_field(entry, name));
    if ![fields, state, cleared].into_iter().all(|part| stack.is_table(part)) {
        return stack.set_top(base);
    }

    for (field, name) in named_fields() {
        if !stack.is_nil(stack.push_field(fields, &name))
            && let Ok(value) = content.check_field(kind, field, stack.scalar(-1).get(), Outsider)
            && content.check_look(kind, world.table(entity).sprite(entity.row), &[value]).is_ok()
        {
            world.write(content, entity, &[value]);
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
        }
        stack.set_top(cleared);
    }
    if let Ok(phase) = layout.phase_named(stack.scalar(stack.push_field(entry, "phase")).get()) {
        world.start_phase(Some(entity), phase);
    }
    if stack.is_truthy(stack.push_field(entry, "at_rest")) {
        world.finish_animation(content, entity);
    }
    stack.set_top(base);
}
