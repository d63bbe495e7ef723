//! What natives can reach from Rust, grouped by job, and how Lua's errors become faults.

mod errors;
mod loading;
mod members;
mod messages;
mod output;
mod registry;
mod show;
mod tasks;

pub use loading::{Begun, Loading, Module, Test};
pub use members::{Member, Members, Names};
pub use messages::{PRELUDE_CHUNK, TYPED_CHUNK, syntax_fault, without_chunk_name};
pub use output::{Drawer, Drawing, HostRequest, Output, Printed};
pub use registry::{Registered, Registry};
pub use tasks::{RunningTask, TaskState};

use super::lua::{self, Index, Location};
use crate::content::{Asker, Content, Declare};
use crate::fault::Fault;
use crate::heap::Heap;
use crate::pack::{Pos, Sources};
use crate::render::Atlas;
use crate::world::{EntityRef, Handle, Latch, Navigation, Random, TickInput, World};
use errors::InFlight;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

const ROW_HINTS: usize = 32;

pub type Stack<'a> = lua::Stack<'a, Context>;
pub type Native = lua::Native<Context>;
pub type Guard = lua::Guard<Context>;
pub type Text<'a> = lua::Text<'a, Context>;

/// How many values a native has left on the stack.
pub type Returns = Result<Index, Fault>;

/// As [`Returns`], for a guard. `None` hands the call on to Lua's own function.
pub type Guarded = Result<Option<Index>, Fault>;

/// How many calls up a fault looks for lines of packs.
const CALLERS_SEARCHED: Index = 24;

/// Where `math.random` draws from.
#[derive(Clone, Copy)]
pub enum Stream {
    World,
    Spawner(usize),
    /// While loading and drawing, which must not change the world.
    Throwaway(Random),
}

/// What exists once the scripts have loaded.
pub struct Loaded {
    pub content: Arc<Content>,
    pub atlas: Arc<Atlas>,
    pub members: Members,
    /// The registered `rule` table of each spawner's rules.
    pub rules: Vec<Vec<u32>>,
    /// Of the names of all types and layers, in their order.
    pub selectors_hash: u64,
}

/// What scripts have looked at so far. A search may leave the rest out of its keys.
#[derive(Default)]
pub struct Observed {
    pub clock: Cell<bool>,
    pub tick: Cell<bool>,
    pub camera: Cell<bool>,
    /// By their input bits.
    pub actions: Cell<u64>,
}

/// Why the scripts are running. Only in play may they change the world.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Play,
    Drawing,
    /// The condition of a goal.
    Goal,
    /// An expression that a designer has typed.
    Watching,
}

/// A point within a tick at which something else begins to run.
#[derive(Clone, Copy)]
pub enum Moment {
    Line,
    Return,
    /// A rule of the engine, with the declaration that it goes by.
    Rule(&'static str, Option<Pos>),
}

pub type Observer = Box<dyn FnMut(Stack, Moment)>;

/// The input that a pack's test gives.
#[derive(Default)]
pub struct TestInput {
    pub buttons: RefCell<Latch>,
    /// Where it has put the pointer and the sticks.
    pub motion: Cell<TickInput>,
}

pub struct Context {
    pub sources: Arc<Sources>,
    /// Scripts by the name of their chunk.
    chunks: FxHashMap<Vec<u8>, u32>,
    pub loading: RefCell<Option<Loading>>,
    pub loaded: OnceCell<Loaded>,
    pub registered: Registered,
    /// One for each script.
    pub modules: RefCell<Vec<Module>>,
    /// The missing names that a line has been found to ask for on purpose, each with a warning if it looks like a slip.
    pub optional_names: RefCell<BTreeMap<(Pos, String), Option<Fault>>>,
    in_flight: InFlight,

    /// The game owns the world, and shares it with its scripts.
    pub world: Rc<RefCell<World>>,
    /// By type, the row that was last looked up, which is nearly always wanted again.
    row_hints: [Cell<usize>; ROW_HINTS],
    pub stream: Cell<Stream>,
    /// What Lua's objects were when they were last captured or restored.
    pub heap: RefCell<Heap>,
    pub tasks: TaskState,

    pub observed: Observed,
    pub access: Cell<Access>,
    /// Whether a script has tried to change the world while that was read-only.
    pub has_refused_a_change: Cell<bool>,
    /// Is told of each moment while a tick is traced.
    pub observer: RefCell<Option<Observer>>,
    pub drawing: RefCell<Drawing>,
    pub output: Output,
    pub test_input: TestInput,
    /// What the player calls each action's key, by input bit. Empty while there is no player.
    pub key_names: RefCell<Vec<String>>,
    pub navigation: RefCell<Navigation>,
    /// What `world.tick` reads while a scene that stands still is drawn.
    pub shown_tick: Cell<Option<u32>>,
    /// Whether a script has had hold of `world.saved` since that was last checked.
    pub has_touched_saved: Cell<bool>,
    /// For each font, the first character that it was found to lack, and the line that drew it.
    pub missing_glyphs: RefCell<BTreeMap<Option<usize>, (char, Pos)>>,
}

impl Context {
    pub fn new(sources: Arc<Sources>, world: Rc<RefCell<World>>) -> Self {
        let scripts = 0..sources.scripts.len();
        Self {
            chunks: scripts.map(|index| (chunk_name(&sources, index).into_bytes(), index as u32)).collect(),
            sources,
            loading: RefCell::new(Some(Loading::default())),
            loaded: OnceCell::new(),
            registered: Registered::default(),
            modules: RefCell::default(),
            optional_names: RefCell::default(),
            in_flight: InFlight::default(),
            world,
            row_hints: Default::default(),
            stream: Cell::new(Stream::Throwaway(Random::default())),
            heap: RefCell::default(),
            tasks: TaskState::default(),
            observed: Observed::default(),
            access: Cell::new(Access::Play),
            has_refused_a_change: Cell::default(),
            observer: RefCell::default(),
            drawing: RefCell::default(),
            output: Output::default(),
            test_input: TestInput::default(),
            key_names: RefCell::default(),
            navigation: RefCell::default(),
            shown_tick: Cell::default(),
            has_touched_saved: Cell::default(),
            missing_glyphs: RefCell::default(),
        }
    }

    /// Scripts get no handle until they have loaded, so whatever has one can rely on this.
    #[inline]
    pub fn loaded(&self) -> &Loaded {
        self.loaded.get().expect("handles exist only after loading")
    }

    #[inline]
    pub fn content(&self) -> &Content {
        &self.loaded().content
    }

    #[inline(always)]
    pub fn is_read_only(&self) -> bool {
        self.access.get() != Access::Play
    }

    /// The world, for a script that wants to change it.
    #[inline]
    pub fn world_mut(&self) -> Result<RefMut<'_, World>, Fault> {
        if self.is_read_only() { Err(self.refuse_change()) } else { Ok(self.world.borrow_mut()) }
    }

    #[cold]
    fn refuse_change(&self) -> Fault {
        self.has_refused_a_change.set(true);
        let (who, place) = match self.access.get() {
            Access::Goal => ("a goal", "`on_tick`"),
            Access::Watching => ("a watch", "the console"),
            Access::Drawing | Access::Play => ("drawing", "`on_tick`"),
        };
        Fault::new(format!("{who} cannot change the world")).with_help(format!("do this in {place}"))
    }

    /// Finds an entity, until the end of the tick in which it is removed.
    #[inline(always)]
    pub fn find(&self, world: &World, handle: Handle) -> Option<EntityRef> {
        let row = self.row_hint(handle).get();
        if world.tables.get(handle.kind())?.ids.get(row) == Some(&handle) {
            return Some(EntityRef { handle, row });
        }
        world.find(handle).inspect(|entity| self.hint(*entity))
    }

    /// Each type has its own, so that a look at the player does not lose the place among the enemies.
    #[inline(always)]
    pub fn row_hint(&self, handle: Handle) -> &Cell<usize> {
        &self.row_hints[handle.kind() % ROW_HINTS]
    }

    /// Notes which entity is about to be used, which saves a search.
    #[inline(always)]
    pub fn hint(&self, entity: EntityRef) {
        self.row_hint(entity.handle).set(entity.row);
    }

    /// The type or layer that an argument names.
    #[inline]
    pub fn selector(&self, stack: Stack, index: Index) -> Result<usize, Fault> {
        let known = self.loaded().members.selectors.at_address(stack.address(index));
        known.map_or_else(|| self.content().selector(stack.scalar(index).get(), stack), Ok)
    }

    /// As [`find`](Self::find), where it is the script's mistake if the entity is gone.
    #[inline(always)]
    pub fn entity(&self, world: &World, handle: Handle) -> Result<EntityRef, Fault> {
        self.find(world, handle).ok_or_else(|| gone(handle))
    }

    pub fn random<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        match self.stream.get() {
            Stream::World => draw(&mut self.world.borrow_mut().globals.random),
            Stream::Spawner(index) => draw(&mut self.world.borrow_mut().spawners[index].random),
            Stream::Throwaway(mut random) => {
                let drawn = draw(&mut random);
                self.stream.set(Stream::Throwaway(random));
                drawn
            }
        }
    }

    pub fn note_missing_glyph(&self, font: Option<usize>, character: char, line: impl FnOnce() -> Pos) {
        self.missing_glyphs.borrow_mut().entry(font).or_insert_with(|| (character, line()));
    }

    /// `None` for a line that is not in any pack.
    pub fn position(&self, location: &Location) -> Option<Pos> {
        self.chunks.get(&location.chunk).map(|&script| Pos { script, line: location.line })
    }
}

/// A name that fits in Lua's messages whole, and says nothing of where the pack is.
pub fn chunk_name(sources: &Sources, index: usize) -> String {
    let script = &sources.scripts[index];
    let pack = sources.pack_name(script.pack);
    // A pack that is one file has no folder.
    let is_named_as_its_pack = script.path.strip_suffix(".lua") == Some(pack);
    let is_alone =
        is_named_as_its_pack && sources.scripts.iter().filter(|other| other.pack == script.pack).count() == 1;
    let name = if is_alone { script.path.clone() } else { format!("{pack}/{}", script.path) };
    if name.len() < 50 { name } else { format!("{index}..{}", &name[name.ceil_char_boundary(name.len() - 40)..]) }
}

#[cold]
pub fn gone(handle: Handle) -> Fault {
    if handle.is_tile() {
        return Fault::new("this needs an entity, and was given a tile");
    }
    Fault::new(format!("entity {} was removed in an earlier tick; only its `id` and `alive` can be read", handle.id()))
        .with_help("test `.alive` before using an entity that was stored".to_owned())
}

impl Asker for Stack<'_> {
    fn scripts(self) -> impl Iterator<Item = u32> {
        self.running_lines().map(|pos| pos.script)
    }
}

impl<'a> Stack<'a> {
    /// The number of the declaration that an argument names.
    #[inline]
    pub fn declared(self, index: Index, what: Declare) -> Result<usize, Fault> {
        self.context().content().schema.find(what, self.scalar(index).get(), self)
    }

    /// The lines of packs that are running, innermost first.
    pub fn running_lines(self) -> impl Iterator<Item = Pos> + use<'a> {
        let callers = (0..CALLERS_SEARCHED).map_while(move |level| self.caller(level));
        callers.filter_map(move |location| self.context().position(&location))
    }

    /// What the observer runs in Lua is not observed, and does not count as work of the tick.
    #[cold]
    pub fn observe(self, moment: Moment) {
        if let Ok(mut observer) = self.context().observer.try_borrow_mut()
            && let Some(observer) = observer.as_mut()
        {
            self.with_own_allowance(|| observer(self, moment));
        }
    }

    /// Where a function is written, if that is in a pack.
    pub fn written_at(self, function: Index) -> Option<Pos> {
        self.context().position(&self.definition(function))
    }

    /// Puts guards in front of the functions of a table.
    pub fn add_guards(self, table: Index, guards: &[(&str, Guard)]) {
        for (name, guard) in guards {
            self.add_guard(table, name, guard);
        }
    }

    /// Puts natives into a table.
    pub fn add_natives(self, table: Index, natives: &[(&str, Native)]) {
        for (name, native) in natives {
            self.push_closure(native, 0);
            self.set_field(table, name);
        }
    }
}
