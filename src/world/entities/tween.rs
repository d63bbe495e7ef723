//! Tweens and moves: reading and writing what they change, and advancing those that are tasks.

use crate::content::{Content, FieldValue, Holds, NONE, Target, Timeline, Tweened};
use crate::fault::Fault;
use crate::meter;
use crate::values::Scalar;
use crate::world::{EntityRef, Handle, Job, Reading, Task, Tweening, Value, Wait, World};
use std::sync::Arc;

const WORK_PER_TRACK: usize = 10;

fn not_a_number(name: &str) -> Fault {
    Fault::new(format!("`{name}` holds no number now, so it cannot be tweened")).about(name)
}

/// Each channel by itself. The colours are as their field stores them.
fn mixed_color(ends: [f64; 2], share: f64) -> f64 {
    let [from, to] = ends.map(|stored| (stored as u32).to_le_bytes().map(f64::from));
    let mixed = std::array::from_fn(|channel| (from[channel] + (to[channel] - from[channel]) * share).round() as u8);
    u32::from_le_bytes(mixed).into()
}

impl World {
    /// `owner` is `None` for the world.
    pub fn tweened_value(&self, content: &Content, owner: Option<EntityRef>, subject: Tweened) -> Result<f64, Fault> {
        match subject {
            Tweened::Ambient => Ok(u32::from_le_bytes(self.ambient(content)).into()),
            Tweened::Score => Ok(self.globals.score.number()),
            Tweened::State(index) => {
                match owner.map_or(&self.state[..], |entity| self.table(entity).state(entity.row))[index] {
                    number @ (Value::Int(_) | Value::Float(_)) => Ok(number.number()),
                    _ => Err(not_a_number(&self.schema.layout(owner.map(EntityRef::kind)).state[index].name)),
                }
            }
            Tweened::Field(field) => {
                let entity = owner.expect("the world has no built-in fields");
                match self.read(entity, field) {
                    _ if self.get(entity, field) == NONE => Err(not_a_number(field.name())),
                    Reading::Plain(number) => Ok(number.number()),
                    _ => Ok(self.get(entity, field)),
                }
            }
        }
    }

    /// Writes what lies this share of the way between two ends.
    #[inline]
    pub fn set_tweened(
        &mut self,
        content: &Content,
        owner: Option<EntityRef>,
        subject: Tweened,
        [from, to]: [f64; 2],
        share: f64,
    ) -> Result<(), Fault> {
        let number = if share == 1.0 { to } else { (from + (to - from) * share).max(from.min(to)).min(from.max(to)) };
        // Another branch may have put text, a table or nothing there meanwhile.
        match subject {
            Tweened::Ambient => self.globals.ambient = Some((mixed_color([from, to], share) as u32).to_le_bytes()),
            Tweened::Score => self.globals.score = Value::natural(number),
            Tweened::State(index) => match &mut self.state_mut(owner)[index] {
                stored @ (Value::Int(_) | Value::Float(_)) => *stored = Value::natural(number),
                _ => {
                    return Err(not_a_number(&self.schema.layout(owner.map(EntityRef::kind)).state[index].name));
                }
            },
            Tweened::Field(field) => {
                let entity = owner.expect("the world has no built-in fields");
                if self.get(entity, field) == NONE {
                    return Err(not_a_number(field.name()));
                }
                let stored = match field.def().holds {
                    Holds::Color => mixed_color([from, to], share),
                    Holds::Number { least, most } if (least..=most).contains(&number) => number,
                    _ => field.check(Scalar::Float(number), &self.schema)?.stored,
                };
                self.write(content, entity, &[FieldValue { field, stored, is_integer: true }]);
            }
        }
        Ok(())
    }

    /// It takes its first step at once, as the step of a timeline does.
    pub fn begin_tweening(
        &mut self,
        content: &Content,
        task: Task,
        owner: Option<EntityRef>,
        tweening: Tweening,
    ) -> Result<(), Fault> {
        self.take_step(content, owner, &tweening, 1)?;
        self.tasks.claim(task.owner, tweening.subjects());
        self.take_over_from_steps(content, owner, &tweening);
        if tweening.ticks > 0.0 {
            self.add_task(task, Wait { job: Job::Tween(Arc::new(tweening), 1), ticks: 1 });
        }
        Ok(())
    }

    /// A step that has not begun will write its target afresh.
    fn take_over_from_steps(&mut self, content: &Content, owner: Option<EntityRef>, tweening: &Tweening) {
        let take_over = |timeline: Option<&Timeline>, slots: &mut [f64]| {
            for target in timeline.iter().flat_map(|timeline| &timeline.targets) {
                meter::charge(1 + tweening.tracks.len());
                if tweening.subjects().any(|subject| subject == target.subject) {
                    slots[target.slot] = Target::TAKEN_OVER;
                }
            }
        };
        let Some(entity) = owner else {
            take_over(content.game.timeline.as_ref(), &mut self.timeline);
            let scene = self.top_scene(content);
            return take_over(scene.and_then(|scene| scene.timeline.as_ref()), &mut self.globals.flow.state.timeline);
        };
        let timeline = content.kinds[entity.kind()].timeline.as_ref();
        if timeline.is_some_and(|timeline| !timeline.targets.is_empty()) {
            take_over(timeline, self.table_mut(entity).edit_row(entity.row).timelines.of_mut(entity.row));
        }
    }

    /// Advances those among some tasks of one owner that are tweens or moves.
    pub fn advance_tweens(
        &mut self,
        content: &Content,
        owner: Handle,
        ids: impl Iterator<Item = u64>,
    ) -> Result<(), Fault> {
        let entity = self.find_living(owner);
        if entity.is_none() && owner != Handle::WORLD {
            return Ok(());
        }
        for id in ids {
            let Some((tweening, done)) = self.tasks.tween_that_goes_on(id) else { continue };
            if f64::from(done) >= tweening.ticks {
                self.tasks.end(id);
                continue;
            }
            self.take_step(content, entity, &tweening, done + 1)?;
            self.set_wait(id, Wait { job: Job::Tween(tweening, done + 1), ticks: 1 });
        }
        Ok(())
    }

    /// Steps count from 1.
    fn take_step(
        &mut self,
        content: &Content,
        owner: Option<EntityRef>,
        tweening: &Tweening,
        step: u32,
    ) -> Result<(), Fault> {
        meter::charge(WORK_PER_TRACK * (1 + tweening.tracks.len()));
        let share = tweening.ease.apply((f64::from(step) / tweening.ticks).min(1.0));
        if let Some((entity, [from, to])) = owner.zip(tweening.way) {
            self.table_mut(entity).steer_to(entity.row, from.lerp(to, share), tweening.ticks > 0.0);
        }
        tweening.tracks.iter().try_for_each(|&(subject, ends)| self.set_tweened(content, owner, subject, ends, share))
    }
}
