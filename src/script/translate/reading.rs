//! Fills a register from the rows' own entities.

use super::atom::{Atom, LARGEST_INTEGER};
use super::evaluate::Block;
use super::register::{EVERY_LANE, Mask, Register, first_lanes, lane_for, lanes_in, mask_where};
use crate::content::{Content, Field, Group, Holds, NONE, WriteEffect};
use crate::script::context::Registry;
use crate::script::value::Object;
use crate::values::color_name;
use crate::world::{ENTITY_PROPERTIES, EntityRef, Reading, Slot, Value, World};

type Read<'r> = dyn for<'a> Fn(&'a World, &'a Content, EntityRef) -> Reading<'a> + 'r;

#[inline(never)]
pub fn own(out: &mut Register, group: Group, block: &Block) {
    let world = block.stack.context().world.borrow();
    let handles = &world.tables[block.kind].ids[block.rows.clone()];
    out.fill(block.lanes, |lane| match group {
        Group::Entity => Some(Atom::entity(handles[lane])),
        _ => Some(Atom::Object(Object::Group(handles[lane], group).bits())),
    });
}

#[inline(always)]
pub fn field(out: &mut Register, field: Field, wanted: Mask, block: &mut Block) {
    if field.effect() == WriteEffect::Polar || !matches!(field.def().holds, Holds::Number { .. }) {
        return row_by_row(out, wanted, block, &|world, _, entity| world.read(entity, field));
    }
    let world = block.stack.context().world.borrow();
    let table = &world.tables[block.kind];
    match table.column(field) {
        Some(column) => out.lanes[..block.rows.len()].copy_from_slice(&column[block.rows.clone()]),
        None => out.lanes.fill(table.layout.default_of(field)),
    }
    out.clear_masks();

    let bit = field.integer_bit();
    let mut floats = 0;
    for (lane, &marks) in table.integer_marks()[block.rows.clone()].iter().enumerate() {
        floats |= Mask::from(!marks & bit != 0) << lane;
    }
    let unset = if field.default() == NONE { mask_where(|lane| out.lanes[lane] == NONE) } else { 0 };
    out.mark_as_integers_if_whole(block.lanes & !floats & !unset);
    for lane in lanes_in(unset & block.lanes) {
        out.put(lane, Some(Atom::Nil));
    }
}

#[inline(always)]
pub fn read_back(out: &mut Register, field: Field, written: &Register) {
    out.lanes = written.lanes;
    out.clear_masks();
    out.failed = written.words;
    out.mark_as_integers_if_whole(if field.integer_bit() == 0 { EVERY_LANE } else { written.integers });
}

#[inline(always)]
pub fn property(out: &mut Register, index: usize, wanted: Mask, block: &mut Block) {
    let property = &ENTITY_PROPERTIES[index];
    let context = block.stack.context();
    context.observed.clock.update(|before| before || property.goes_by_the_clock());
    if property.name != "age" {
        return row_by_row(out, wanted, block, &property.read);
    }

    let world = context.world.borrow();
    for (age, born) in out.lanes.iter_mut().zip(&world.tables[block.kind].born[block.rows.clone()]) {
        *age = f64::from(world.globals.tick - born);
    }
    out.clear_masks();
    out.integers = first_lanes(block.rows.len());
}

#[inline(never)]
fn row_by_row(out: &mut Register, wanted: Mask, block: &mut Block, read: &Read<'_>) {
    let context = block.stack.context();
    let world = context.world.borrow();
    let table = &world.tables[block.kind];
    let mut last_name = None;
    out.fill(wanted, |lane| match read(&world, context.content(), table.entity(block.rows.start + lane)) {
        Reading::Plain(value) => Atom::of_value(value),
        // Only Lua knows whose line is reading.
        Reading::Text(name) if world.schema.scopes.is_shared(name) => None,
        Reading::Text(name) => match last_name {
            Some((last, atom)) if std::ptr::eq(last, name) => atom,
            _ => last_name.insert((name, block.numbering.text(name.as_bytes()))).1,
        },
        Reading::Color(color) => block.numbering.text(color_name(color).as_bytes()),
        Reading::Camera | Reading::Cameras(_) => None,
    });
}

#[inline(never)]
pub fn state(out: &mut Register, field: usize, block: &mut Block) {
    let mut world = block.stack.context().world.borrow_mut();
    let table = &mut world.tables[block.kind];
    let (values, stride) = table.state_of_rows(block.rows.clone());
    // The masks are kept out of the register until the end, where they would have to go through memory for each lane.
    let [mut integers, mut texts, mut others] = [0; 3];
    for (lane, (number, row)) in out.lanes.iter_mut().zip(values.chunks_exact(stride)).enumerate() {
        match row[field] {
            Value::Float(float) => *number = float,
            Value::Int(integer) if integer.unsigned_abs() <= LARGEST_INTEGER as u64 => {
                *number = integer as f64;
                integers |= 1 << lane;
            }
            Value::Boxed(hint) if let Some(text) = block.numbering.text_by(hint) => {
                *number = lane_for(Atom::Text(text));
                texts |= 1 << lane;
            }
            _ => others |= 1 << lane,
        }
    }
    out.clear_masks();
    out.integers = integers;
    out.words = texts;

    for lane in lanes_in(others & block.lanes) {
        let row = block.rows.start + lane;
        let slot = Slot { owner: table.ids[row], field };
        match &mut table.state_mut(row)[field] {
            boxed @ Value::Boxed(_) => out.put(lane, unbox(boxed, slot, block)),
            plain => out.put(lane, Atom::of_value(*plain)),
        }
    }
}

/// Fetches a string or table from Lua. The field then remembers a string's number until it is next written.
#[cold]
fn unbox(stored: &mut Value, slot: Slot, block: &mut Block) -> Option<Atom> {
    let atom = block.numbering.atom_at(block.stack, block.stack.push_from(Registry::Boxed, slot.key()));
    block.stack.pop(1);
    match atom {
        Some(Atom::Text(text)) => *stored = Value::Boxed(block.numbering.hint_for(text)),
        _ => block.answers.work += 1,
    }
    atom
}
