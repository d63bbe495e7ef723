//! Getting `world.saved` out of Lua, and into it.

use super::Script;
use crate::content::saved::{self, SavedData};
use crate::fault::{Fault, suggest};
use crate::script::context::Registry;
use crate::script::state::{push_state, to_json};
use crate::script::value::{Reader, push_data};
use crate::values::Place;
use crate::world::{Handle, SavedAudit, Slot, Value};
use serde_json::Value as Json;

/// About how many values are searched for each tick that is played.
const VALUES_PER_TICK: u32 = 500;
/// A script may write to a table of `saved` that it keeps elsewhere, so it is searched now and then in any case.
const UNTOUCHED_TICKS: u32 = 60;

impl Script {
    fn saved_slot(&self) -> Option<Slot> {
        self.content().schema.saved.map(|field| Slot { owner: Handle::WORLD, field })
    }

    /// Fails as [`saved`](Self::saved) does. A small `saved` is searched in each tick in which a script has had hold of
    /// it, and a large one as seldom as it takes to keep the cost the same.
    pub fn audit_saved(&self) -> Result<(), Fault> {
        if self.saved_slot().is_none() {
            return Ok(());
        }
        let context = self.context();
        let mut world = context.world.borrow_mut();
        let tick = world.globals.tick;
        let audit = &mut world.globals.saved_audit;
        audit.is_touched |= context.has_touched_saved.take();
        let least_wait = audit.values / VALUES_PER_TICK;
        let wait = if audit.is_touched { least_wait } else { UNTOUCHED_TICKS * (1 + least_wait) };
        if tick < audit.tick + wait {
            return Ok(());
        }
        drop(world);
        let (fields, values) = self.copy_saved()?;
        self.check_names(&fields)?;
        context.world.borrow_mut().globals.saved_audit = SavedAudit { tick, values: values as u32, is_touched: false };
        Ok(())
    }

    /// Changes whenever `world.saved` does. It costs only what has changed of late.
    pub fn saved_fingerprint(&self) -> u64 {
        let Some(slot) = self.saved_slot() else { return 0 };
        let heap = self.heap();
        self.context().world.borrow().hash_of_field(&heap, slot)
    }

    /// With the number of values in it.
    fn copy_saved(&self) -> Result<(SavedData, usize), Fault> {
        let Some(slot) = self.saved_slot() else { return Ok(Default::default()) };
        let stack = self.stack();
        let base = stack.top();
        push_state(stack, slot, self.context().world.borrow().state[slot.field]);
        let copied = match to_json(stack, stack.top()) {
            Some((Json::Object(fields), values)) => saved::check_size(&fields).map(|()| (fields, values)),
            _ => Err(self.why_unstorable()),
        };
        stack.set_top(base);
        copied.map_err(|fault| self.blame_saved(fault, slot))
    }

    /// Of the value on top of the stack. This goes in a fixed order, and so names the same mistake in every run.
    fn why_unstorable(&self) -> Fault {
        let stack = self.stack();
        let data = Reader::new(stack, "", &mut 0).read(stack.top(), Place { path: "saved".into(), ..Place::default() });
        data.and_then(|data| saved::to_json(&data)).err().unwrap_or_else(|| Fault::new("`saved` cannot be stored"))
    }

    /// As it is now, whatever fields it has. Empty for a game that declares none.
    pub fn saved_as_it_is(&self) -> Result<SavedData, Fault> {
        Ok(self.copy_saved()?.0)
    }

    /// Fails if it holds what cannot be stored, or a field that is not declared.
    pub fn saved(&self) -> Result<SavedData, Fault> {
        let fields = self.saved_as_it_is()?;
        self.check_names(&fields)?;
        Ok(fields)
    }

    fn check_names(&self, fields: &SavedData) -> Result<(), Fault> {
        let Some(slot) = self.saved_slot() else { return Ok(()) };
        let declared = &self.content().game.saved;
        let Some(name) = fields.keys().find(|name| !declared.contains_key(*name)) else { return Ok(()) };
        let help = suggest(name, declared.keys()).filter(|help| help.starts_with("did"));
        let help = help.unwrap_or_else(|| format!("declare it, as in saved = {{ {name} = false }}"));
        Err(self.blame_saved(Fault::new(format!("unknown field `{name}` of `saved`")).with_help(help), slot))
    }

    /// A script has written to an ordinary table, so the declaration is the best place that is known.
    fn blame_saved(&self, fault: Fault, slot: Slot) -> Fault {
        self.blame(fault, &self.content().schema.game.state[slot.field].default.place)
    }

    /// Gives each declared field its value in `stored`, or else its default.
    pub fn set_saved(&self, stored: &SavedData) -> Result<(), Fault> {
        let Some(slot) = self.saved_slot() else { return Ok(()) };
        let stack = self.stack();
        push_data(stack, &saved::to_data(&saved::completed(&self.content().game.saved, stored).into()))?;
        stack.store_in(Registry::Boxed, slot.key());
        self.context().world.borrow_mut().state[slot.field] = Value::BOXED;
        Ok(())
    }
}
