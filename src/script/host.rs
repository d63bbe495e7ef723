//! What natives can reach from Rust: the world, the content, and the bookkeeping of one Lua state.

use super::declare::Loading;
use super::handles::Members;
use super::vm::{Returns, Stack};
use crate::content::{Content, Scalar};
use crate::fault::Fault;
use crate::pack::{Pos, Sources};
use crate::render::{Atlas, DrawList};
use crate::world::{Latch, Random, World};
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::VecDeque;
use std::ffi::c_int;
use std::sync::Arc;

/// Tables in the registry. The first two places are Lua's own.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// The strings and tables in state fields, by slot.
    Boxed = 3,
    /// Tables made while loading, by path, and the other way round.
    Constants,
    Paths,
    Prelude,
    /// What each script returned, and each pack's globals.
    Modules,
    Globals,
    /// Keeps the names of members alive, so that their addresses stay theirs.
    Names,
    ContactMetatable,
    /// The copies of state that `on_draw` sees, by their originals.
    Copies,
}

pub const FIRST_FREE: u32 = Shelf::Copies as u32 + 1;

/// Where `math.random` draws from.
#[derive(Clone, Copy)]
pub enum Stream {
    World,
    Spawner(usize),
    Throwaway(Random),
}

pub struct Loaded {
    pub content: Arc<Content>,
    pub atlas: Arc<Atlas>,
    pub members: Members,
    /// The registered `rule` table of each spawner's rules.
    pub rules: Vec<Vec<u32>>,
}

/// What `on_draw` works with.
#[derive(Default)]
pub struct Drawing {
    pub marks: DrawList,
    pub shift: crate::collision::Vec2,
    pub high_score: f64,
    pub tick_ms: f64,
}

pub struct Host {
    pub sources: Arc<Sources>,
    /// Scripts by the name of their chunk.
    pub chunks: FxHashMap<Vec<u8>, u32>,
    pub loading: RefCell<Option<Loading>>,
    pub loaded: OnceCell<Loaded>,
    pub world: RefCell<World>,
    pub drawing: RefCell<Drawing>,
    pub is_drawing: Cell<bool>,
    pub stream: Cell<Stream>,
    /// The row that was last looked up, which is nearly always wanted again.
    pub row_hint: Cell<usize>,
    /// Entities that `stop_at` has taken out of this tick's later contacts.
    pub halted: RefCell<rustc_hash::FxHashSet<crate::world::Handle>>,
    /// What a test holds down.
    pub latch: RefCell<Latch>,
    /// Set while ticks are only tried or run again.
    pub quiet: Cell<bool>,
    pub sounds: RefCell<Vec<usize>>,
    pub printed: RefCell<VecDeque<String>>,
    pub lines_left: Cell<usize>,
    /// Counts the stretches of work, so that a cache can tell when it is stale.
    pub epoch: Cell<i64>,
    pub next_free: Cell<u32>,
    /// Where each callback that no pack defines, such as `print`, was given to a declaration.
    pub given_at: RefCell<FxHashMap<u32, Pos>>,
    /// For the registered tables, which no variable need name: a path that outlasts an edit.
    pub table_paths: RefCell<FxHashMap<u32, u64>>,
    /// The error on its way up the Lua stack, and the same once the handler has placed it.
    pub raised: RefCell<Option<Fault>>,
    pub caught: RefCell<Option<Fault>>,
    /// Where a limit was first hit.
    pub stopped: RefCell<Option<Fault>>,
}

impl Host {
    pub fn new(sources: Arc<Sources>, chunks: FxHashMap<Vec<u8>, u32>) -> Self {
        Self {
            loading: RefCell::new(Some(Loading::new(&sources))),
            sources,
            chunks,
            loaded: OnceCell::new(),
            world: RefCell::default(),
            drawing: RefCell::default(),
            is_drawing: Cell::new(false),
            stream: Cell::new(Stream::Throwaway(Random::default())),
            row_hint: Cell::new(0),
            halted: RefCell::default(),
            latch: RefCell::default(),
            quiet: Cell::new(false),
            sounds: RefCell::default(),
            printed: RefCell::default(),
            lines_left: Cell::new(0),
            epoch: Cell::new(0),
            next_free: Cell::new(FIRST_FREE),
            given_at: RefCell::default(),
            table_paths: RefCell::default(),
            raised: RefCell::default(),
            caught: RefCell::default(),
            stopped: RefCell::default(),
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

    #[inline]
    pub fn world_mut(&self) -> Result<RefMut<'_, World>, Fault> {
        if self.is_drawing.get() { Err(super::errors::changed_while_drawing()) } else { Ok(self.world.borrow_mut()) }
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
}

/// Conveniences that need nothing unsafe.
impl<'a> Stack<'a> {
    /// Gives the table's index.
    #[inline]
    pub fn push_shelf(self, shelf: Shelf) -> c_int {
        self.push_registered(shelf as u32);
        self.top()
    }

    pub fn clear_shelf(self, shelf: Shelf) {
        self.push_table(0, 0);
        self.register_as(shelf as u32);
    }

    #[inline]
    pub fn push_from(self, shelf: Shelf, key: i64) {
        let table = self.push_shelf(shelf);
        self.get_at(table, key);
        self.keep_top_at(table);
    }

    /// Pops a value onto a shelf.
    pub fn shelve(self, shelf: Shelf, key: i64) {
        let table = self.push_shelf(shelf);
        self.push_copy(table - 1);
        self.set_at(table, key);
        self.pop(2);
    }

    /// Pops a value, keeps it for the life of the state, and gives its number.
    pub fn register(self) -> u32 {
        let number = self.host().next_free.replace(self.host().next_free.get() + 1);
        self.register_as(number);
        number
    }

    /// Pushes a field of a table, and gives its index.
    pub fn field(self, table: c_int, name: &str) -> c_int {
        self.push(Scalar::Text(name));
        self.get(table);
        self.top()
    }

    /// Pops a value into a field of a table.
    pub fn set_field(self, table: c_int, name: &str) {
        self.push(Scalar::Text(name));
        self.push_copy(-2);
        self.set(table);
        self.pop(1);
    }

    pub fn put(self, table: c_int, name: &str, value: Scalar) {
        self.push(Scalar::Text(name));
        self.push(value);
        self.set(table);
    }

    /// Returns one value from a native.
    #[inline]
    pub fn give(self, value: Scalar) -> Returns {
        self.push(value);
        Ok(1)
    }

    pub fn number(self, index: c_int, name: &str) -> Result<f64, Fault> {
        self.scalar(index).number(name)
    }

    pub fn position(self, (chunk, line): (&[u8], u32)) -> Option<Pos> {
        self.host().chunks.get(chunk).map(|&script| Pos { script, line })
    }

    /// The innermost lines of packs that are running.
    pub fn callers(self) -> impl Iterator<Item = Pos> + use<'a> {
        (0..24).map_while(move |level| self.caller(level)).filter_map(move |frame| self.position(frame))
    }
}

/// Fills a table with natives.
macro_rules! natives {
    ($stack:expr, $table:expr, { $($name:literal => $native:expr),* $(,)? }) => {
        $(
            $stack.push_closure($native, 0);
            $stack.set_field($table, $name);
        )*
    };
}
pub(super) use natives;
