//! Notices changes to what was made while the scripts loaded, which could not be rewound.

use super::vm::{Stack, Type};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::{Pos, tokens};
use rustc_hash::FxHashSet;
use std::ffi::c_int;
use std::rc::Rc;

/// The variable through which something is reached.
pub struct Variable {
    pub name: String,
    /// Near where it is used.
    pub pos: Pos,
}

pub struct Watched {
    variable: Rc<Variable>,
    /// A registered table, or a function and the number of its captured variable.
    holder: (u32, Option<c_int>),
    digest: u64,
}

impl Watched {
    pub fn new(stack: Stack, holder: (u32, Option<c_int>), variable: Rc<Variable>) -> Self {
        Self { variable, holder, digest: digest(stack, holder) }
    }
}

fn identity(stack: Stack, index: c_int) -> u64 {
    match stack.type_of(index) {
        Type::Text => Digest::of(1, stack.bytes(index).unwrap_or_default()),
        Type::Number => stack
            .as_integer(index)
            .map_or_else(|| stack.as_number(index).unwrap_or(0.0).to_bits(), |whole| whole as u64),
        Type::Nil => 0xfeed_0000_0000_0000,
        Type::Bool => 0xfeed_0000_0000_0001 + u64::from(stack.truthy(index)),
        _ => stack.address(index) as u64,
    }
}

/// Of a variable's value, or of a table's own entries in any order.
fn digest(stack: Stack, (number, captured): (u32, Option<c_int>)) -> u64 {
    stack.push_registered(number);
    let (holder, mut sum) = (stack.top(), 0u64);
    match captured {
        Some(index) => sum = stack.push_captured(holder, index).map_or(0, |_| identity(stack, holder + 1)),
        None => drop(stack.each(holder, |key| {
            sum = sum.wrapping_add(Digest::of(identity(stack, key), &identity(stack, key + 1).to_le_bytes()));
            Ok(())
        })),
    }
    stack.set_top(holder - 1);
    sum
}

/// A warning for each variable that is no longer as it was when the scripts had loaded.
pub fn changed(stack: Stack, watched: &[Watched]) -> Vec<Fault> {
    let (sources, mut named) = (&stack.host().sources, FxHashSet::default());
    let changed = watched.iter().filter(|watched| digest(stack, watched.holder) != watched.digest);
    let warn = |Variable { name, pos }: &Variable| {
        let declared = |script: usize| {
            let tokens = tokens(&sources.scripts.get(script)?.text);
            let uses = || tokens.iter().enumerate().filter(|(_, token)| token.text == name);
            let is_local = |&(at, token): &(usize, &crate::pack::Token)| {
                token.line <= pos.line && at > 0 && tokens[at - 1].text == "local"
            };
            uses().rfind(is_local).or(uses().next()).map(|(_, token)| Pos { script: script as u32, line: token.line })
        };
        let in_pack = (pos.script as usize..sources.scripts.len()).take(if pos.line == 0 { usize::MAX } else { 1 });
        let fault = Fault::new(format!(
            "`{name}` changed during play, but is not part of the world, so it cannot be rewound or reloaded"
        ));
        let fault = fault.with_help("keep it in the `state` of the game or of an entity".to_owned()).warning();
        sources.place(fault, in_pack.filter_map(declared).next().unwrap_or(*pos), "")
    };
    changed
        .map(|watched| &*watched.variable)
        .filter(|variable| named.insert((&variable.name, variable.pos.script)))
        .take(20)
        .map(warn)
        .collect()
}
