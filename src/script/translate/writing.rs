//! Checks what a program would write to the rows' own entities, and later writes it.

use super::atom::{Atom, Numbering};
use super::evaluate::Block;
use super::program::{Store, Target};
use super::register::{LANES, Mask, Register, has, lanes_in, mask_where};
use crate::content::{Field, Holds, Outsider, WriteEffect};
use crate::cpu::vectorised;
use crate::script::context::Stack;
use crate::script::state::store_state;
use crate::script::value::Object;
use crate::values::Scalar;
use crate::world::{BlockWrite, Slot, Table, Value, World};

/// The lanes that a program cannot write to a state field. NaN is among them, since its sign may differ from Lua's.
#[inline(always)]
pub fn not_data(register: &Register) -> Mask {
    let mut refused = mask_where(|lane| register.lanes[lane].is_nan());
    for lane in lanes_in(register.words) {
        let is_data = match register.atom(lane) {
            Atom::Table(_) | Atom::Function(_) => false,
            object @ Atom::Object(_) => matches!(object.as_object(), Some(Object::Entity(_))),
            _ => true,
        };
        refused |= Mask::from(!is_data) << lane;
    }
    refused
}

/// Turns what a script gives a field into what the field stores.
#[inline(always)]
pub fn make_storable(out: &mut Register, field: Field, given: &Register, wanted: Mask, block: &Block) {
    out.lanes = given.lanes;
    out.integers = given.integers;
    out.failed = 0;
    let mut unchecked = wanted;
    if let Holds::Number { least, most } = field.def().holds {
        // The order of deaths is part of the game, so Lua sees to those.
        let least = if field.effect() == WriteEffect::Health { f64::MIN_POSITIVE } else { least };
        let fits = mask_where(|lane| (given.lanes[lane] >= least) & (given.lanes[lane] <= most));
        out.failed = !fits & !given.words;
        unchecked &= given.words;
    }
    if unchecked != 0 {
        check_lane_by_lane(out, field, given, unchecked, block);
    }
}

#[inline(never)]
fn check_lane_by_lane(out: &mut Register, field: Field, given: &Register, lanes: Mask, block: &Block) {
    let context = block.stack.context();
    let content = context.content();
    let world = context.world.borrow();
    let check = |atom: Atom, shown: Option<usize>| {
        let given = block.numbering.scalar(atom)?;
        // Such a name may not read back as it is written here.
        if matches!(given, Scalar::Text(name) if name.contains(':')) {
            return None;
        }
        let value = content.check_field(block.kind, field, given, Outsider).ok()?;
        content.check_look(block.kind, shown, &[value]).ok()?;
        Some(value.stored)
    };
    // Rows mostly choose between two values, and a name takes a search.
    let mut recent = [None; 2];
    for lane in lanes_in(lanes) {
        let shown = field.is_part_of_the_look().then(|| world.tables[block.kind].sprite(block.rows.start + lane));
        let case = (given.atom(lane), shown.flatten());
        let known = recent.iter().flatten().find(|&&(known, _)| known == case).map(|&(_, stored)| stored);
        let stored = known.unwrap_or_else(|| {
            let stored = check(case.0, case.1);
            recent = [Some((case, stored)), recent[0]];
            stored
        });
        match stored {
            Some(stored) => out.lanes[lane] = stored,
            None => out.failed |= 1 << lane,
        }
    }
}

/// The rows of a block whose turns are carried out.
pub struct Finished<'a> {
    pub stack: Stack<'a>,
    pub numbering: &'a Numbering,
    pub kind: usize,
    /// That of lane 0.
    pub first_row: usize,
    pub lanes: Mask,
}

vectorised! {
    targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt");
    fn store_all(stores: &[Store], registers: &[Register], finished: &Finished, world: &mut World) {
        for store in stores {
            let lanes = finished.lanes & registers[store.when].truthy;
            let value = &registers[store.value];
            match store.target {
                _ if lanes == 0 => {}
                Target::Field(field) => store_field(world, field, value, lanes, finished),
                Target::State(field) => store_state_field(&mut world.tables[finished.kind], field.into(), value, lanes, finished),
            }
        }
    }
}

pub fn carry_out(stores: &[Store], registers: &[Register], finished: &Finished, world: &mut World) {
    store_all(stores, registers, finished, world);
}

#[inline(always)]
fn store_field(world: &mut World, field: Field, value: &Register, lanes: Mask, finished: &Finished) {
    let block =
        BlockWrite { field, first_row: finished.first_row, lanes, values: &value.lanes, integers: value.integers };
    world.write_block(finished.stack.context().content(), finished.kind, &block);
}

#[inline(never)]
fn store_state_field(table: &mut Table, field: usize, value: &Register, lanes: Mask, finished: &Finished) {
    let end = finished.first_row + LANES - lanes.leading_zeros() as usize;
    let (values, stride) = table.state_of_rows(finished.first_row..end);
    let mut others = lanes & value.words;
    for lane in lanes_in(lanes & !value.words) {
        let number = value.lanes[lane];
        match &mut values[lane * stride + field] {
            Value::Boxed(_) => others |= 1 << lane,
            stored if has(value.integers, lane) => *stored = Value::Int(number as i64),
            stored => *stored = Value::Float(number),
        }
    }
    for lane in lanes_in(others) {
        let row = finished.first_row + lane;
        let slot = Slot { owner: table.ids[row], field };
        store_any(&mut table.state_mut(row)[field], slot, value.atom(lane), finished);
    }
}

/// For where Lua may have to take a string, or to let go of something.
fn store_any(stored: &mut Value, slot: Slot, atom: Atom, Finished { stack, numbering, .. }: &Finished) {
    let value = match (atom, *stored) {
        (Atom::Text(new), Value::Boxed(hint)) if numbering.text_by(hint) == Some(new) => return,
        (Atom::Text(text), _) => {
            let index = numbering.push(*stack, atom);
            store_state(*stack, slot, stored, Value::Boxed(numbering.hint_for(text)), index);
            return stack.pop(1);
        }
        (Atom::Nil, _) => Value::Nil,
        (Atom::Bool(flag), _) => Value::Bool(flag),
        (Atom::Int(number), _) => Value::Int(number),
        (Atom::Float(bits), _) => Value::Float(f64::from_bits(bits)),
        (Atom::Object(bits), _) => Value::Entity(Object::handle_in(bits)),
        (Atom::Table(_) | Atom::Function(_), _) => unreachable!("`not_data` has refused these"),
    };
    store_state(*stack, slot, stored, value, 0);
}
