//! What a callback is translated into: a list of operations without jumps, each of which fills one register.

use super::arithmetic::Operator;
use super::atom::Atom;
use super::cached_read::ReadKind;
use crate::content::{Destination, Field, Group, WriteEffect};
use crate::pack::Pos;
use std::collections::BTreeSet;

/// The place of a node in its program, and so of its register.
pub type Id = usize;

// Every program begins with these constants.
/// `true`, which as a condition holds for every row.
pub const ALWAYS: Id = 0;
pub const NEVER: Id = 1;
pub const NIL: Id = 2;
pub const FIRST_CONSTANTS: [Atom; 3] = [Atom::Bool(true), Atom::Bool(false), Atom::Nil];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(Atom),

    // The row's own entity, as it is before its turn.
    /// `self`, `self.motion` and so on.
    Own(Group),
    Field(Field),
    State(u16),
    /// By its place in [`ENTITY_PROPERTIES`](crate::world::ENTITY_PROPERTIES).
    Property(u8),

    // The rest of the game.
    Ask(ReadKind),
    /// `world:nearest` for the selector with this number. Its inputs are x, y, the range and the exception.
    Nearest(usize),
    /// The first result of `world:raycast`, likewise. Its inputs are the two ends.
    Raycast(usize),
    /// `world:tile` in any layer. Its inputs are x and y.
    Tile,
    /// The shot with this number. Its inputs are the shooter's x and y.
    Fire(usize),
    /// The table with this number, which only Lua would make.
    NewTable(usize),
    /// The row's draw with this number: a whole number between its two inputs, or else a share of 1.
    Random {
        draw: u32,
        is_whole: bool,
    },

    Arithmetic(Operator),
    /// The second input where the first is truthy, and the third elsewhere.
    Choose,
    /// A number that was written to a field, as it reads afterwards.
    ReadBack(Field),

    // Conditions.
    Less,
    LessOrEqual,
    /// As `rawequal`.
    Equal,
    IsInteger,
    And,
    Or,
    Not,

    // These are only there to fail.
    Fail,
    /// Where both inputs are tables, since `==` may then call a script.
    NotBothTables,
    /// Where a state field could not hold the input, or where writing it takes Lua.
    Data,
    /// The same for a built-in field. Its lanes are what the field stores.
    Storable(Field),
}

impl Op {
    /// Whether its result is the same for all rows if its inputs are.
    pub fn can_be_shared(self) -> bool {
        match self {
            Self::Own(_) | Self::Field(_) | Self::State(_) | Self::Property(_) => false,
            Self::Nearest(_) | Self::Raycast(_) | Self::Tile | Self::Fire(_) | Self::Random { .. } => false,
            Self::Storable(field) => !field.is_part_of_the_look(),
            _ => true,
        }
    }

    /// Whether it is worked out only for the rows that come to it. For the others, all rows at once is quicker.
    pub fn goes_lane_by_lane(self) -> bool {
        match self {
            Self::Arithmetic(operator) => operator.goes_lane_by_lane(),
            Self::Field(field) => field.effect() == WriteEffect::Polar,
            Self::Storable(field) => field.is_part_of_the_look(),
            Self::Property(_) | Self::Ask(_) | Self::Nearest(_) | Self::Raycast(_) | Self::Tile | Self::Fire(_) => true,
            _ => false,
        }
    }

    pub fn can_fail(self) -> bool {
        use Op::{And, Choose, Constant, Equal, IsInteger, NewTable, Not, Or, Own};
        !matches!(self, Constant(_) | NewTable(_) | Own(_) | Choose | Equal | IsInteger | And | Or | Not)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    /// Earlier nodes. Those that the operation has no use for are [`NIL`].
    pub inputs: [Id; 4],
    /// The condition under which its result is needed.
    pub when: Id,
    /// A shared node is the same for all rows, and is worked out only once.
    pub is_shared: bool,
}

/// Why some turns are left to Lua.
#[derive(Clone)]
pub struct Obstacle {
    pub pos: Pos,
    pub reason: String,
}

/// A row for which `node` fails, and `when` holds, takes its whole turn in Lua.
pub struct Check {
    pub node: Id,
    pub when: Id,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Field(Field),
    State(u16),
}

/// A write to the row's own entity. None is carried out until the row has passed all checks.
#[derive(Clone, Copy)]
pub struct Store {
    pub target: Target,
    pub value: Id,
    pub when: Id,
}

/// A call of `self:fire`.
pub struct Shot {
    /// That of the bullets.
    pub kind: usize,
    pub options: Vec<(Destination, Id)>,
    /// A selector.
    pub aimed_at: Option<usize>,
}

#[derive(Default)]
pub struct Program {
    pub nodes: Vec<Node>,
    pub checks: Vec<Check>,
    /// In the order in which the callback writes.
    pub stores: Vec<Store>,
    /// How many random numbers each row draws.
    pub draws: u32,
    /// Whether the callback draws in a branch, so that either the rows that take it must leave, or those that do not.
    pub draws_in_a_branch: bool,
    /// The types among which `world:nearest` and `world:raycast` look.
    pub searched: BTreeSet<usize>,
    /// The types of which it would notice a newcomer.
    pub watched: BTreeSet<usize>,
    pub shots: Vec<Shot>,
}

impl Program {
    /// Whether its results can depend on the turns of other entities.
    pub fn sees_other_turns(&self) -> bool {
        self.nodes.iter().any(|node| {
            matches!(
                node.op,
                Op::Ask(ReadKind::Entry) | Op::Nearest(_) | Op::Raycast(_) | Op::Fire(_) | Op::Random { .. }
            )
        })
    }

    /// Drops the nodes that no check and no store needs.
    pub fn prune(&mut self) {
        let mut is_needed = vec![false; self.nodes.len()];
        is_needed[..FIRST_CONSTANTS.len()].fill(true);
        for root in self.roots() {
            is_needed[*root] = true;
        }
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[id] {
                for input in node.inputs.into_iter().chain([node.when]) {
                    is_needed[input] = true;
                }
            }
        }

        let mut new_ids = Vec::with_capacity(self.nodes.len());
        let mut count = 0;
        for &is_needed in &is_needed {
            new_ids.push(count);
            count += usize::from(is_needed);
        }
        let needed = self.nodes.iter().zip(is_needed).filter(|&(_, is_needed)| is_needed);
        let renumbered =
            |node: &Node| Node { inputs: node.inputs.map(|id| new_ids[id]), when: new_ids[node.when], ..*node };
        self.nodes = needed.map(|(node, _)| renumbered(node)).collect();
        for root in self.roots() {
            *root = new_ids[*root];
        }
    }

    fn roots(&mut self) -> impl Iterator<Item = &mut Id> {
        let of_checks = self.checks.iter_mut().flat_map(|check| [&mut check.node, &mut check.when]);
        let of_shots = self.shots.iter_mut().flat_map(|shot| &mut shot.options).map(|(_, value)| value);
        of_checks.chain(of_shots).chain(self.stores.iter_mut().flat_map(|store| [&mut store.value, &mut store.when]))
    }
}
