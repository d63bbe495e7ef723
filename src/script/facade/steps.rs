//! Spawning, and the steps of a timeline that write fields. They need Lua only for the functions among their options,
//! for strings and tables in `state`, and for `on_spawn`.

use super::{Arg, Script};
use crate::content::{Action, Options, Verb};
use crate::fault::Fault;
use crate::script::api::{self, Given};
use crate::world::{EntityRef, Handle};

impl Script {
    /// `prepare` gets the new entity, between the defaults and `on_spawn`.
    pub fn spawn(&self, kind: usize, prepare: impl FnOnce(EntityRef) -> Result<(), Fault>) -> Result<Handle, Fault> {
        api::spawn(self.stack(), kind, prepare)
    }

    /// Runs a step of the timeline of an entity, or with `None` of the game. Its functions are called with `args`.
    #[inline]
    pub fn act(&self, action: &Action, owner: Option<EntityRef>, args: &[Arg]) -> Result<(), Fault> {
        let stack = self.stack();
        let options = &action.options;
        let is_only_built_ins = options.state.is_empty() && options.computed.is_empty();
        if let (Verb::Set, Some(entity), true) = (action.verb, owner, is_only_built_ins) {
            let content = self.host().content();
            let mut world = self.host().world.borrow_mut();
            content.check_look(entity.kind(), world.table(entity).sprite(entity.row), options.fixed.fields())?;
            world.write(content, entity, options.fixed.fields());
            return Ok(());
        }
        let base = stack.top();
        match action.verb {
            Verb::Set => self.set(owner, &self.evaluate(owner.map(EntityRef::kind), options, args)?)?,
            Verb::Emit(kind) => self.emit(owner, kind, &self.evaluate(Some(kind), options, args)?)?,
            Verb::Fire(kind) => api::fire(stack, owner, kind, &mut self.evaluate(Some(kind), options, args)?)?,
        }
        stack.set_top(base);
        Ok(())
    }

    /// A step's values for a type, or with `None` for the world. A function that gives nil leaves its field alone.
    #[inline]
    fn evaluate(&self, kind: Option<usize>, options: &Options, args: &[Arg]) -> Result<Given, Fault> {
        let stack = self.stack();
        let mut given = Given::of_step(stack, kind, options)?;
        for computed in &options.computed {
            let answer = self.call_for_value(computed.callback, args)?;
            if !stack.is_nil(answer) {
                given.add(stack, computed.destination, answer).map_err(|fault| self.blame(fault, &computed.place))?;
            }
        }
        Ok(given)
    }

    fn set(&self, owner: Option<EntityRef>, given: &Given) -> Result<(), Fault> {
        let mut world = self.host().world.borrow_mut();
        if let Some(entity) = owner {
            let shown = world.table(entity).sprite(entity.row);
            self.host().content().check_look(entity.kind(), shown, given.edits.fields())?;
        }
        given.write(self.stack(), &mut world, owner);
        Ok(())
    }

    /// Spawns at the owner's position, unless the fields say otherwise.
    fn emit(&self, owner: Option<EntityRef>, kind: usize, given: &Given) -> Result<(), Fault> {
        given.check_new_look(self.stack(), kind)?;
        self.spawn(kind, |entity| {
            let mut world = self.host().world.borrow_mut();
            if let Some(owner) = owner {
                let at = world.table(owner).position(owner.row);
                world.table_mut(entity).set_position(entity.row, at);
            }
            given.write(self.stack(), &mut world, Some(entity));
            Ok(())
        })?;
        Ok(())
    }
}
