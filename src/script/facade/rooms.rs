//! What goes from one scene to another: the argument of `on_enter`, and the memory of what a map has spawned.
//!
//! The memory is plain tables, `world.remembered` and `world.saved.remembered`, so it rewinds, reloads and is stored as
//! any other state. Each has a table for each scene, with an entry for each object that has changed: false if it is gone.

use super::{Arg, Script};
use crate::content::map::{RememberedObject, Spawns};
use crate::content::{Field, REMEMBERED, Remember};
use crate::fault::Fault;
use crate::script::api;
use crate::script::context::Registry;
use crate::script::lua::Index;
use crate::script::state::{entry, push_state};
use crate::values::Callback;
use crate::world::{EntityRef, Handle, Slot};
use std::sync::Arc;

/// The note of an object that is gone.
const GONE: u64 = 2;

impl Script {
    pub fn enter_scene(&self, on_enter: &[Callback], depth: usize) -> Result<(), Fault> {
        let stack = self.stack();
        let key = Slot::for_scene_argument(depth).key();
        let argument = stack.push_from(Registry::Boxed, key);
        stack.push_nil();
        stack.store_in(Registry::Boxed, key);
        self.call_all(on_enter, &[Arg::World, Arg::OnTheStack(argument)])?;
        stack.set_top(argument - 1);
        Ok(())
    }

    /// A `go` during `work` does not count, so neither does its argument.
    pub fn keeping_scene_argument(&self, work: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
        let key = Slot::for_scene_argument(0).key();
        let argument = self.stack().push_from(Registry::Boxed, key);
        work()?;
        self.stack().set_top(argument);
        self.stack().store_in(Registry::Boxed, key);
        Ok(())
    }

    /// Pushes what is remembered of this scene, and gives its index. With `makes`, missing tables are made.
    fn push_memory(&self, lasting: Remember, makes: bool) -> Option<Index> {
        let stack = self.stack();
        let world = self.context().world.borrow();
        let schema = &world.schema;
        let scene = world.globals.scene.map_or("game", |scene| &schema.scenes[scene]);
        let (field, path) = match lasting {
            Remember::InTheRun => (schema.game.state_index(REMEMBERED)?, &[scene][..]),
            Remember::Saved => (schema.saved?, &[REMEMBERED, scene][..]),
        };
        push_state(stack, Slot { owner: Handle::WORLD, field }, world.state[field]);
        for name in path {
            let outer = Some(stack.top()).filter(|&outer| stack.is_table(outer))?;
            if !stack.is_table(stack.push_field(outer, name)) && makes {
                stack.push_copy(stack.push_table(0, 0));
                stack.set_field(outer, name);
            }
        }
        Some(stack.top()).filter(|&memory| stack.is_table(memory))
    }

    /// Pushes an object's entry, if it has one.
    fn push_entry(&self, object: &RememberedObject) -> Option<Index> {
        let stack = self.stack();
        [Remember::InTheRun, object.lasting].into_iter().find_map(|lasting| {
            Some(stack.push_field(self.push_memory(lasting, false)?, &object.name))
                .filter(|&entry| !stack.is_nil(entry))
        })
    }

    /// Spawns one of those that are placed, as it is remembered.
    pub fn spawn_unless_gone(&self, spawns: &Spawns, index: usize) -> Result<Option<Handle>, Fault> {
        let stack = self.stack();
        self.begin_rule("the map", Some(spawns.members[spawns.placed[index].0].place.pos));
        let base = stack.top();
        stack.reserve(32)?;
        let spawned = match spawns.remembered_at(index).and_then(|object| self.push_entry(object)) {
            None => Some(api::spawn_from_map(stack, spawns, index, |_| {})?),
            // `on_spawn` sees the fields, and what it sets up does not take their place.
            Some(kept) if stack.is_table(kept) => {
                let handle = api::spawn_from_map(stack, spawns, index, |entity| entry::restore(stack, entity, kept))?;
                let entity = self.context().world.borrow().find_living(handle);
                entity.into_iter().for_each(|entity| entry::restore(stack, entity, kept));
                Some(handle)
            }
            Some(_) => None,
        };
        stack.set_top(base);
        Ok(spawned)
    }

    /// For an entity that has just been spawned. It needs no entry until it changes, but a table may do so unseen.
    pub fn first_note_of(&self, handle: Handle) -> u64 {
        let entity = self.context().world.borrow().find_living(handle);
        match entity.map(|entity| entry::digest(self.stack(), entity)) {
            None if handle.id() == 0 => GONE,
            Some(digest) if digest % 2 == 0 => digest,
            _ => 0,
        }
    }

    /// Brings the entries up to date: after a tick of those that are saved, and of all when the scene is left.
    pub fn note_remembered(&self, those: Remember) {
        let context = self.context();
        let Some(map) = context.world.borrow().map(context.content()) else { return };
        let is_leaving = those == Remember::InTheRun;
        for object in map.spawns.remembered.iter().filter(|object| is_leaving || object.lasting == those) {
            let mut world = context.world.borrow_mut();
            let Some(&placed) = world.globals.map_objects.get(object.index).filter(|it| it.key == object.key) else {
                continue;
            };
            let entity = world.find_living(Handle::new(placed.entity, object.kind));
            // What comes along into the next scene is no longer in this one.
            if is_leaving && entity.is_some_and(|entity| world.get(entity, Field::Persistent) != 0.0) {
                drop(world);
                self.write_entry(object, Remember::InTheRun, None);
                continue;
            }
            drop(world);
            let noted = entity.map_or(GONE, |entity| entry::digest(self.stack(), entity));
            if noted != placed.noted {
                self.write_entry(object, object.lasting, entity);
                world = context.world.borrow_mut();
                Arc::make_mut(&mut world.globals.map_objects)[object.index].noted = noted;
            }
        }
    }

    fn write_entry(&self, object: &RememberedObject, lasting: Remember, entity: Option<EntityRef>) {
        let stack = self.stack();
        let base = stack.top();
        if let Some(memory) = self.push_memory(lasting, true).filter(|_| stack.try_reserve(16)) {
            match entity {
                Some(entity) => entry::push(stack, entity, &object.given),
                None => stack.push_bool(false),
            }
            stack.set_field(memory, &object.name);
            self.context().has_touched_saved.update(|before| before || lasting == Remember::Saved);
        }
        stack.set_top(base);
    }
}
