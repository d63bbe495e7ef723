//! What a name on an entity or the world comes to, whichever way it is then handed to Lua.

use crate::content::Part;
use crate::script::context::{Context, Member, Stack};
use crate::script::state::push_state;
use crate::world::{ENTITY_PROPERTIES, EntityRef, Handle, Object, Reading, Slot, Value, WORLD_PROPERTIES, World};

pub enum Found<'a> {
    Reading(Reading<'a>),
    State(Slot, Value),
    /// By its slot in the registry.
    Method(u32),
    Object(Object),
}

impl<'a> Found<'a> {
    #[inline(always)]
    pub fn part(world: &'a World, entity: EntityRef, part: Part) -> Self {
        match part {
            Part::Field(field) => Self::Reading(world.read(entity, field)),
            Part::Group(group) => Self::Object(Object::Group(entity.handle, group)),
        }
    }

    pub fn push(self, stack: Stack) {
        match self {
            Self::Reading(reading) => stack.push_reading(reading),
            Self::State(slot, value) => push_state(stack, slot, value),
            Self::Method(slot) => stack.push_registered(slot),
            Self::Object(object) => object.push(stack),
        }
    }
}

#[inline(always)]
pub fn of_entity<'a>(context: &'a Context, world: &'a World, entity: EntityRef, member: Member) -> Found<'a> {
    match member {
        Member::Part(part) => Found::part(world, entity, part),
        Member::State(field) => {
            let slot = Slot { owner: entity.handle, field: field.into() };
            Found::State(slot, world.table(entity).state(entity.row)[slot.field])
        }
        Member::Method(slot) => Found::Method(slot),
        Member::Property(index) => {
            let property = &ENTITY_PROPERTIES[usize::from(index)];
            context.observed.clock.update(|before| before || property.goes_by_the_clock());
            Found::Reading((property.read)(world, context.content(), entity))
        }
    }
}

#[inline]
pub fn of_world<'a>(context: &'a Context, world: &'a World, member: Member) -> Option<Found<'a>> {
    Some(match member {
        Member::Method(slot) => Found::Method(slot),
        Member::State(field) => {
            let slot = Slot { owner: Handle::WORLD, field: field.into() };
            note_saved(context, slot);
            Found::State(slot, world.state[slot.field])
        }
        Member::Property(index) => {
            let property = &WORLD_PROPERTIES[usize::from(index)];
            if property.name == "tick" {
                context.observed.clock.set(true);
                context.observed.tick.set(true);
            }
            Found::Reading(match context.shown_tick.get().filter(|_| property.name == "tick") {
                Some(tick) => Reading::Plain(Value::Int(tick.into())),
                None => (property.read)(world, context.content(), ()),
            })
        }
        Member::Part(_) => return None,
    })
}

#[inline]
pub fn note_saved(context: &Context, slot: Slot) {
    if context.content().schema.saved == Some(slot.field) && !context.is_read_only() {
        context.has_touched_saved.set(true);
    }
}
