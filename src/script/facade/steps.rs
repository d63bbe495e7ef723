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
        let is_only_built_ins =
            options.state.is_empty() && options.computed.is_empty() && options.fixed.phase.is_none();
        if let (Verb::Set, Some(entity), true) = (action.verb, owner, is_only_built_ins) {
            let content = self.context().content();
            let mut world = self.context().world.borrow_mut();
            content.check_look(entity.kind(), world.table(entity).sprite(entity.row), options.fixed.fields())?;
            world.write(content, entity, options.fixed.fields());
            return Ok(());
        }
        let base = stack.top();
        match action.verb {
            Verb::Set => self.set(owner, &self.evaluate(options, args)?)?,
            Verb::Emit(kind) => self.emit(owner, kind, &self.evaluate(options, args)?)?,
            Verb::Fire(kind) => api::fire(stack, owner, kind, &mut self.evaluate(options, args)?)?,
            Verb::Aim(target) => {
                let entity = owner.expect("the game's timeline cannot aim");
                let given = self.evaluate(options, args)?;
                self.context().world.borrow_mut().aim(self.context().content(), entity, target, &given.edits);
            }
        }
        stack.set_top(base);
        Ok(())
    }

    /// As the step `set`, for options that hold no function.
    pub fn set_plainly(&self, owner: Option<EntityRef>, options: &Options) -> Result<(), Fault> {
        let base = self.stack().top();
        self.set(owner, &self.evaluate(options, &[])?)?;
        self.stack().set_top(base);
        Ok(())
    }

    #[inline]
    fn evaluate(&self, options: &Options, args: &[Arg]) -> Result<Given, Fault> {
        Given::of_step(self.stack(), options, |callback| self.call_for_value(callback, args))
    }

    fn set(&self, owner: Option<EntityRef>, given: &Given) -> Result<(), Fault> {
        let mut world = self.context().world.borrow_mut();
        if let Some(entity) = owner {
            let shown = world.table(entity).sprite(entity.row);
            self.context().content().check_look(entity.kind(), shown, given.edits.fields())?;
        }
        given.write(self.stack(), &mut world, owner);
        Ok(())
    }

    /// Spawns at the owner's position, unless the fields say otherwise.
    fn emit(&self, owner: Option<EntityRef>, kind: usize, given: &Given) -> Result<(), Fault> {
        given.check_new_look(self.stack(), kind)?;
        self.spawn(kind, |entity| {
            let mut world = self.context().world.borrow_mut();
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
