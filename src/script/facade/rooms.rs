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
use crate::script::state::changes::{self, Aspect};
use crate::script::state::{entry, push_state};
use crate::values::Callback;
use crate::world::{EntityRef, Handle, MapObject, Slot};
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

    /// Spawns one of those that are placed, as it is remembered. `key` is its [own](Spawns::keys).
    pub fn spawn_unless_gone(&self, spawns: &Spawns, index: usize, key: u64) -> Result<MapObject, Fault> {
        let stack = self.stack();
        self.begin_rule("the map", Some(spawns.members[spawns.placed[index].0].place.pos));
        let Some(object) = spawns.remembered_at(index) else {
            return Ok(MapObject::new(key, api::spawn_from_map(stack, spawns, index, |_| {})?.id()));
        };
        let base = stack.top();
        stack.reserve(32)?;
        let kept = self.push_entry(object);
        let mut placed = MapObject { noted: GONE, ..MapObject::new(key, 0) };
        if kept.is_none_or(|kept| stack.is_table(kept)) {
            // `on_spawn` sees what play has changed, and what it sets up does not take the place of that.
            let restore = |entity| kept.map_or_else(Vec::new, |kept| entry::restore(stack, entity, kept));
            let handle = api::spawn_from_map(stack, spawns, index, |entity| drop(restore(entity)))?;
            let entity = self.context().world.borrow().find_living(handle);
            let marks = entity.map(|entity| changes::marks(stack, entity, &restore(entity)).into());
            placed = MapObject { marks, ..MapObject::new(key, handle.id()) };
        }
        stack.set_top(base);
        Ok(placed)
    }

    /// Brings the entries up to date: after a tick of those that are saved, and of all when the scene is left.
    pub fn note_remembered(&self, those: Remember) {
        let context = self.context();
        let Some(map) = context.world.borrow().map(context.content()) else { return };
        let is_leaving = those == Remember::InTheRun;
        for object in map.spawns.remembered.iter().filter(|object| is_leaving || object.lasting == those) {
            let world = context.world.borrow();
            let Some(placed) = world.globals.map_objects.get(object.index).filter(|it| it.key == object.key) else {
                continue;
            };
            let entity = world.find_living(Handle::new(placed.entity, object.kind));
            // What comes along into the next scene is no longer in this one.
            if is_leaving && entity.is_some_and(|entity| world.get(entity, Field::Persistent) != 0.0) {
                self.write_entry(object, Remember::InTheRun, None, &[]);
                continue;
            }
            let marks = placed.marks.as_deref().unwrap_or_default();
            let (changed, noted) =
                entity.map_or((Vec::new(), GONE), |entity| changes::since(self.stack(), entity, marks));
            if noted != placed.noted {
                drop(world);
                self.write_entry(object, object.lasting, entity, &changed);
                Arc::make_mut(&mut context.world.borrow_mut().globals.map_objects)[object.index].noted = noted;
            }
        }
    }

    fn write_entry(&self, object: &RememberedObject, lasting: Remember, entity: Option<EntityRef>, changed: &[Aspect]) {
        let stack = self.stack();
        let base = stack.top();
        if let Some(memory) = self.push_memory(lasting, true).filter(|_| stack.try_reserve(16)) {
            match entity {
                Some(_) if changed.is_empty() => stack.push_nil(),
                Some(entity) => entry::push(stack, entity, changed),
                None => stack.push_bool(false),
            }
            stack.set_field(memory, &object.name);
            self.context().has_touched_saved.update(|before| before || lasting == Remember::Saved);
        }
        stack.set_top(base);
    }
}
