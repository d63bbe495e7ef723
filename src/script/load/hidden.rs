//! Notices changes to what was made while the scripts loaded, which could not be rewound.

use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::{Pos, Sources, Token, tokens};
use crate::script::context::Stack;
use crate::script::lua::{Index, Type};
use rustc_hash::FxHashSet;
use std::rc::Rc;

const MOST_REPORTED: usize = 20;

/// The variable through which something is reached.
pub struct Variable {
    pub name: String,
    /// Near where it is used. Line 0 means a global, in this script or any later one.
    pub pos: Pos,
}

/// What holds the values that are watched, by its slot in the registry.
#[derive(Clone, Copy)]
pub enum Holder {
    Table(u32),
    Captured { function: u32, number: Index },
}

pub struct Watched {
    variable: Rc<Variable>,
    holder: Holder,
    digest_at_load: u64,
}

impl Watched {
    pub fn new(stack: Stack, holder: Holder, variable: Rc<Variable>) -> Self {
        Self { variable, holder, digest_at_load: digest(stack, holder) }
    }
}

/// A number that differs for different values, as good as always.
fn identity(stack: Stack, index: Index) -> u64 {
    const NIL: u64 = 0xfeed_0000_0000_0000;
    match stack.type_of(index) {
        Type::Text => stack.text(index).map_or(0, |text| Digest::of(1, &text)),
        Type::Number => match stack.as_integer(index) {
            Some(whole) => whole as u64,
            None => stack.as_number(index).map_or(0, f64::to_bits),
        },
        Type::Nil => NIL,
        Type::Bool => NIL + 1 + u64::from(stack.is_truthy(index)),
        _ => stack.address(index) as u64,
    }
}

/// Of a variable's value, or of a table's own entries in any order.
fn digest(stack: Stack, holder: Holder) -> u64 {
    let base = stack.top();
    let mut sum = 0u64;
    match holder {
        Holder::Captured { function, number } => {
            stack.push_registered(function);
            if stack.push_captured(base + 1, number).is_some() {
                sum = identity(stack, -1);
            }
        }
        Holder::Table(slot) => {
            stack.push_registered(slot);
            // The walk fails only on a full stack, and this one is nearly empty.
            let _ = stack.each(base + 1, |key| {
                sum = sum.wrapping_add(Digest::of(identity(stack, key), &identity(stack, key + 1).to_le_bytes()));
                Ok(())
            });
        }
    }
    stack.set_top(base);
    sum
}

/// A warning for each variable that is no longer as it was when the scripts had loaded.
pub fn changed(stack: Stack, watched: &[Watched]) -> Vec<Fault> {
    let mut named = FxHashSet::default();
    watched
        .iter()
        .filter(|watched| digest(stack, watched.holder) != watched.digest_at_load)
        .map(|watched| &*watched.variable)
        .filter(|variable| named.insert((&variable.name, variable.pos.script)))
        .take(MOST_REPORTED)
        .map(|variable| warning(&stack.context().sources, variable))
        .collect()
}

fn warning(sources: &Sources, variable: &Variable) -> Fault {
    let Variable { name, pos } = variable;
    let first = pos.script as usize;
    let end = if pos.line == 0 { sources.scripts.len() } else { first + 1 };
    let declared = (first..end).find_map(|script| declaration_in(sources, script, variable));
    let message =
        format!("`{name}` changed during play, but is not part of the world, so it cannot be rewound or reloaded");
    let help = "keep it in the `state` of the game or of an entity".to_owned();
    sources.place(Fault::new(message).about(name).with_help(help).warning(), declared.unwrap_or(*pos), "")
}

/// The last `local` of the variable's name before its use, or else the name's first mention.
fn declaration_in(sources: &Sources, script: usize, variable: &Variable) -> Option<Pos> {
    let tokens = tokens(&sources.scripts.get(script)?.text);
    let is_declaration =
        |pair: &&[Token]| pair[0].text == "local" && pair[1].text == variable.name && pair[1].line <= variable.pos.line;
    let declaration = tokens.windows(2).rfind(is_declaration).map(|pair| &pair[1]);
    let token = declaration.or_else(|| tokens.iter().find(|token| token.text == variable.name))?;
    Some(Pos { script: script as u32, line: token.line })
}
