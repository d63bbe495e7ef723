//! Plays timelines. All that one remembers is in its slots, which are part of the world. [`Step`] says what each
//! slot means.

use super::Game;
use crate::collision::Vec2;
use crate::content::{Action, Loop, MoveTo, Number, Scalar, Step, Timeline, Tween, Varying};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::script::Arg;
use crate::world::{EntityRef, Handle, Playing, Reason};

impl Game {
    /// Advances the timeline of an entity, or with `None` of the game, by one tick. `slots` is scratch space.
    pub(super) fn play_timeline(
        &self,
        timeline: &Timeline,
        owner: Option<EntityRef>,
        slots: &mut Vec<f64>,
    ) -> Result<(), Fault> {
        // The slots are played in a copy, because scripts need the world meanwhile.
        let mut world = self.world_mut();
        let now = f64::from(world.clock()) + 1.0;
        slots.clear();
        slots.extend_from_slice(world.timeline_mut(owner));
        let has_phases = !timeline.shape.phases.is_empty();
        if has_phases {
            world.playing =
                Some(Playing { owner: owner.map_or(Handle::WORLD, |entity| entity.handle), has_jumped: false });
        }
        drop(world);
        Player { game: self, owner, now, slots, has_phases }.play(&timeline.root, 1)?;
        let mut world = self.world_mut();
        if !world.playing.take().is_some_and(|playing| playing.has_jumped) {
            world.timeline_mut(owner).copy_from_slice(slots);
        }
        Ok(())
    }

    /// The same for the timeline of the scene on top.
    pub(super) fn play_scene_timeline(&self, timeline: &Timeline, slots: &mut Vec<f64>) -> Result<(), Fault> {
        let now = f64::from(self.world().clock()) + 1.0;
        slots.clone_from(&self.world().globals.flow.state.timeline);
        Player { game: self, owner: None, now, slots, has_phases: false }.play(&timeline.root, 1)?;
        self.world_mut().globals.flow.state.timeline.clone_from(slots);
        Ok(())
    }
}

struct Player<'a> {
    game: &'a Game,
    owner: Option<EntityRef>,
    /// The clock plus one, as slots hold it, so that 0 can mean "not begun".
    now: f64,
    slots: &'a mut [f64],
    has_phases: bool,
}

/// Whether the step has ended.
type Ended = Result<bool, Fault>;

// `pass` counts the passes of the innermost loop from 1.
impl Player<'_> {
    fn args(&self, pass: i64) -> [Arg<'static>; 3] {
        let owner = self.owner.map_or(Arg::World, |entity| Arg::Entity(entity.handle));
        [owner, Arg::World, Arg::Plain(Scalar::Int(pass))]
    }

    #[inline]
    fn number(&self, number: &Number, pass: i64) -> Result<f64, Fault> {
        let script = &self.game.script;
        match number {
            Number::Fixed(value) => Ok(*value),
            Number::Computed { source: Varying::Range(span), .. } => {
                script.random(|random| random.within(*span)).number("range")
            }
            Number::Computed { source: Varying::Function(callback), least, place } => {
                let check = |answer: Scalar| answer.within(&place.path, *least, MAGNITUDE);
                script.call_and_read(*callback, &self.args(pass), check)?.map_err(|fault| script.blame(fault, place))
            }
        }
    }

    fn is_removed(&self) -> bool {
        self.owner.is_some_and(|entity| !self.game.world().is_alive(entity))
    }

    #[inline]
    fn play(&mut self, step: &Step, pass: i64) -> Ended {
        if self.has_phases { self.play_among_phases(step, pass) } else { self.play_step(step, pass) }
    }

    /// Scripts read and write the phase in the world's slots, so those are kept up to date. After a jump, no step runs
    /// or ends in this tick.
    #[inline(never)]
    fn play_among_phases(&mut self, step: &Step, pass: i64) -> Ended {
        let game = self.game;
        let has_jumped = || game.world().playing.is_some_and(|playing| playing.has_jumped);
        if has_jumped() {
            return Ok(false);
        }
        if !matches!(step, Step::Sequence { .. } | Step::Parallel { .. }) {
            game.world_mut().timeline_mut(self.owner).copy_from_slice(self.slots);
        }
        Ok(self.play_step(step, pass)? && !has_jumped())
    }

    fn play_step(&mut self, step: &Step, pass: i64) -> Ended {
        match step {
            Step::Sequence { slot, steps, .. } => self.sequence(*slot, steps, pass),
            Step::Wait { slot, ticks } => self.wait(*slot, ticks, pass),
            Step::WaitUntil(test) => self.game.script.ask(*test, &self.args(pass)),
            Step::Loop(repeated) => self.repeat(repeated, pass),
            Step::Parallel { slot, branches, is_race } => self.side_by_side(*slot, branches, *is_race, pass),
            Step::MoveTo(travel) => self.travel(travel, pass),
            Step::Tween(tween) => self.tween(tween, pass),
            Step::Act(action) => self.act(action, pass),
            Step::Call(callback) => self.game.script.call(*callback, &self.args(pass)).map(|()| true),
            Step::Vanish => {
                let entity = self.owner.expect("the game's timeline cannot vanish");
                self.game.world_mut().remove(&self.game.content, entity, Reason::Removed);
                Ok(true)
            }
        }
    }

    fn sequence(&mut self, slot: usize, steps: &[Step], pass: i64) -> Ended {
        while let Some(step) = steps.get(self.slots[slot] as usize) {
            if self.is_removed() || !self.play(step, pass)? {
                return Ok(false);
            }
            self.slots[slot] += 1.0;
        }
        Ok(true)
    }

    fn wait(&mut self, slot: usize, ticks: &Number, pass: i64) -> Ended {
        let [began, length] = [slot, slot + 1];
        let is_new = self.slots[began] == 0.0;
        // A plain length is read afresh, so that editing it also changes a wait that has begun.
        if is_new || ticks.is_fixed() {
            self.slots[length] = self.number(ticks, pass)?;
        }
        if is_new {
            self.slots[began] = self.now;
        }
        Ok(self.now - self.slots[began] >= self.slots[length])
    }

    fn side_by_side(&mut self, first_slot: usize, branches: &[Step], is_race: bool, pass: i64) -> Ended {
        let mut have_all_ended = true;
        for (slot, branch) in (first_slot..).zip(branches) {
            if self.slots[slot] == 0.0 && self.play(branch, pass)? {
                self.slots[slot] = 1.0;
                if is_race {
                    return Ok(true);
                }
            }
            have_all_ended &= self.slots[slot] == 1.0;
        }
        Ok(have_all_ended)
    }

    fn act(&self, action: &Action, pass: i64) -> Ended {
        let script = &self.game.script;
        let acted = script.act(action, self.owner, &self.args(pass)).and_then(|()| script.check_limits());
        acted.map_err(|fault| script.blame(fault, &action.place))?;
        Ok(true)
    }

    fn repeat(&mut self, repeated: &Loop, pass: i64) -> Ended {
        let Loop { slot, times, body, body_slots, place } = repeated;
        let [made, wanted, began] = [*slot, slot + 1, slot + 2];
        if let Some(times) = times
            && (self.slots[wanted] == 0.0 || times.is_fixed())
        {
            self.slots[wanted] = self.number(times, pass)?.floor() + 1.0;
        }
        while times.is_none() || self.slots[made] + 1.0 < self.slots[wanted] {
            if self.slots[began] == 0.0 {
                self.slots[began] = self.now;
            }
            if !self.play(body, self.slots[made] as i64 + 1)? {
                return Ok(false);
            }
            let took_no_time = self.slots[began] == self.now;
            self.slots[made] += 1.0;
            self.slots[began] = 0.0;
            self.slots[body_slots.clone()].fill(0.0);
            // An endless loop of steps that take no time makes one pass in each tick.
            if times.is_none() && took_no_time {
                return Ok(false);
            }
            let script = &self.game.script;
            script.check_limits().map_err(|fault| script.blame(fault, place))?;
        }
        Ok(true)
    }

    /// It takes its time as `move_to` does.
    fn tween(&mut self, tween: &Tween, pass: i64) -> Ended {
        let game = self.game;
        let blame = |fault| game.script.blame(fault, &tween.place);
        let [done, length] = [tween.slot, tween.slot + 1];
        let tracks = || tween.tracks.iter().zip((tween.slot + 2..).step_by(2));
        if self.slots[done] == 0.0 {
            self.slots[length] = self.number(&tween.ticks, pass)?;
            for (track, from) in tracks() {
                self.slots[from + 1] = self.number(&track.to, pass)?;
                self.slots[from] = game.tweened_value(self.owner, track.subject).map_err(blame)?;
            }
        } else if self.slots[done] >= self.slots[length] {
            return Ok(true);
        }
        self.slots[done] += 1.0;
        let share = tween.ease.apply((self.slots[done] / self.slots[length]).min(1.0));
        for (track, from) in tracks() {
            game.set_tweened(self.owner, track.subject, [self.slots[from], self.slots[from + 1]], share)
                .map_err(blame)?;
        }
        Ok(self.slots[length] == 0.0)
    }

    fn travel(&mut self, travel: &MoveTo, pass: i64) -> Ended {
        let Some(entity) = self.owner else { return Ok(true) };
        let slot = travel.slot;
        if self.slots[slot] == 0.0 {
            let to = Vec2::new(self.number(&travel.x, pass)?, self.number(&travel.y, pass)?);
            let length = self.number(&travel.ticks, pass)?;
            let from = self.game.world().table(entity).position(entity.row);
            self.slots[slot + 1..slot + 6].copy_from_slice(&[length, from.x, from.y, to.x, to.y]);
        }
        let [done, length, from_x, from_y, to_x, to_y] = std::array::from_fn(|offset| self.slots[slot + offset]);
        if done > 0.0 && done >= length {
            return Ok(true);
        }
        self.slots[slot] += 1.0;
        let share = travel.ease.apply(((done + 1.0) / length).min(1.0));
        let at = Vec2::new(from_x, from_y).lerp(Vec2::new(to_x, to_y), share);
        self.game.world_mut().table_mut(entity).steer_to(entity.row, at, length > 0.0);
        Ok(length == 0.0)
    }
}
