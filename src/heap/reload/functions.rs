//! Finds the new code of each function, among those that are written in the new code of the function around it.

use super::alignment::{Alignment, Signs};
use super::listing::{Listed, Listing};
use crate::digest::Digest;
use crate::heap::bytecode::{self as code, Function};
use crate::heap::item::Id;
use rustc_hash::FxHashMap;

/// Is given the side, a function, and the name that it is given to.
type Sign<'a> = &'a dyn Fn(usize, &Listed, Option<u64>) -> Option<u64>;

/// `of_paired` has the code of the functions that the two loads hold under the same names.
pub fn find(old: &Listing, new: &Listing, of_paired: &FxHashMap<Id, Id>) -> FxHashMap<Id, Id> {
    let new_files: FxHashMap<u64, Id> = new.program.files.iter().map(|file| (file.name, file.code)).collect();
    let mut pending: Vec<(Id, Id)> =
        old.program.files.iter().filter_map(|file| Some((file.code, *new_files.get(&file.name)?))).collect();
    let mut codes = FxHashMap::default();
    while let Some((old_code, new_code)) = pending.pop() {
        codes.insert(old_code, new_code);
        let parents = [&old.functions[&old_code], &new.functions[&new_code]];
        let alignment = align_children([old, new], parents, of_paired);
        for (at, &child) in parents[0].children.iter().enumerate() {
            pending.extend(alignment.partner(at).map(|partner| (child, parents[1].children[partner])));
        }
    }
    codes
}

fn align_children(listings: [&Listing; 2], parents: [&Listed; 2], of_paired: &FxHashMap<Id, Id>) -> Alignment {
    let names = parents.map(names_of_children);
    let signs = |sign: Sign| -> Signs {
        [0, 1].map(|side| {
            let children = parents[side].children.iter().zip(&names[side]);
            children.map(|(child, &name)| sign(side, &listings[side].functions[child], name)).collect()
        })
    };
    let mut alignment = Alignment::new(parents.map(|parent| parent.children.len()));
    alignment.match_anywhere(&signs(&|_, child, name| Some(child.hash ^ name.unwrap_or(0))));
    alignment.match_anywhere(&signs(&|side, child, _| {
        let in_the_new = if side == 0 { of_paired.get(&child.id) } else { Some(&child.id) };
        in_the_new.map(|id| id.0.into())
    }));
    alignment.match_anywhere(&signs(&|_, _, name| name));
    alignment.match_anywhere(&signs(&|_, child, _| Some(child.hash)));
    alignment.match_in_place(&signs(&|_, _, name| name.is_none().then_some(0)));
    alignment
}

/// The local or the field that each is given to.
fn names_of_children(parent: &Listed) -> Vec<Option<u64>> {
    let function = &parent.function;
    let locals: FxHashMap<usize, &[u8]> = function.locals.iter().map(|local| (local.scope.start, local.name)).collect();
    let mut names = vec![None; parent.children.len()];
    for (pc, instruction) in function.instructions.iter().enumerate() {
        if instruction.code() == code::CLOSURE {
            let name = locals.get(&(pc + 1)).copied().or_else(|| field_set_at(function, pc + 1));
            names[instruction.bx()] = name.map(|name| Digest::of(0, name));
        }
    }
    names
}

fn field_set_at<'a>(function: &Function<'a>, pc: usize) -> Option<&'a [u8]> {
    let instruction = function.instructions.get(pc)?;
    let is_set = matches!(instruction.code(), code::SET_FIELD | code::SET_FIELD_OF_CAPTURED);
    function.constants.get(instruction.b()).filter(|_| is_set)?.text()
}
