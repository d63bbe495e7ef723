//! Makes a program node by node. `walk.rs`, `members.rs` and `calls.rs` say which nodes a callback needs.

use super::arithmetic::Operator;
use super::atom::{Atom, Numbering};
use super::cached_read::ReadKind;
use super::program::{ALWAYS, Check, FIRST_CONSTANTS, Id, NEVER, NIL, Node, Obstacle, Op, Program};
use super::register::lane_for;
use crate::content::{Group, Hook};
use crate::pack::Pos;
use crate::script::context::Stack;
use rustc_hash::{FxHashMap, FxHashSet};

/// Why the rows that come to some instruction must take their turns in Lua.
pub type Reason = String;

pub struct Builder<'a> {
    pub stack: Stack<'a>,
    pub numbering: &'a mut Numbering,
    /// The type whose callbacks these are.
    pub kind: usize,
    pub program: Program,
    /// Whether to count on every row to take the branches that draw random numbers, and not on none.
    pub expects_draws: bool,
    /// The condition under which a row comes to the instruction in hand, and its line.
    pub when: Id,
    pub pos: Pos,
    /// How many instructions have been translated, and how many calls are open.
    pub steps: usize,
    pub depth: usize,
    /// What the script calls some values, for reasons to name.
    pub names: FxHashMap<Id, String>,
    /// What [`guesses`](Self::guesses) has found.
    pub guessed: FxHashMap<Id, Vec<Atom>>,
    /// Once the callback has named it.
    pub fire_method: Option<Atom>,
    /// The entries of each [`Op::NewTable`].
    pub tables: FxHashMap<Id, Vec<(Atom, Id)>>,
    ids: FxHashMap<Node, Id>,
    /// The `node` and `when` of each check.
    checked: FxHashSet<(Id, Id)>,
}

/// Translates all the `on_tick`s of a type into one program. It fails if no row could come to its end.
pub fn translate(
    stack: Stack,
    numbering: &mut Numbering,
    kind: usize,
    expects_draws: bool,
) -> Result<Program, Obstacle> {
    let mut builder = Builder { expects_draws, ..Builder::new(stack, numbering, kind) };
    let declared = &stack.context().content().kinds[kind];
    let arguments = [builder.add(Op::Own(Group::Entity), &[]), builder.constant(Atom::world())];
    for hook in declared.hooks(Hook::Tick) {
        builder.pos = declared.place.pos;
        stack.push_registered(hook.slot);
        let function = builder.numbering.atom_at(stack, stack.top());
        stack.pop(1);
        let function = builder.known(function);
        if let Err(reason) = function.and_then(|function| builder.call(function, &arguments, Some(0))) {
            builder.leave(reason);
            return Err(builder.first_dead_end());
        }
    }
    builder.numbering.keep_all();
    builder.program.prune();
    Ok(builder.program)
}

impl<'a> Builder<'a> {
    fn new(stack: Stack<'a>, numbering: &'a mut Numbering, kind: usize) -> Self {
        let mut builder = Self {
            stack,
            numbering,
            kind,
            program: Program::default(),
            expects_draws: false,
            when: ALWAYS,
            pos: Pos::default(),
            steps: 0,
            depth: 0,
            names: FxHashMap::default(),
            guessed: FxHashMap::default(),
            fire_method: None,
            tables: FxHashMap::default(),
            ids: FxHashMap::default(),
            checked: FxHashSet::default(),
        };
        for atom in FIRST_CONSTANTS {
            builder.constant(atom);
        }
        builder
    }

    /// The first line that no row gets past.
    fn first_dead_end(&self) -> Obstacle {
        let is_dead_end = |check: &&Check| self.op(check.node) == Op::Fail && check.when == ALWAYS;
        self.program.checks.iter().find(is_dead_end).expect("the call itself is one").obstacle.clone()
    }

    pub fn op(&self, id: Id) -> Op {
        self.program.nodes[id].op
    }

    pub fn as_constant(&self, id: Id) -> Option<Atom> {
        let Op::Constant(atom) = self.op(id) else { return None };
        Some(atom)
    }

    pub fn as_text(&self, id: Id) -> Option<String> {
        self.numbering.str(self.as_constant(id)?).map(str::to_owned)
    }

    /// The same node is never made twice.
    fn id_of(&mut self, node: Node) -> Id {
        *self.ids.entry(node).or_insert_with(|| {
            self.program.nodes.push(node);
            self.program.nodes.len() - 1
        })
    }

    pub fn constant(&mut self, atom: Atom) -> Id {
        self.id_of(Node { op: Op::Constant(atom), inputs: [ALWAYS; 4], when: ALWAYS, is_shared: true })
    }

    /// A constant, if there is an atom for it.
    pub fn known(&mut self, atom: Option<Atom>) -> Result<Id, Reason> {
        atom.map(|atom| self.constant(atom)).ok_or_else(|| "a long string or an integer beyond 2^52".to_owned())
    }

    pub fn new_table(&mut self, entries: Vec<(Atom, Id)>) -> Id {
        let id = self.add(Op::NewTable(self.tables.len()), &[]);
        self.tables.insert(id, entries);
        id
    }

    pub fn text(&mut self, text: &[u8]) -> Result<Id, Reason> {
        let atom = self.numbering.text(text);
        self.known(atom)
    }

    /// Adds a node, with a check if it can fail.
    pub fn add(&mut self, op: Op, given: &[Id]) -> Id {
        let inputs = std::array::from_fn(|place| given.get(place).copied().unwrap_or(NIL));
        let is_shared = op.can_be_shared() && inputs.iter().all(|&input| self.program.nodes[input].is_shared);
        let everywhere = Node { op, inputs, when: ALWAYS, is_shared };
        let is_only_here = op.goes_lane_by_lane() && !is_shared && !self.ids.contains_key(&everywhere);
        let id = self.id_of(if is_only_here { Node { when: self.when, ..everywhere } } else { everywhere });
        if op.can_fail() {
            let reason = match self.as_text(inputs[1]).filter(|_| op == Op::Ask(ReadKind::Entry)) {
                Some(name) => format!("a read of `{name}` that needs Lua"),
                None => reason_for_failing(op).to_owned(),
            };
            self.check(id, self.when, reason);
        }
        id
    }

    fn check(&mut self, node: Id, when: Id, reason: Reason) {
        if when != NEVER && !self.checked.contains(&(node, ALWAYS)) && self.checked.insert((node, when)) {
            self.program.checks.push(Check { node, when, obstacle: Obstacle { pos: self.pos, reason } });
        }
    }

    /// The rows that come here take their turns in Lua.
    pub fn leave(&mut self, reason: Reason) {
        self.leave_if(ALWAYS, reason);
    }

    pub fn leave_if(&mut self, condition: Id, reason: Reason) {
        let fail = self.id_of(Node { op: Op::Fail, inputs: [ALWAYS; 4], when: ALWAYS, is_shared: true });
        let when = self.and(self.when, condition);
        self.check(fail, when, reason);
    }

    /// Adds nodes for only those of the rows that come here for which a condition holds.
    pub fn only_if<T>(&mut self, condition: Id, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.when;
        self.when = self.and(outer, condition);
        let built = build(self);
        self.when = outer;
        built
    }

    /// Whether a value is truthy, if that is the same for every row in every tick.
    fn truth_of(&self, id: Id) -> Option<bool> {
        match self.op(id) {
            Op::Constant(atom) => Some(atom.is_truthy()),
            Op::Own(_) | Op::NewTable(_) | Op::Arithmetic(_) => Some(true),
            _ => None,
        }
    }

    pub fn not(&mut self, condition: Id) -> Id {
        match self.truth_of(condition) {
            Some(true) => NEVER,
            Some(false) => ALWAYS,
            None => self.add(Op::Not, &[condition]),
        }
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        match (self.truth_of(a), self.truth_of(b)) {
            (Some(false), _) | (_, Some(false)) => NEVER,
            (Some(true), Some(true)) => ALWAYS,
            (Some(true), None) => b,
            (None, Some(true)) => a,
            (None, None) => self.add(Op::And, &[a, b]),
        }
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        if a == NEVER { b } else { self.add(Op::Or, &[a, b]) }
    }

    pub fn choose(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        match self.truth_of(condition) {
            Some(false) => no,
            None if yes != no => self.add(Op::Choose, &[condition, yes, no]),
            _ => yes,
        }
    }

    /// As `rawequal`.
    pub fn same(&mut self, a: Id, b: Id) -> Id {
        let is_number = |atom| matches!(atom, Atom::Int(_) | Atom::Float(_));
        match self.as_constant(a).zip(self.as_constant(b)) {
            Some((a, b)) if is_number(a) == is_number(b) && lane_for(a) == lane_for(b) => ALWAYS,
            Some(_) => NEVER,
            None => self.add(Op::Equal, &[a, b]),
        }
    }

    /// As `==`.
    pub fn equal(&mut self, a: Id, b: Id) -> Id {
        let may_be_a_table = |id| self.as_constant(id).is_none_or(|atom| matches!(atom, Atom::Table(_)));
        if may_be_a_table(a) && may_be_a_table(b) {
            self.add(Op::NotBothTables, &[a, b]);
        }
        self.same(a, b)
    }

    pub fn binary(&mut self, operator: Operator, a: Id, b: Id) -> Id {
        self.add(Op::Arithmetic(operator), &[a, b])
    }

    pub fn unary(&mut self, operator: Operator, a: Id) -> Id {
        self.binary(operator, a, a)
    }
}

fn reason_for_failing(op: Op) -> &'static str {
    match op {
        Op::Ask(_) => "a read that needs Lua",
        Op::Nearest(_) => "`nearest` among translated entities",
        Op::Raycast(_) => "`raycast` among translated entities",
        Op::Fire(_) => "`fire` of many bullets, of some that are looked for, or at translated entities",
        Op::NotBothTables => "`==` on two tables",
        Op::Data => "a write of a table or NaN",
        Op::Storable(_) => "a write that kills or fails",
        Op::State(_) => "a table for each entity, a long string or an integer beyond 2^52",
        _ => "an integer beyond 2^52, or something that is no number",
    }
}
