//! What `check` asks of a game, beyond playing and copying it.

use super::Game;
use crate::fault::Fault;
use crate::values::Callback;
use crate::world::{CheckState, Handle, Isolation, Loss, Reason, Relevant, TickInput};
use std::cell::RefMut;
use std::sync::Arc;

impl Game {
    /// The time by which `check` measures survival: the ticks that it has played, but for interludes.
    #[inline]
    pub(crate) fn played(&self) -> u32 {
        self.world().overrides.check_state.played
    }

    pub(crate) fn set_played(&mut self, played: u32) {
        self.check_state().played = played;
    }

    pub(crate) fn check_state(&mut self) -> RefMut<'_, CheckState> {
        RefMut::map(self.world_mut(), |world| &mut world.overrides.check_state)
    }

    /// Ends the run as a game over would.
    pub(crate) fn lose_by(&mut self, loss: Loss) {
        self.world_mut().lose_by(loss);
    }

    #[inline]
    pub(crate) fn has_lost(&self) -> bool {
        self.is_over() && !self.has_won()
    }

    /// Why a run was lost, unless it was by a game over.
    pub(crate) fn loss(&self) -> Option<Loss> {
        self.world().overrides.check_state.loss
    }

    /// Whether the run goes on, and play stands still.
    #[inline]
    pub(crate) fn is_in_interlude(&self) -> bool {
        let world = self.world();
        world.is_in_interlude(&self.content) && !world.globals.over
    }

    /// Plays a tick and counts it. Once play has begun, a restart ends the run.
    #[inline]
    pub(crate) fn step_refereed(&mut self, input: TickInput) -> Result<(), Fault> {
        let is_in_interlude = self.is_in_interlude();
        let mut world = self.world_mut();
        let check_state = &mut world.overrides.check_state;
        check_state.played += u32::from(!is_in_interlude);
        check_state.before_play += u32::from(check_state.played == 0);
        drop(world);
        self.step_with(input)
    }

    /// Takes pickups and some dangers out of the coming ticks. No replay holds this.
    pub(crate) fn leave_out(&mut self, pickups: bool, isolation: Option<Arc<Isolation>>) {
        let check_state = &mut self.world_mut().overrides.check_state;
        check_state.withholds_pickups = pickups;
        check_state.isolation = isolation;
    }

    /// Whether a script has read `world.tick` since the last call.
    pub(crate) fn take_tick_read(&self) -> bool {
        self.script.take_tick_read()
    }

    /// The input bits of the actions that scripts have asked for since the last call.
    pub(crate) fn take_actions_read(&self) -> u64 {
        self.script.take_actions_read()
    }

    /// What scripts have read so far does not count for [`widen`](Self::widen).
    pub(crate) fn forget_what_was_read(&self) {
        self.script.take_what_was_read();
    }

    /// As [`search_key`](Self::search_key), of the game's own `state` alone.
    pub(crate) fn state_key(&self, relevant: &Relevant) -> Result<u64, Fault> {
        Ok(self.world().hash_of_state(&self.script.heap(), relevant))
    }

    /// Removes every entity of a type, between two ticks. No replay holds this.
    pub(crate) fn remove_all(&mut self, kind: usize) {
        let mut world = self.world_mut();
        let rows: Vec<usize> = world.tables[kind].living().collect();
        for row in rows {
            let entity = world.tables[kind].entity(row);
            world.remove(&self.content, entity, Reason::Removed);
        }
    }

    /// Whether `check` has told some spawner to bring types that it has not brought yet.
    pub(crate) fn has_queued_spawns(&self) -> bool {
        self.world().overrides.spawn_queues.values().any(|queue| !queue.is_empty())
    }

    /// A hash of only what is `relevant`, by which a search knows worlds that it has met before.
    pub(crate) fn search_key(&self, relevant: &Relevant) -> Result<u64, Fault> {
        Ok(self.world().hash(&self.script.heap(), Some(relevant)))
    }

    /// Asks one of a goal's conditions.
    pub(crate) fn judge(&self, condition: Callback) -> Result<bool, Fault> {
        self.script.judge(condition)
    }

    pub(crate) fn measure(&self, function: Callback) -> Result<f64, Fault> {
        self.script.measure(function)
    }

    /// Adds to `relevant` what has been made use of since the last call, and says whether there was anything new.
    pub(crate) fn widen(&self, relevant: &mut Relevant) -> bool {
        let is_news = !relevant.clock && self.world().goes_by_the_clock(&self.content);
        relevant.clock |= is_news;
        self.widen_by_reads(relevant) || is_news
    }

    /// The same, of only what scripts have read.
    pub(crate) fn widen_by_reads(&self, relevant: &mut Relevant) -> bool {
        let before = (relevant.clock, relevant.camera);
        let (has_read_the_clock, has_read_the_camera) = self.script.take_what_was_read();
        relevant.clock |= has_read_the_clock;
        relevant.camera |= has_read_the_camera;
        (relevant.clock, relevant.camera) != before
    }

    /// The entities and tiles of these types that an entity overlaps now.
    pub(crate) fn overlapped_by(&self, handle: Handle, kinds: &[usize]) -> Vec<Handle> {
        let mut world = self.world_mut();
        let body = world.body_of(&self.content, handle);
        body.map_or(Vec::new(), |body| world.overlapping(&self.content, &body, kinds))
    }
}
