//! Plays timelines. All that one remembers is in its slots, which are part of the world. [`Step`] says what each
//! slot means.

use super::Game;
use super::volley::{StepEffect, StepEffects};
use crate::collision::Vec2;
use crate::content::{Action, Loop, MoveTo, Number, Step, Target, Timeline, Tween, Varying};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::meter;
use crate::script::{Arg, Script};
use crate::values::{Callback, Place, Scalar};
use crate::world::{EntityRef, Handle, Playing, Reason, Task, World};
use smallvec::SmallVec;

const WORK_PER_STEP: usize = 5;

/// Whose timeline is played.
#[derive(Clone, Copy)]
pub enum Owner {
    Game,
    /// The one on top.
    Scene,
    Entity(EntityRef),
}

impl Owner {
    #[inline(always)]
    fn entity(self) -> Option<EntityRef> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Game | Self::Scene => None,
        }
    }

    fn handle(self) -> Handle {
        self.entity().map_or(Handle::WORLD, |entity| entity.handle)
    }

    /// The list that holds its slots, and for an entity those of all its type.
    #[inline(always)]
    fn slots_in(self, world: &mut World) -> &mut Vec<f64> {
        match self {
            Self::Game => &mut world.timeline,
            Self::Scene => &mut world.globals.flow.state.timeline,
            Self::Entity(entity) => &mut world.table_mut(entity).edit_row(entity.row).timelines.slots,
        }
    }
}

impl Game {
    /// Advances a timeline by one tick.
    pub(super) fn play_timeline(&self, timeline: &Timeline, owner: Owner) -> Result<(), Fault> {
        self.play_and_note(timeline, owner, &mut None)
    }

    /// The same, adding to `effects` unless those are `None`.
    pub(super) fn play_and_note<'t>(
        &self,
        timeline: &'t Timeline,
        owner: Owner,
        effects: &mut StepEffects<'t>,
    ) -> Result<(), Fault> {
        let mut world = self.world_mut();
        if !timeline.shape.phases.is_empty() {
            world.playing = Some(Playing { owner: owner.handle(), jumped_to: None });
        }
        let mut player = Player {
            game: self,
            owner,
            now: f64::from(world.clock()) + 1.0,
            first_slot: owner.entity().map_or(0, |entity| world.table(entity).timelines.start(entity.row)),
            slots: std::mem::take(owner.slots_in(&mut world)),
            due: f64::INFINITY,
            has_jumped: false,
            is_removed: false,
            is_traced: self.script.is_traced(),
            effects,
        };
        drop(world);
        let played = player.play(&timeline.root, 1);

        let mut world = self.world_mut();
        world.playing = None;
        if !player.has_jumped {
            std::mem::swap(owner.slots_in(&mut world), &mut player.slots);
            if let Owner::Entity(entity) = owner {
                world.table_mut(entity).edit_row(entity.row).timelines.set_due(entity.row, (player.due - 1.0) as u32);
            }
        }
        played.map(drop)
    }
}

struct Player<'a, 't> {
    game: &'a Game,
    owner: Owner,
    /// The clock plus one, as slots hold it, so that 0 can mean "not begun".
    now: f64,
    /// On loan from the world, which gets them back for as long as a script runs.
    slots: Vec<f64>,
    first_slot: usize,
    /// The earliest `now` at which one of the unfinished steps will do something.
    due: f64,
    /// Whether a script has sent the timeline to a phase. The slots are then only a stand-in.
    has_jumped: bool,
    is_removed: bool,
    is_traced: bool,
    effects: &'a mut StepEffects<'t>,
}

/// A step's name, and where it is written.
type Written = (&'static str, Place);

/// Whether the step has ended.
type Ended = Result<bool, Fault>;

// `pass` counts the passes of the innermost loop from 1.
impl<'t> Player<'_, 't> {
    #[inline(always)]
    fn note(&mut self, effect: StepEffect<'t>) {
        match self.effects {
            Some(effects) if effects.len() < effects.inline_size() => effects.push(effect),
            Some(_) => self.go_its_own_way(),
            None => {}
        }
    }

    /// Call before anything that another entity at the same point might do otherwise.
    fn go_its_own_way(&mut self) {
        *self.effects = None;
    }

    #[inline(always)]
    fn slot(&mut self, slot: usize) -> &mut f64 {
        &mut self.slots[self.first_slot + slot]
    }

    /// A step that is not finished, and has more to do in the next tick, answers with this.
    #[inline(always)]
    fn go_on_next_tick(&mut self) -> bool {
        self.due = self.now;
        false
    }

    /// Runs what may call a script. Scripts read and write phases, and spawn, so the world needs its slots meanwhile.
    fn with_scripts<T>(&mut self, pass: i64, run: impl FnOnce(&Script, &[Arg]) -> T) -> T {
        self.go_its_own_way();
        let game = self.game;
        let entity = self.owner.entity();
        let owner = entity.map_or(Arg::World, |entity| Arg::Entity(entity.handle));
        let args = [owner, Arg::World, Arg::Plain(Scalar::Int(pass))];
        if self.has_jumped {
            return run(&game.script, &args);
        }
        std::mem::swap(self.owner.slots_in(&mut game.world_mut()), &mut self.slots);
        let result = run(&game.script, &args);

        let mut world = game.world_mut();
        self.is_removed = entity.is_some_and(|entity| !world.is_alive(entity));
        self.has_jumped = world.playing.is_some_and(|playing| playing.jumped_to.is_some());
        if self.has_jumped {
            self.slots = world.timeline_of(entity).to_vec();
            self.first_slot = 0;
        } else {
            std::mem::swap(self.owner.slots_in(&mut world), &mut self.slots);
        }
        result
    }

    #[inline(always)]
    fn number(&mut self, number: &Number, pass: i64) -> Result<f64, Fault> {
        match number {
            Number::Fixed(value) => Ok(*value),
            Number::Computed { source, least, place } => self.compute(*source, *least, place, pass),
        }
    }

    fn compute(&mut self, source: Varying, least: f64, place: &Place, pass: i64) -> Result<f64, Fault> {
        self.go_its_own_way();
        match source {
            Varying::Range(span) => self.game.script.random(|random| random.within(span)).number("range"),
            Varying::Function(callback) => self.with_scripts(pass, |script, args| {
                let check = |answer: Scalar| answer.within(&place.path, least, MAGNITUDE);
                script.call_and_read(callback, args, check)?.map_err(|fault| script.blame(fault, place))
            }),
        }
    }

    /// After a jump, no step runs or ends in this tick. The commonest steps are played without a call.
    #[inline(always)]
    fn play(&mut self, step: &'t Step, pass: i64) -> Ended {
        if self.has_jumped {
            return Ok(false);
        }
        let has_ended = match step {
            Step::Sequence { slot, steps, written } => self.sequence(*slot, steps, written, pass)?,
            Step::Wait { slot, ticks } => self.wait(*slot, ticks, pass)?,
            Step::Act(action) => self.act(action, pass)?,
            Step::Loop(repeated) => self.repeat(repeated, pass)?,
            Step::Tween(tween) => self.tween(tween, pass)?,
            Step::MoveTo(travel) => self.travel(travel, pass)?,
            Step::Parallel { slot, branches, is_race, task_slots } => {
                self.side_by_side(*slot, branches, *is_race, pass)? && self.stop_tasks(task_slots)
            }
            Step::WaitUntil(test) => self.wait_until(*test, pass)?,
            Step::Call { slot, callback } => self.call(*slot, *callback, pass)?,
            Step::Vanish => self.vanish(),
        };
        Ok(has_ended && !self.has_jumped)
    }

    fn sequence(&mut self, slot: usize, steps: &'t [Step], written: &[Written], pass: i64) -> Ended {
        let mut index = *self.slot(slot) as u32;
        while let Some(step) = steps.get(index as usize) {
            meter::charge(WORK_PER_STEP);
            if self.is_traced {
                self.begin_traced_step(&written[index as usize]);
            }
            if self.is_removed || !self.play(step, pass)? {
                if self.has_jumped && matches!(step, Step::Act(_)) {
                    self.pass_jumping_step(slot);
                }
                return Ok(false);
            }
            index += 1;
            *self.slot(slot) = f64::from(index);
        }
        Ok(true)
    }

    /// The tracer reads the world as a script would.
    #[cold]
    fn begin_traced_step(&mut self, (_, place): &Written) {
        self.with_scripts(0, |script, _| script.begin_rule("a step of a timeline", Some(place.pos)));
    }

    /// A step that has sent another branch to a phase has ended. Otherwise it would do so again in every tick.
    #[cold]
    fn pass_jumping_step(&mut self, sequence: usize) {
        let mut world = self.game.world_mut();
        let entity = self.owner.entity();
        let Some(phase) = world.playing.and_then(|playing| playing.jumped_to) else { return };
        let phase = &self.game.content.schema.layout(entity.map(EntityRef::kind)).timeline.phases[phase];
        if phase.beside.iter().any(|slots| slots.contains(&sequence)) {
            let first_slot = entity.map_or(0, |entity| world.table(entity).timelines.start(entity.row));
            self.owner.slots_in(&mut world)[first_slot + sequence] += 1.0;
        }
    }

    #[inline(always)]
    fn wait(&mut self, slot: usize, ticks: &Number, pass: i64) -> Ended {
        let [began, length] = [slot, slot + 1];
        let is_new = *self.slot(began) == 0.0;
        // A plain length is read afresh, so that editing it also changes a wait that has begun.
        if is_new || ticks.is_fixed() {
            *self.slot(length) = self.number(ticks, pass)?;
        }
        if is_new {
            *self.slot(began) = self.now;
        }
        let [began, length] = [*self.slot(began), *self.slot(length)];
        let has_ended = self.now - began >= length;
        if !has_ended && began + length < self.due {
            self.due = began + length;
        }
        Ok(has_ended)
    }

    #[inline(never)]
    fn wait_until(&mut self, test: Callback, pass: i64) -> Ended {
        Ok(self.with_scripts(pass, |script, args| script.ask(test, args))? || self.go_on_next_tick())
    }

    #[inline(never)]
    fn call(&mut self, slot: usize, callback: Callback, pass: i64) -> Ended {
        self.go_its_own_way();
        let mut id = *self.slot(slot) as u64;
        if id == 0 {
            let task = self.new_task(callback);
            id = task.id;
            *self.slot(slot) = id as f64;
            let waits = self.with_scripts(pass, |script, args| script.start_step(task, callback, args))?;
            // It has jumped out of its own phase.
            if waits && *self.slot(slot) == 0.0 {
                self.game.world_mut().tasks.stop(id);
            }
        } else if self.game.world().can_go_on(id) {
            self.with_scripts(pass, |script, _| script.resume_step(id, callback))?;
        }
        let wake = self.game.world().tasks.get(id).map(|task| task.wake);
        match wake {
            Some(wake) => self.due = self.due.min(f64::from(wake) + 1.0),
            None => *self.slot(slot) = 0.0,
        }
        Ok(wake.is_none())
    }

    fn new_task(&self, callback: Callback) -> Task {
        let task = self.game.world_mut().new_task(self.owner.handle());
        // The game's timeline outlasts every scene.
        let scene = task.scene.filter(|_| !matches!(self.owner, Owner::Game));
        Task { step: Some(callback), scene, ..task }
    }

    /// Ends the functions that wait in the losing branches of a race.
    fn stop_tasks(&mut self, slots: &[usize]) -> bool {
        for &slot in slots {
            let id = std::mem::take(self.slot(slot)) as u64;
            self.game.world_mut().tasks.stop(id);
        }
        true
    }

    fn vanish(&mut self) -> bool {
        self.go_its_own_way();
        let entity = self.owner.entity().expect("the game's timeline cannot vanish");
        self.game.world_mut().remove(&self.game.content, entity, Reason::Removed);
        self.is_removed = true;
        true
    }

    #[inline(never)]
    fn side_by_side(&mut self, first_slot: usize, branches: &'t [Step], is_race: bool, pass: i64) -> Ended {
        let mut have_all_ended = true;
        for (slot, branch) in (first_slot..).zip(branches) {
            if *self.slot(slot) == 0.0 && self.play(branch, pass)? {
                *self.slot(slot) = 1.0;
                if is_race {
                    return Ok(true);
                }
            }
            have_all_ended &= *self.slot(slot) == 1.0;
        }
        Ok(have_all_ended)
    }

    #[inline(always)]
    fn act(&mut self, action: &'t Action, pass: i64) -> Ended {
        let game = self.game;
        if let Owner::Entity(entity) = self.owner
            && action.is_plain
            && game.world_mut().act_plainly(&game.content, entity, action)
        {
            self.note(StepEffect::Act(action));
            return Ok(true);
        }
        self.act_with_scripts(action, pass)
    }

    #[inline(never)]
    fn act_with_scripts(&mut self, action: &Action, pass: i64) -> Ended {
        let owner = self.owner.entity();
        self.with_scripts(pass, |script, args| {
            let acted = script.act(action, owner, args).and_then(|()| script.check_limits());
            acted.map_err(|fault| script.blame(fault, &action.place))
        })?;
        Ok(true)
    }

    #[inline(always)]
    fn repeat(&mut self, repeated: &'t Loop, pass: i64) -> Ended {
        let Loop { slot, times, body, body_slots, place } = repeated;
        let Step::Sequence { slot: body_slot, steps, written } = body else {
            unreachable!("a loop's body is a sequence")
        };
        let [made, wanted, began] = [*slot, slot + 1, slot + 2];
        if let Some(times) = times
            && (*self.slot(wanted) == 0.0 || times.is_fixed())
        {
            *self.slot(wanted) = self.number(times, pass)?.floor() + 1.0;
        }
        while times.is_none() || *self.slot(made) + 1.0 < *self.slot(wanted) {
            if *self.slot(began) == 0.0 {
                *self.slot(began) = self.now;
            }
            let pass = *self.slot(made) as i64 + 1;
            if self.has_jumped || !self.sequence(*body_slot, steps, written, pass)? {
                return Ok(false);
            }
            let took_no_time = *self.slot(began) == self.now;
            *self.slot(made) += 1.0;
            *self.slot(began) = 0.0;
            self.slots[self.first_slot..][body_slots.clone()].fill(0.0);
            meter::charge(WORK_PER_STEP + body_slots.len() / 4);
            // An endless loop of steps that take no time makes one pass in each tick.
            if times.is_none() && took_no_time {
                return Ok(self.go_on_next_tick());
            }
            let script = &self.game.script;
            script.check_limits().map_err(|fault| script.blame(fault, place))?;
        }
        Ok(true)
    }

    /// It takes its time as `move_to` does.
    #[inline(always)]
    fn tween(&mut self, tween: &'t Tween, pass: i64) -> Ended {
        let game = self.game;
        let done = *self.slot(tween.slot);
        if done == 0.0 {
            self.begin_tween(tween, pass)?;
        } else if done >= *self.slot(tween.slot + 1) {
            return Ok(true);
        }
        *self.slot(tween.slot) = done + 1.0;
        let length = *self.slot(tween.slot + 1);
        let share = tween.ease.apply(((done + 1.0) / length).min(1.0));
        for (track, slot) in tween.tracks.iter().zip((tween.slot + 2..).step_by(2)) {
            let ends = [*self.slot(slot), *self.slot(slot + 1)];
            if ends[1] == Target::TAKEN_OVER {
                continue;
            }
            let written = game.world_mut().set_tweened(&game.content, self.owner.entity(), track.subject, ends, share);
            written.map_err(|fault| game.script.blame(fault, &tween.place))?;
            self.note(StepEffect::Tween { tween, subject: track.subject, ends, share });
        }
        Ok(length == 0.0 || self.go_on_next_tick())
    }

    /// The slots are written last, since a function among the numbers may jump.
    #[inline(never)]
    fn begin_tween(&mut self, tween: &Tween, pass: i64) -> Result<(), Fault> {
        self.go_its_own_way();
        let game = self.game;
        let mut numbers = SmallVec::<[f64; 9]>::new();
        numbers.push(self.number(&tween.ticks, pass)?);
        for track in &tween.tracks {
            let to = self.number(&track.to, pass)?;
            let from = game.world().tweened_value(&game.content, self.owner.entity(), track.subject);
            numbers.extend([from.map_err(|fault| game.script.blame(fault, &tween.place))?, to]);
        }
        game.world_mut().tasks.claim(self.owner.handle(), tween.tracks.iter().map(|track| Some(track.subject)));
        self.slots[self.first_slot + tween.slot + 1..][..numbers.len()].copy_from_slice(&numbers);
        Ok(())
    }

    #[inline(never)]
    fn travel(&mut self, travel: &MoveTo, pass: i64) -> Ended {
        let Owner::Entity(entity) = self.owner else { return Ok(true) };
        self.go_its_own_way();
        let slot = travel.slot;
        if *self.slot(slot) == 0.0 {
            let to = Vec2::new(self.number(&travel.x, pass)?, self.number(&travel.y, pass)?);
            let length = self.number(&travel.ticks, pass)?;
            self.game.world_mut().tasks.claim(entity.handle, [None]);
            let from = self.game.world().table(entity).position(entity.row);
            self.slots[self.first_slot + slot..][..6].copy_from_slice(&[0.0, length, from.x, from.y, to.x, to.y]);
        }
        let [done, length, from_x, from_y, to_x, to_y] = std::array::from_fn(|offset| *self.slot(slot + offset));
        if done > 0.0 && done >= length {
            return Ok(true);
        }
        *self.slot(slot) += 1.0;
        let share = travel.ease.apply(((done + 1.0) / length).min(1.0));
        if to_x != Target::TAKEN_OVER {
            let at = Vec2::new(from_x, from_y).lerp(Vec2::new(to_x, to_y), share);
            self.game.world_mut().table_mut(entity).steer_to(entity.row, at, length > 0.0);
        }
        Ok(length == 0.0 || self.go_on_next_tick())
    }
}
