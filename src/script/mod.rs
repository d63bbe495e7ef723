//! The Lua side: the sandbox, declarations, and the API that callbacks see. [`Script`] is one loaded
//! version of a game's scripts, with the world that they work on.

mod constants;
mod contact;
mod data;
mod declare;
mod draw;
mod entity;
mod errors;
mod fields;
mod handles;
mod heap;
mod hidden;
mod host;
mod keys;
mod library;
mod load;
mod motion;
mod pattern;
mod spawn;
mod strings;
mod testing;
mod vm;
mod watchdog;
mod world;

pub use contact::Seen;
pub use declare::Test;
pub use host::{Drawing, Stream};

use crate::content::{Callback, Content, Data, Field, Options, Place, Scalar};
use crate::fault::Fault;
use crate::limits;
use crate::pack::{Pos, Sources};
use crate::render::Atlas;
use crate::world::{Handle, Heap, Item, Random, Slot, Snapshot, Value, World};
use handles::Target;
use host::{Host, Shelf};
use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use vm::Stack;

/// The API as lua-language-server reads it.
pub const DEFINITIONS: &str = include_str!("moonbox.lua");

/// An argument to a callback.
#[derive(Clone, Copy)]
pub enum Arg<'a> {
    World,
    /// [`Handle::WORLD`] is the world, as `self` is in the game's timeline.
    Entity(Handle),
    Draw,
    Plain(Scalar<'a>),
    /// The `rule` table of a spawner's rule.
    Rule(usize, usize),
    Contact(&'a Seen<'a>),
}

pub struct Script {
    vm: vm::Vm,
    pub tests: Vec<Test>,
    watched: Vec<hidden::Watched>,
    /// Time spent in each callback, while that is being measured.
    pub costs: RefCell<Option<BTreeMap<Callback, Duration>>>,
}

impl Script {
    fn host(&self) -> &Host {
        self.vm.stack().host()
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.host().loaded().content
    }

    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.host().loaded().atlas
    }

    pub fn sources(&self) -> &Arc<Sources> {
        &self.host().sources
    }

    /// Let go of it before calling a script.
    pub fn world(&self) -> Ref<'_, World> {
        self.host().world.borrow()
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.host().world.borrow_mut()
    }

    /// Starts the clock for one load, tick or draw. It runs until the result is dropped.
    pub fn watch(&self) -> impl Sized + use<'_> {
        let host = self.host();
        host.lines_left.set(limits::PRINTED_LINES + 1);
        host.epoch.set(host.epoch.get() + 1);
        host.stopped.take();
        host.halted.borrow_mut().clear();
        self.vm.stack().set_top(0);
        self.vm.stack().watchdog().watch()
    }

    pub fn expired(&self) -> &AtomicBool {
        &self.vm.stack().watchdog().expired
    }

    /// Fails once the time or memory is used up.
    pub fn check_limits(&self) -> Result<(), Fault> {
        self.vm.stack().check()
    }

    /// While quiet, scripts print nothing and make no sound. Gives the former setting.
    pub fn set_quiet(&self, quiet: bool) -> bool {
        self.host().quiet.replace(quiet)
    }

    pub fn take_sounds(&self) -> Vec<usize> {
        self.host().sounds.take()
    }

    pub fn printed(&self) -> Vec<String> {
        self.host().printed.borrow().iter().cloned().collect()
    }

    pub fn use_stream(&self, stream: Stream) {
        self.host().stream.set(stream);
    }

    pub fn random<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        self.host().random(draw)
    }

    /// Whether `stop_at` has taken an entity out of this tick's later contacts.
    pub fn is_halted(&self, handle: Handle) -> bool {
        self.host().halted.borrow().contains(&handle)
    }

    pub fn forget_halted(&self) {
        self.host().halted.borrow_mut().clear();
    }

    /// Tells where the entity that the next callback is about can be found.
    #[inline]
    pub fn hint(&self, row: usize) {
        self.host().row_hint.set(row);
    }

    pub fn definition(&self, callback: Callback) -> Pos {
        let stack = self.vm.stack();
        stack.push_registered(callback.0);
        let pos = stack.position(stack.definition(-1));
        stack.pop(1);
        pos.or_else(|| self.host().given_at.borrow().get(&callback.0).copied()).unwrap_or_default()
    }

    /// Gives a fault a place, unless it has one.
    #[cold]
    pub fn blame(&self, fault: Fault, place: &Place) -> Fault {
        if fault.file().is_some() { fault } else { self.sources().place(fault, place.pos, &place.path) }
    }

    #[inline]
    fn call_reading<T>(&self, callback: Callback, args: &[Arg], read: impl FnOnce(c_int) -> T) -> Result<T, Fault> {
        let stack = self.vm.stack();
        let push = || {
            stack.push_registered(callback.0);
            args.iter().for_each(|arg| arg.push(stack));
        };
        let started = self.costs.borrow().is_some().then(Instant::now);
        let result = stack.call(push, read);
        if let Some((started, costs)) = started
            .and_then(|started| Some((started, RefMut::filter_map(self.costs.borrow_mut(), Option::as_mut).ok()?)))
        {
            *{ costs }.entry(callback).or_default() += started.elapsed();
        }
        result.map_err(|fault| self.blame(fault, &Place { pos: self.definition(callback), ..Place::default() }))
    }

    #[inline]
    pub fn call(&self, callback: Callback, args: &[Arg]) -> Result<(), Fault> {
        self.call_reading(callback, args, |_| ())
    }

    #[inline]
    pub fn call_all(&self, hooks: &[Callback], args: &[Arg]) -> Result<(), Fault> {
        hooks.iter().try_for_each(|&callback| self.call(callback, args))
    }

    /// Whether a callback's answer is true in Lua's sense; `None` for nil.
    pub fn ask(&self, callback: Callback, args: &[Arg]) -> Result<Option<bool>, Fault> {
        let stack = self.vm.stack();
        self.call_reading(callback, args, |result| {
            (stack.type_of(result) != vm::Type::Nil).then(|| stack.truthy(result))
        })
    }

    /// A timeline's argument, which may be a function of `args`, as `check` reads it.
    pub fn evaluate<T>(
        &self,
        data: &Data,
        args: &[Arg],
        check: impl Fn(Scalar, &str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let checked = match data.value {
            crate::content::Value::Function(callback) => {
                self.call_reading(callback, args, |result| check(self.vm.stack().scalar(result), &data.place.path))?
            }
            _ => check(data.scalar(), &data.place.path),
        };
        checked.map_err(|fault| self.blame(fault, &data.place))
    }

    /// Runs `act` on a table of a step's options, with the functions among them called.
    fn with_options(
        &self,
        options: &Options,
        args: &[Arg],
        act: impl FnOnce(Stack, c_int) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let stack = self.vm.stack();
        let table = stack.push_table(0, options.len());
        options.iter().try_for_each(|(name, data)| self.put_option((table, name), data, name == "motion", args))?;
        act(stack, table).map(|()| stack.set_top(table - 1))
    }

    /// Functions inside a table are called too if `is_motion`. Any other table is a value for `state`.
    fn put_option(
        &self,
        (table, name): (c_int, &str),
        data: &Data,
        is_motion: bool,
        args: &[Arg],
    ) -> Result<(), Fault> {
        let stack = self.vm.stack();
        if let crate::content::Value::Function(callback) = data.value {
            return self.call_reading(callback, args, |_| stack.set_field(table, name));
        }
        match is_motion.then(|| data.entries().ok()).flatten() {
            Some(entries) => {
                stack.reserve(8)?;
                let inner = stack.push_table(0, entries.len());
                entries.iter().try_for_each(|(name, data)| self.put_option((inner, name), data, true, args))?;
            }
            None => data::push(stack, data)?,
        }
        stack.set_field(table, name);
        Ok(())
    }

    /// The step `set`.
    pub fn set(&self, owner: Handle, options: &Options, args: &[Arg]) -> Result<(), Fault> {
        self.with_options(options, args, |stack, table| match owner {
            Handle::WORLD => stack.each(table, |key| world::write(self.host(), stack, key)),
            _ => fields::write_all(self.host(), stack, owner, table, |_| false),
        })
    }

    /// The step `fire`.
    pub fn fire(&self, owner: Handle, kind: usize, options: &Options, args: &[Arg]) -> Result<(), Fault> {
        self.with_options(options, args, |stack, table| spawn::fire(self.host(), stack, owner, kind, table))
    }

    /// The step `emit`: at the owner's position, unless the fields say otherwise.
    pub fn emit(&self, owner: Handle, kind: usize, options: &Options, args: &[Arg]) -> Result<(), Fault> {
        self.with_options(options, args, |stack, table| {
            let prepare = |handle, row| {
                let mut world = self.world_mut();
                if let Some(at) = world.row(owner).map(|row| world.tables[owner.kind()].position(row)) {
                    world.tables[kind].set_position(row, at);
                }
                drop(world);
                fields::write_all(self.host(), stack, handle, table, |_| false)
            };
            self.spawn(kind, prepare).map(drop)
        })
    }

    /// `prepare` gets the new entity and its row, between the defaults and `on_spawn`.
    pub fn spawn(
        &self,
        kind: usize,
        prepare: impl FnOnce(Handle, usize) -> Result<(), Fault>,
    ) -> Result<Handle, Fault> {
        spawn::spawn(self.host(), self.vm.stack(), kind, prepare)
    }

    pub fn write(&self, entity: (Handle, usize), field: Field, value: Scalar) -> Result<(), Fault> {
        fields::write_field(self.host(), &mut self.world_mut(), entity, field, value)
    }

    /// Drops the rows of removed entities, and what they kept in Lua.
    pub fn end_tick(&self) {
        let stack = self.vm.stack();
        self.world_mut().end_tick(|slot| {
            stack.push(Scalar::Nil);
            stack.shelve(Shelf::Boxed, slot.key());
        });
    }

    /// Runs `callbacks` with the world read-only, and gives back what they drew on.
    pub fn draw(
        &self,
        drawing: Drawing,
        callbacks: impl FnOnce() -> Result<(), Fault>,
    ) -> (Drawing, Result<(), Fault>) {
        let (host, _watch) = (self.host(), self.watch());
        host.drawing.replace(drawing);
        host.is_drawing.set(true);
        self.use_stream(Stream::Throwaway(Random::new(self.world().globals.tick.into())));
        let result = callbacks();
        self.use_stream(Stream::World);
        host.is_drawing.set(false);
        self.vm.stack().set_top(0);
        self.vm.stack().clear_shelf(Shelf::Copies);
        (host.drawing.take(), result)
    }

    /// Moves what is drawn next, so that it keeps up with its entity between two ticks.
    pub fn shift_drawing(&self, by: crate::collision::Vec2) {
        self.host().drawing.borrow_mut().shift = by;
    }

    /// The strings and tables in the world's state. Load-time tables go by reference, if `heir` has them too.
    pub fn heap(&self, heir: Option<&Self>) -> Result<Heap, Fault> {
        let is_kept = |path| heir.is_none_or(|heir| constants::has_constant(heir.vm.stack(), path));
        heap::encode(self.vm.stack(), &self.world(), &is_kept)
    }

    /// As [`heap`](Self::heap), with load-time tables copied too, for showing.
    pub fn readable_heap(&self) -> Result<Heap, Fault> {
        heap::encode(self.vm.stack(), &self.world(), &|_| false)
    }

    /// Takes a snapshot of this very version of the scripts.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<(), Fault> {
        let stack = self.vm.stack();
        stack.set_top(0);
        self.use_stream(Stream::World);
        self.world_mut().clone_from(&snapshot.world);
        stack.clear_shelf(Shelf::Boxed);
        if snapshot.heap.roots.is_empty() { Ok(()) } else { heap::decode(stack, &snapshot.heap) }
    }

    /// Begins again with an empty world.
    pub fn reset(&self, seed: u64) -> Result<(), Fault> {
        let mut fresh = Snapshot { world: World::new(&self.content().schema, seed), heap: Heap::default() };
        let boxed = fresh.world.state.iter().enumerate().filter(|(_, value)| **value == Value::Boxed);
        fresh.heap.roots.extend(boxed.map(|(field, _)| (Slot { owner: Handle::WORLD, field }, Item::Default)));
        self.restore(&fresh)
    }

    /// What the bindings answer to, by class in the editor's definitions. `Entity` is the first type.
    pub fn member_names(&self) -> [(&'static str, Vec<&str>); 5] {
        let members = &self.host().loaded().members;
        [
            ("World", members.world.sorted()),
            ("Entity", members.kinds[0].sorted()),
            ("Draw", members.draw.sorted()),
            ("Contact", contact::FIELDS.to_vec()),
            ("DrawOptions", draw::OPTIONS.to_vec()),
        ]
    }

    /// A warning for each file-level variable that has changed since the scripts loaded.
    pub fn hidden_state(&self) -> Vec<Fault> {
        hidden::changed(self.vm.stack(), &self.watched)
    }
}

impl Arg<'_> {
    #[inline(always)]
    fn push(&self, stack: Stack) {
        match *self {
            Self::World | Self::Entity(Handle::WORLD) => Target::World.push(stack),
            Self::Entity(handle) => Target::Entity(handle).push(stack),
            Self::Draw => Target::Draw.push(stack),
            Self::Plain(value) => stack.push(value),
            Self::Rule(spawner, rule) => stack.push_registered(stack.host().loaded().rules[spawner][rule]),
            Self::Contact(seen) => seen.push(stack),
        }
    }
}
