//! All that changes during play, as plain data in columns. It never calls Lua.

mod attach;
mod bodies;
mod carry;
mod contacts;
mod edges;
mod hash;
mod heap;
mod input;
mod look;
mod motion;
mod query;
mod random;
mod table;
mod value;

pub use contacts::{Detector, Hit, Overload};
pub use hash::Relevant;
pub use heap::{Heap, HeapTable, Item, Snapshot};
pub use input::{Latch, TickInput};
pub use look::Look;
pub use random::Random;
pub use table::Table;
pub use value::{Handle, Slot, Value};

use crate::content::{Content, Field, Hook, NONE, Schema};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::limits;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Removed,
    Died,
    Spent,
    Lifetime,
    Edge,
    Parent,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["removed", "died", "spent", "lifetime", "edge", "parent"][self as usize]
    }
}

#[derive(Clone, Default)]
pub struct SpawnerState {
    pub random: Random,
    /// The tick of its last spawn.
    pub last: Option<u32>,
    /// What it has spawned that may still be alive, oldest first.
    pub alive: Vec<Handle>,
    /// The newest type, and how often in a row it has come.
    pub streak: (usize, usize),
    /// Set by `check`: the only types that it will still spawn, in order.
    pub script: Option<Vec<usize>>,
}

/// The part of the world that is not in a table.
#[derive(Clone, Default)]
pub struct Globals {
    pub seed: u64,
    pub tick: u32,
    pub score: Value,
    pub over: bool,
    pub random: Random,
    /// The actions held in this tick and the last, a bit each.
    pub held: u64,
    pub held_before: u64,
    pub music: Option<usize>,
    /// Entity pairs that touched, summed over ticks.
    pub contacts: u64,
    pub unhurtable: bool,
    spawned: u64,
    rows: usize,
    values: usize,
}

#[derive(Default)]
pub struct World {
    pub schema: Arc<Schema>,
    pub globals: Globals,
    pub state: Vec<Value>,
    pub timeline: Vec<f64>,
    /// One for each type.
    pub tables: Vec<Table>,
    pub spawners: Vec<SpawnerState>,
    /// The pairs that touched in the last tick, in no order that matters.
    pub touching: Vec<(Handle, Handle)>,
    /// Those of them whose contacts have all been cancelled so far, sorted. For damage, they are yet to begin.
    pub cancelled: Vec<(Handle, Handle)>,
    /// Removed entities whose `on_remove` is still to run.
    pub leaving: Vec<(Handle, Reason)>,
    /// Entities whose hit points a script has used up.
    pub dying: Vec<Handle>,
    /// The types and rows that have left the screen in this tick.
    departing: Vec<(usize, usize)>,
    /// Scratch space: for each axis, a bit for each row that may be at an edge.
    near_edge: [Vec<u64>; 2],
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self { schema: self.schema.clone(), ..Self::default() };
        copy.clone_from(self);
        copy
    }

    /// Reuses the memory, which is most of the cost of a copy.
    fn clone_from(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.schema, &other.schema) {
            self.schema = other.schema.clone();
        }
        self.globals = other.globals.clone();
        self.state.clone_from(&other.state);
        self.timeline.clone_from(&other.timeline);
        self.tables.clone_from(&other.tables);
        self.spawners.clone_from(&other.spawners);
        self.touching.clone_from(&other.touching);
        self.cancelled.clone_from(&other.cancelled);
        self.leaving.clone_from(&other.leaving);
        self.dying.clone_from(&other.dying);
    }
}

impl World {
    pub fn new(schema: &Arc<Schema>, seed: u64) -> Self {
        let stream = |name: &str| Random::new(Digest::of(seed, name.as_bytes()));
        Self {
            schema: schema.clone(),
            globals: Globals { seed, score: Value::Int(0), random: stream(""), ..Globals::default() },
            state: schema.game.state.iter().map(|field| Value::of_default(&field.default)).collect(),
            timeline: vec![0.0; schema.game.timeline.0],
            tables: schema.kinds.iter().map(|layout| Table::new(layout.clone())).collect(),
            spawners: schema
                .spawners
                .iter()
                .map(|name| SpawnerState { random: stream(name), ..SpawnerState::default() })
                .collect(),
            ..Self::default()
        }
    }

    /// Adds an entity with its type's defaults, and gives its handle and row.
    #[inline]
    pub fn spawn(&mut self, kind: usize) -> Result<(Handle, usize), Fault> {
        let (globals, table) = (&mut self.globals, &mut self.tables[kind]);
        if globals.rows >= limits::ENTITIES || globals.values + table.values_per_row() > limits::ENTITY_VALUES {
            return Err(too_many(globals.rows, &table.layout.name));
        }
        globals.rows += 1;
        globals.values += table.values_per_row();
        globals.spawned += 1;
        let handle = Handle::new(globals.spawned, kind);
        if table.layout.defaults[Field::Hp as usize] <= 0.0 {
            self.dying.push(handle);
        }
        Ok((handle, table.push(handle, globals.tick)))
    }

    /// The id of the newest entity.
    pub fn last_id(&self) -> u64 {
        self.globals.spawned
    }

    pub fn population(&self) -> usize {
        self.tables.iter().map(Table::count).sum()
    }

    /// An entity's row, until the end of the tick in which it is removed.
    #[inline]
    pub fn row(&self, handle: Handle) -> Option<usize> {
        self.tables.get(handle.kind())?.ids.binary_search(&handle).ok()
    }

    #[inline]
    pub fn living_row(&self, handle: Handle) -> Option<usize> {
        self.row(handle).filter(|&row| self.tables[handle.kind()].is_alive(row))
    }

    pub fn remove(&mut self, content: &Content, kind: usize, row: usize, reason: Reason) {
        let table = &mut self.tables[kind];
        if table.kill(row) && !content.kinds[kind].hooks(Hook::Remove).is_empty() {
            self.leaving.push((table.ids[row], reason));
        }
    }

    pub fn begin_tick(&mut self, held: u64) {
        let globals = &mut self.globals;
        (globals.tick, globals.held_before, globals.held) = (globals.tick + 1, globals.held, held);
        self.tables.iter_mut().for_each(Table::begin_tick);
        self.departing.clear();
    }

    /// Drops the rows of removed entities, and tells `freed` which of their values lived in Lua.
    pub fn end_tick(&mut self, mut freed: impl FnMut(Slot)) {
        for table in &mut self.tables {
            table.pin_newcomers();
            let dropped = table.compact(&mut freed);
            self.globals.rows -= dropped;
            self.globals.values -= dropped * table.values_per_row();
        }
    }

    /// Every state field whose value lives in Lua, in a fixed order.
    pub fn boxed(&self, mut visit: impl FnMut(Slot)) {
        let mut row = |owner, values: &[Value]| {
            let boxed = values.iter().enumerate().filter(|(_, value)| matches!(value, Value::Boxed));
            boxed.for_each(|(field, _)| visit(Slot { owner, field }));
        };
        row(Handle::WORLD, &self.state);
        for table in self.tables.iter().filter(|table| !table.layout.state.is_empty()) {
            table.ids.iter().enumerate().for_each(|(index, &owner)| row(owner, table.state(index)));
        }
    }

    pub fn age(&self, kind: usize, row: usize) -> u32 {
        self.globals.tick - self.tables[kind].born[row]
    }

    /// Takes a pose. Taking the current one again does not restart its animation.
    pub fn set_pose(&mut self, content: &Content, (kind, row): (usize, usize), pose: usize) {
        let (age, table) = (self.age(kind, row), &mut self.tables[kind]);
        if table.get(Field::Pose, row) != pose as f64 {
            table.set(Field::Pose, row, pose as f64);
            table.set(Field::PoseAge, row, f64::from(age));
            let shown = table.sprite(row);
            table.set(
                Field::Sprite,
                row,
                content.kinds[kind].sprites.on_taking(pose, shown).map_or(NONE, |sprite| sprite as f64),
            );
        }
    }

    pub fn bytes(&self) -> usize {
        let spawners = self.spawners.iter().map(|spawner| size_of::<SpawnerState>() + size_of_val(&spawner.alive[..]));
        let own = size_of::<Self>()
            + size_of_val(&self.state[..])
            + size_of_val(&self.timeline[..])
            + size_of_val(&self.touching[..])
            + size_of_val(&self.cancelled[..]);
        own + spawners.chain(self.tables.iter().map(Table::bytes)).sum::<usize>()
    }
}

#[cold]
fn too_many(rows: usize, name: &str) -> Fault {
    let limit = match rows >= limits::ENTITIES {
        true => format!("{} entities", limits::ENTITIES),
        false => format!("{} state fields and timeline positions", limits::ENTITY_VALUES),
    };
    Fault::new(format!("cannot spawn `{name}`: the world has reached its limit of {limit}"))
        .with_help("does something spawn without end, or never get removed?".to_owned())
}
