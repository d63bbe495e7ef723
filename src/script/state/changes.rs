//! What play has changed of an entity since it was spawned. Only that is remembered, so the rest follows the scripts.

use super::push_state;
use crate::content::{Field, NONE, WriteEffect};
use crate::digest::Digest;
use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::values::{Data, DataValue, Scalar};
use crate::world::{EntityRef, Reading, Slot, Value};

/// A table with more values than this, or one that holds itself, always counts as changed.
const MOST_VALUES: usize = 1000;
const MOST_DEPTH: usize = 16;
/// In place of the hash of something that counts as changed, whatever it holds.
const CHANGED: u64 = u64::MAX;

/// One thing that can be remembered of an entity.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Field(Field),
    /// By its index.
    State(usize),
    Phase,
    AtRest,
}

/// For each aspect that is not as its type declares it, hashes of its name and its value. They outlast a reload.
pub type Marks = [(u64, u64)];

impl Aspect {
    fn key(self, stack: Stack, kind: usize) -> u64 {
        match self {
            Self::State(index) => {
                Digest::of(0, stack.context().content().schema.kinds[kind].state[index].name.as_bytes())
            }
            Self::Field(field) => field as u64 + 2,
            Self::Phase => 0,
            Self::AtRest => 1,
        }
    }
}

/// `None` for a table that is too large.
fn hash_at(stack: Stack, index: Index, depth: usize, room: &mut usize) -> Option<u64> {
    *room = room.checked_sub(1).filter(|_| depth < MOST_DEPTH)?;
    Some(match stack.scalar(index).get() {
        Scalar::Nil => 0,
        Scalar::Bool(flag) => 1 + u64::from(flag),
        Scalar::Int(number) => Digest::of(3, &number.to_le_bytes()),
        Scalar::Float(number) => Digest::of(4, &(number + 0.0).to_le_bytes()),
        Scalar::Text(text) => Digest::of(5, text.as_bytes()),
        Scalar::Function | Scalar::Other(_) => stack.pointer(index).map_or(6, |object| object.birth()),
        Scalar::Table => {
            // The entries come in any order, so they are summed.
            let mut sum = Some(7u64);
            let add = |key: Index| {
                sum = sum.and_then(|sum| {
                    let [key, value] = [key, key + 1].map(|index| hash_at(stack, index, depth + 1, room));
                    Some(sum.wrapping_add(Digest::of(key?, &value?.to_le_bytes())))
                });
                Ok(())
            };
            stack.each(index, add).ok()?;
            sum?
        }
    })
}

fn is_the_default(stack: Stack, index: Index, value: Value, default: &Data) -> bool {
    match &default.value {
        DataValue::Text(text) => stack.text(index).is_some_and(|own| *own == *text.as_bytes()),
        DataValue::Function(callback) => stack.raw(index) == stack.registered(callback.slot),
        _ => !matches!(value, Value::Boxed(_)) && value == Value::of_data(default),
    }
}

/// Gives `None` as the hash of each aspect that is as the type declares it.
fn each_aspect(stack: Stack, entity: EntityRef, mut visit: impl FnMut(Aspect, Option<u64>)) {
    let context = stack.context();
    let world = context.world.borrow();
    let table = world.table(entity);
    let seeks = table.get(Field::SeekTarget, entity.row) != NONE;
    // The velocity has the speed and the direction, but for the speed that a seeker would like to have.
    let is_implied = |field: Field| field.effect() == WriteEffect::Polar && !(field == Field::Speed && seeks);
    for &field in Field::ALL.iter().filter(|&&field| field.def().group.is_some() && !is_implied(field)) {
        let stored = table.get(field, entity.row);
        let hash = || match world.read(entity, field) {
            Reading::Text(name) => Digest::of(0, name.as_bytes()),
            _ => (stored + 0.0).to_bits(),
        };
        visit(Aspect::Field(field), (stored != table.layout.default_of(field)).then(hash));
    }
    for (field, (declared, &value)) in table.layout.state.iter().zip(table.state(entity.row)).enumerate() {
        push_state(stack, Slot { owner: entity.handle, field }, value);
        let index = stack.top();
        let hash = || hash_at(stack, index, 0, &mut { MOST_VALUES }).unwrap_or(CHANGED);
        visit(Aspect::State(field), (!is_the_default(stack, index, value, &declared.default)).then(hash));
        stack.set_top(index - 1);
    }
    visit(Aspect::Phase, world.phase(Some(entity)).map(|phase| Digest::of(0, phase.name.as_bytes())));
    visit(Aspect::AtRest, world.is_animation_done(context.content(), entity).then_some(1));
}

/// For an entity that has just been spawned. What has been `restored` was changed on an earlier visit.
pub fn marks(stack: Stack, entity: EntityRef, restored: &[Aspect]) -> Vec<(u64, u64)> {
    let mut marks = Vec::new();
    each_aspect(stack, entity, |aspect, hash| {
        let hash = if restored.contains(&aspect) { Some(CHANGED) } else { hash };
        marks.extend(hash.map(|hash| (aspect.key(stack, entity.kind()), hash)));
    });
    marks
}

/// The aspects that differ from the marks, and a hash of them, which is 0 for none.
pub fn since(stack: Stack, entity: EntityRef, marks: &Marks) -> (Vec<Aspect>, u64) {
    let mut changed = Vec::new();
    let mut all = 0;
    each_aspect(stack, entity, |aspect, hash| {
        let key = aspect.key(stack, entity.kind());
        let marked = marks.iter().find(|&&(marked, _)| marked == key).map(|&(_, hash)| hash);
        if hash != marked || hash == Some(CHANGED) {
            changed.push(aspect);
            all = Digest::of(all ^ key, &hash.map_or(1, |hash| hash << 1).to_le_bytes());
        }
    });
    (changed, all)
}
