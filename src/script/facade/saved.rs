//! Getting `world.saved` out of Lua, and into it.

use super::Script;
use crate::content::Place;
use crate::content::saved::{self, SavedData};
use crate::fault::{Fault, suggest};
use crate::script::host::Registry;
use crate::script::state::push_state;
use crate::script::value::{Reader, push_data};
use crate::world::{Handle, Slot, Value};

impl Script {
    fn saved_slot(&self) -> Option<Slot> {
        self.content().schema.saved.map(|field| Slot { owner: Handle::WORLD, field })
    }

    /// Whether a script may have changed it since the last call.
    pub fn take_saved_touched(&self) -> bool {
        self.host().has_touched_saved.take()
    }

    /// As it is now, whatever fields it has. Empty for a game that declares none.
    pub fn saved_as_it_is(&self) -> Result<SavedData, Fault> {
        let Some(slot) = self.saved_slot() else { return Ok(SavedData::new()) };
        let stack = self.stack();
        let base = stack.top();
        push_state(stack, slot, self.host().world.borrow().state[slot.field])?;
        let data = Reader::new(stack, "", &mut 0).read(stack.top(), Place { path: "saved".into(), ..Place::default() });
        stack.set_top(base);
        data.and_then(|data| saved::to_json(&data)).map_err(|fault| self.blame_saved(fault, slot))
    }

    /// Fails if it holds what cannot be stored, or a field that is not declared.
    pub fn saved(&self) -> Result<SavedData, Fault> {
        let Some(slot) = self.saved_slot() else { return Ok(SavedData::new()) };
        let fields = self.saved_as_it_is()?;
        let declared = &self.content().game.saved;
        let Some(name) = fields.keys().find(|name| !declared.contains_key(*name)) else { return Ok(fields) };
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
        self.host().world.borrow_mut().state[slot.field] = Value::BOXED;
        Ok(())
    }
}
