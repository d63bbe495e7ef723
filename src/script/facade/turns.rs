//! The entities' turns, as far as translated callbacks take them.

use super::Script;
use crate::content::Hook;
use crate::fault::Fault;
use crate::script::translate::{Account, Translating};
use crate::world::{EntityRef, Handle};

impl Script {
    pub fn set_translating(&self, mode: Translating) {
        self.translator.borrow_mut().mode = mode;
    }

    /// Fills `kinds` with the types whose `on_tick`s are translated in this tick, in rising order.
    pub fn choose_translated(&self, kinds: &mut Vec<usize>) {
        self.translator.borrow_mut().choose(self.stack(), kinds);
    }

    pub fn begin_translated_turns(&self) {
        self.translator.borrow_mut().begin_turns(self.stack(), self.costs.borrow().is_some());
    }

    /// Runs translated turns up to the next one that needs Lua, and says whose that is. It is `listed` at the latest.
    /// Once that turn is over, call [`review_translated_turns`](Self::review_translated_turns).
    pub fn run_translated_turns(&self, listed: Option<EntityRef>) -> Option<EntityRef> {
        self.translator.borrow_mut().run(self.stack(), listed)
    }

    pub fn review_translated_turns(&self) {
        self.translator.borrow_mut().review(self.stack());
    }

    /// No entity before this one is still to have a turn that [`run_translated_turns`](Self::run_translated_turns)
    /// would run or ask for.
    pub fn next_translated_turn(&self) -> Handle {
        self.translator.borrow().next()
    }

    /// Charges the time of each type's translated turns to its first callback.
    pub fn end_translated_turns(&self) -> Result<(), Fault> {
        self.translator.borrow_mut().take_fault().map_or(Ok(()), Err)?;
        let Some(costs) = &mut *self.costs.borrow_mut() else { return Ok(()) };
        let times = self.translator.borrow_mut().take_times();
        for (kind, time) in times.into_iter().enumerate().filter(|(_, time)| !time.is_zero()) {
            *costs.entry(self.content().kinds[kind].hooks(Hook::Tick)[0]).or_default() += time;
        }
        Ok(())
    }

    /// How each type's `on_tick`s have been run since the last call.
    pub fn take_accounts(&self) -> Vec<Account> {
        self.translator.borrow_mut().take_accounts(self.stack())
    }
}
