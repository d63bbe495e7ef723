//! All that changes during play, as plain data in columns, and the rules that change it. Nothing here knows of Lua.

mod columns;
mod contacts;
mod entities;
mod level;
mod movement;
mod paths;
mod response;
mod run;
mod snapshots;

pub use columns::object::Object;
pub use columns::roster::sort_by_spawning;
pub use columns::table::{ALL_ROWS, BlockWrite, Table};
pub use columns::timelines::Playing;
pub use columns::value::{EntityRef, Handle, Hint, Slot, Value};
pub use contacts::detector::{Detail, Detector, Found, Hit, Overload};
pub use entities::fan::Fan;

pub use entities::fields::Reading;
pub use entities::look::Look;
pub use entities::properties::{ENTITY_PROPERTIES, Property, WORLD_PROPERTIES};
pub use entities::removal::Reason;
pub use level::bursts::Burst;
pub use level::camera::{CameraView, Follow, snap};
pub use level::tiles::PlacedTile;
pub use paths::Navigation;
pub use response::{Crush, Movers, Plan, Pushes};
pub use run::check_state::{Arrival, CheckState, Isolation, Loss};
pub use run::flow::{Passage, Request, SceneState, TransitionStyle};
pub use run::input::{InputNames, Latch, TickInput};
pub use run::random::Random;
pub use run::tasks::{Job, Task, Tweening, Wait};
pub use snapshots::relevant::Relevant;
pub use snapshots::snapshot::{Snapshot, Transition};

use crate::content::Schema;
use crate::digest::Digest;
use crate::values::Color;
use columns::roster::Roster;
use entities::family::Family;
use level::bursts::Bursts;
use level::camera::Cameras;
use level::tile_edits::TileEdits;
use movement::bends::Bends;
use run::flow::Flow;
use run::overrides::Overrides;
use run::spawners::SpawnerState;
use run::tasks::Tasks;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

/// The last search of `world.saved` for what cannot be stored.
#[derive(Clone, Copy, Default)]
pub struct SavedAudit {
    pub tick: u32,
    /// How many values it found.
    pub values: u32,
    /// Whether a script has had hold of `world.saved` since.
    pub is_touched: bool,
}

/// An object of the map in play, and what has become of it.
#[derive(Clone)]
pub struct MapObject {
    /// See [`Spawns::keys`](crate::content::map::Spawns::keys).
    pub key: u64,
    /// The id of its entity, which may be gone.
    pub entity: u64,
    /// For a type that is remembered: hashes of how it was spawned, and one of its changes as they were last noted.
    pub marks: Option<Arc<[(u64, u64)]>>,
    pub noted: u64,
}

impl MapObject {
    pub fn new(key: u64, entity: u64) -> Self {
        Self { key, entity, marks: None, noted: 0 }
    }
}

/// A contact of a pair that has `tags`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaggedTouch {
    /// The first of the pair, and then the second.
    pub pair: (Handle, Handle),
    /// The key of the pair's tags.
    pub tags: u64,
    /// It has not while a `before` has cancelled all of its contacts.
    pub has_begun: bool,
}

/// What `world:music` was last given.
#[derive(Clone, Copy, Default)]
pub struct Music {
    pub sound: Option<usize>,
    pub volume: f32,
    /// In ticks.
    pub fade: f32,
}

/// The part of the world that is not in a table.
#[derive(Clone, Default)]
pub struct Globals {
    pub seed: u64,
    pub tick: u32,
    pub score: Value,
    pub over: bool,
    pub random: Random,
    pub input: TickInput,
    pub last_input: TickInput,
    pub music: Music,
    pub scene: Option<usize>,
    /// The one that `go` has asked for.
    pub next_scene: Option<usize>,
    pub flow: Flow,
    pub cameras: Cameras,
    /// What a script has put in the place of the scene's own.
    pub ambient: Option<Color>,
    /// Only the picture has a use for it.
    pub transition: Option<Transition>,
    pub tile_edits: TileEdits,
    /// In the order of the map. Only a save has a use for them, so no hash has them.
    pub map_objects: Arc<[MapObject]>,
    /// Those of the last tick, sorted.
    pub tagged_touches: Vec<TaggedTouch>,
    /// Entity pairs that touched, summed over ticks.
    pub contacts: u64,
    pub saved_audit: SavedAudit,
    /// How many entities there have been, which is the id of the newest.
    spawned: u64,
    /// How many have been removed, by which a list of entities knows that it is still right.
    removed: u64,
    /// The rows of all tables, and their state fields and timeline slots. Both have a limit.
    rows: usize,
    values: usize,
}

#[derive(Default)]
pub struct World {
    pub schema: Arc<Schema>,
    pub globals: Globals,
    pub overrides: Overrides,
    /// The game's own `state`, and the slots of its timeline.
    pub state: Vec<Value>,
    pub timeline: Vec<f64>,
    /// One for each type.
    pub tables: Vec<Table>,
    pub spawners: Vec<SpawnerState>,
    pub bursts: Bursts,
    pub tasks: Tasks,
    /// The pairs that touched in the last tick, in no order that matters.
    pub touching: Vec<(Handle, Handle)>,
    /// Those of them whose contacts have all been cancelled so far, sorted. For damage, they are yet to begin.
    pub cancelled: Vec<(Handle, Handle)>,
    /// Removed entities whose `on_remove` is still to run.
    leaving: Vec<(Handle, Reason)>,
    /// Entities whose hit points have been used up.
    dying: Vec<Handle>,

    // The rest lasts only for a tick, and is not copied.
    /// Set only for a timeline that has phases.
    pub playing: Option<Playing>,
    /// The entities that a jump to a phase has taken out of a wait.
    pub woken: Vec<EntityRef>,
    /// `touching` is sorted only if some contact asks whether it is new.
    is_touching_sorted: bool,
    /// Where the next question about it is likely to lead.
    touching_asked: usize,
    /// Entities that `stop_at` has taken out of the later contacts.
    halted: FxHashSet<Handle>,
    bends: Bends,
    /// Entities that have left the bounds.
    departing: Vec<EntityRef>,
    /// For each axis, a bit for each row that may be at an edge.
    near_edge: [Vec<u64>; 2],

    // These only save work. They last until rows close up, and are not copied either.
    family: Family,
    /// By selector.
    rosters: FxHashMap<usize, Roster>,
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
        self.overrides = other.overrides.clone();
        self.state.clone_from(&other.state);
        self.timeline.clone_from(&other.timeline);
        self.tables.clone_from(&other.tables);
        self.spawners.clone_from(&other.spawners);
        self.bursts.clone_from(&other.bursts);
        self.tasks.clone_from(&other.tasks);
        self.touching.clone_from(&other.touching);
        self.cancelled.clone_from(&other.cancelled);
        self.leaving.clone_from(&other.leaving);
        self.dying.clone_from(&other.dying);
        self.playing = None;
        self.family = Family::default();
        self.rosters.clear();
        self.bends.clear();
        self.halted.clear();
    }
}

impl World {
    pub fn new(schema: &Arc<Schema>, seed: u64) -> Self {
        let stream = |name: &str| Random::new(Digest::of(seed, name.as_bytes()));
        let spawner = |name: &String| SpawnerState { random: stream(name), ..SpawnerState::default() };
        Self {
            schema: schema.clone(),
            globals: Globals { seed, score: Value::Int(0), random: stream(""), ..Globals::default() },
            state: schema.game.state.iter().map(|field| Value::of_data(&field.default)).collect(),
            timeline: vec![0.0; schema.game.timeline.slots],
            tables: schema.kinds.iter().map(|layout| Table::new(layout.clone())).collect(),
            spawners: schema.spawners.iter().map(spawner).collect(),
            ..Self::default()
        }
    }

    /// The id of the newest entity.
    pub fn last_id(&self) -> u64 {
        self.globals.spawned
    }

    pub fn population(&self) -> usize {
        self.tables.iter().map(Table::count).sum()
    }

    #[inline(always)]
    pub fn table(&self, entity: EntityRef) -> &Table {
        &self.tables[entity.kind()]
    }

    #[inline(always)]
    pub fn table_mut(&mut self, entity: EntityRef) -> &mut Table {
        &mut self.tables[entity.kind()]
    }

    /// Finds an entity, until the end of the tick in which it is removed.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<EntityRef> {
        let row = self.tables.get(handle.kind())?.ids.binary_search(&handle).ok()?;
        Some(EntityRef { handle, row })
    }

    /// As [`find`](Self::find), for an entity that is likely to be close to a row.
    #[inline]
    fn find_near(&self, handle: Handle, row: usize) -> Option<EntityRef> {
        const NEARBY: usize = 4;
        let first = row.saturating_sub(NEARBY);
        let nearby = self.tables.get(handle.kind())?.ids.get(first..).unwrap_or_default();
        match nearby.iter().take(4 * NEARBY).position(|&id| id == handle) {
            Some(offset) => Some(EntityRef { handle, row: first + offset }),
            None => self.find(handle),
        }
    }

    #[inline]
    pub fn find_living(&self, handle: Handle) -> Option<EntityRef> {
        self.find(handle).filter(|&entity| self.is_alive(entity))
    }

    /// An id outlasts a reload, which may give the types other numbers.
    pub fn living_with_id(&self, id: u64) -> Option<EntityRef> {
        (0..self.tables.len()).find_map(|kind| self.find_living(Handle::new(id, kind)))
    }

    #[inline]
    pub fn living_row(&self, handle: Handle) -> Option<usize> {
        self.find_living(handle).map(|entity| entity.row)
    }

    #[inline]
    pub fn is_alive(&self, entity: EntityRef) -> bool {
        self.table(entity).is_alive(entity.row)
    }

    /// The rows of a type that have turns in this tick, unless they are dead.
    pub fn awake_rows(&self, kind: usize) -> Range<usize> {
        self.sleepers(kind)..self.tables[kind].settled
    }

    #[inline]
    pub fn age(&self, kind: usize, row: usize) -> u32 {
        self.globals.tick - self.tables[kind].born[row]
    }

    /// The `state` of an entity, or with `None` of the world.
    #[inline(always)]
    pub fn state_mut(&mut self, owner: Option<EntityRef>) -> &mut [Value] {
        match owner {
            Some(entity) => self.table_mut(entity).state_mut(entity.row),
            None => &mut self.state,
        }
    }

    pub fn begin_tick(&mut self, input: TickInput) {
        self.globals.tick += 1;
        self.globals.last_input = self.globals.input;
        self.globals.input = input.limited_to(&self.schema);
        // A tap during a hit stop counts once that is over.
        self.globals.input.buttons |= std::mem::take(&mut self.globals.flow.taps);
        self.globals.flow.spent &= self.globals.input.buttons;
        self.globals.input.buttons &= !self.globals.flow.spent;
        for kind in 0..self.tables.len() {
            if self.tables[kind].ids.is_empty() {
                continue;
            }
            let sleepers = self.sleepers(kind);
            self.tables[kind].begin_tick();
            self.tables[kind].keep_young(sleepers);
        }
        self.globals.cameras.begin_tick();
        self.globals.transition = None;
        self.woken.clear();
        self.is_touching_sorted = false;
        self.departing.clear();
        self.halted.clear();
    }

    /// Drops the rows of removed entities, and tells `freed` which of their values lived in Lua.
    pub fn end_tick(&mut self, mut freed: impl FnMut(Slot)) {
        for table in self.tables.iter_mut().filter(|table| !table.ids.is_empty()) {
            table.face(table.settled..table.ids.len());
            table.pin_newcomers();
            let dropped = table.compact(&mut freed);
            if dropped > 0 {
                self.family.note_change_in(table);
                self.rosters.clear();
            }
            self.globals.rows -= dropped;
            self.globals.values -= dropped * table.values_per_row();
        }
        self.family.end_tick();
        self.bends.clear();
        self.halted.clear();
    }

    /// Every state field whose value lives in Lua, in a fixed order.
    pub fn boxed_slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        let mut add = |owner, values: &[Value]| {
            let boxed = (0..values.len()).filter(|&field| matches!(values[field], Value::Boxed(_)));
            slots.extend(boxed.map(|field| Slot { owner, field }));
        };
        add(Handle::WORLD, &self.state);
        for table in self.tables.iter().filter(|table| !table.layout.state.is_empty()) {
            for (row, &owner) in table.ids.iter().enumerate() {
                add(owner, table.state(row));
            }
        }
        slots
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let spawners = self.spawners.iter().map(|spawner| size_of::<SpawnerState>() + size_of_val(&spawner.alive[..]));
        let own = size_of::<Self>()
            + size_of_val(&self.state[..])
            + size_of_val(&self.timeline[..])
            + size_of_val(&self.touching[..])
            + size_of_val(&self.cancelled[..])
            + self.bursts.bytes()
            + self.tasks.bytes()
            + self.globals.tile_edits.bytes()
            + self.globals.transition.as_ref().map_or(0, Transition::bytes);
        own + spawners.chain(self.tables.iter().map(Table::bytes)).sum::<usize>()
    }
}
