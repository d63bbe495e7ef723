//! Lets the tasks of one owner go on. Those that are steps of a timeline go on with that.

use super::Game;
use crate::fault::Fault;
use crate::meter;
use crate::pack::Pos;
use crate::world::{Handle, Job};

impl Game {
    /// Moves and tweens come first, and a task that waits for another goes on in the turn in which that ends.
    pub(super) fn run_tasks(&self, due: &[(Handle, u64)]) -> Result<(), Fault> {
        let Some(&(owner, _)) = due.first() else { return Ok(()) };
        let place =
            if owner == Handle::WORLD { &self.content.game.place } else { &self.content.kinds[owner.kind()].place };
        let ids = due.iter().map(|&(_, id)| id);
        let tweened = match self.script.is_traced() {
            true => ids.clone().try_for_each(|id| self.advance_traced_tween(owner, id, place.pos)),
            false => self.world_mut().advance_tweens(&self.content, owner, ids.clone()),
        };
        tweened.map_err(|fault| self.script.blame(fault, place))?;
        let mut has_one_ended = true;
        while std::mem::take(&mut has_one_ended) {
            meter::charge(20 * due.len());
            self.script.check_limits().map_err(|fault| self.script.blame(fault, place))?;
            for id in ids.clone().filter(|&id| self.world().can_go_on(id)) {
                self.script.resume_task(id, place)?;
                has_one_ended |= due.len() > 1 && self.world().is_task_done(id);
            }
        }
        Ok(())
    }

    /// A tween has no line of its own, but a task that waits for it has.
    #[cold]
    fn advance_traced_tween(&self, owner: Handle, id: u64, declared: Pos) -> Result<(), Fault> {
        let waiter =
            self.world().tasks.iter().find(|task| matches!(task.job, Job::Await(it) if it == id)).map(|task| task.id);
        let pos = waiter.and_then(|waiter| self.script.waiting_at(waiter)).unwrap_or(declared);
        self.script.begin_rule("a `tween` or `move_to` that a script has started", Some(pos));
        self.world_mut().advance_tweens(&self.content, owner, std::iter::once(id))
    }

    /// What a task is doing in words, and where.
    pub(crate) fn describe_task(&self, id: u64) -> Option<(String, Option<Pos>)> {
        let world = self.world();
        let task = world.tasks.get(id)?;
        let text = match &task.job {
            Job::Sleep | Job::Ended => format!("wait, {} left", task.wake.saturating_sub(world.clock_of(task))),
            Job::Until => "wait_until".to_owned(),
            Job::Await(_) => "wait for a task".to_owned(),
            Job::Tween(tweening, done) => {
                let name = if tweening.way.is_some() { "move_to" } else { "tween" };
                format!("{name} {done}/{}", tweening.ticks.ceil())
            }
        };
        Some((text, self.script.waiting_at(id)))
    }
}
