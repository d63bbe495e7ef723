//! Plays timelines. All that one remembers is in its slots, which are part of the world.

use crate::collision::Vec2;
use crate::content::{Data, Scalar, Step, Timeline};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::script::{Arg, Script};
use crate::world::Handle;

/// Advances the timeline of an entity or of the world by one tick. `slots` is scratch space.
pub fn run(
    script: &Script,
    timeline: &Timeline,
    (owner, row): (Handle, usize),
    slots: &mut Vec<f64>,
) -> Result<(), Fault> {
    let world = script.world();
    let tick = f64::from(world.globals.tick);
    slots.clear();
    slots.extend(if owner == Handle::WORLD { &world.timeline } else { world.tables[owner.kind()].timeline(row) });
    drop(world);
    Player { script, owner, row, tick, slots }.play(&timeline.root, 1)?;
    let mut world = script.world_mut();
    (if owner == Handle::WORLD { &mut world.timeline } else { world.tables[owner.kind()].timeline_mut(row) })
        .copy_from_slice(slots);
    Ok(())
}

struct Player<'a> {
    script: &'a Script,
    owner: Handle,
    row: usize,
    tick: f64,
    slots: &'a mut [f64],
}

/// Whether the step has ended.
type Ended = Result<bool, Fault>;

impl Player<'_> {
    fn args(&self, pass: i64) -> [Arg<'static>; 3] {
        [Arg::Entity(self.owner), Arg::World, Arg::Plain(Scalar::Int(pass))]
    }

    fn number(&self, data: &Data, pass: i64, low: f64) -> Result<f64, Fault> {
        self.script.evaluate(data, &self.args(pass), |value, name| value.within(name, low, MAGNITUDE))
    }

    fn is_removed(&self) -> bool {
        self.owner != Handle::WORLD && !self.script.world().tables[self.owner.kind()].is_alive(self.row)
    }

    /// `pass` counts the innermost loop from 1.
    fn play(&mut self, step: &Step, pass: i64) -> Ended {
        let (script, owner, args) = (self.script, self.owner, self.args(pass));
        match step {
            &Step::Sequence { slot, ref steps } => {
                while let Some(step) = steps.get(self.slots[slot] as usize) {
                    if self.is_removed() || !self.play(step, pass)? {
                        return Ok(false);
                    }
                    self.slots[slot] += 1.0;
                }
            }
            &Step::Wait { slot, ref ticks } => {
                // A plain length is read afresh, so that editing it also changes a wait that has begun.
                if self.slots[slot] == 0.0 || ticks.callback().is_err() {
                    self.slots[slot + 1] = self.number(ticks, pass, 0.0)?;
                }
                if self.slots[slot] == 0.0 {
                    self.slots[slot] = self.tick + 1.0;
                }
                return Ok(self.tick + 1.0 - self.slots[slot] >= self.slots[slot + 1]);
            }
            Step::WaitUntil(test) => return Ok(script.ask(*test, &args)? == Some(true)),
            Step::Loop { .. } => return self.repeat(step, pass),
            &Step::Parallel { slot, ref branches, race } => {
                let mut all = true;
                for (slot, branch) in (slot..).zip(branches) {
                    if self.slots[slot] == 0.0 && self.play(branch, pass)? {
                        self.slots[slot] = 1.0;
                        if race {
                            return Ok(true);
                        }
                    }
                    all &= self.slots[slot] == 1.0;
                }
                return Ok(all);
            }
            Step::MoveTo { .. } => return self.travel(step, pass),
            Step::Set(options, place) => script
                .set(owner, options, &args)
                .and_then(|()| script.check_limits())
                .map_err(|fault| script.blame(fault, place))?,
            &Step::Spawn { kind, ref options, fan, ref place } => {
                let spawned = if fan {
                    script.fire(owner, kind, options, &args)
                } else {
                    script.emit(owner, kind, options, &args)
                };
                spawned.and_then(|()| script.check_limits()).map_err(|fault| script.blame(fault, place))?;
            }
            Step::Call(callback) => script.call(*callback, &args)?,
        }
        Ok(true)
    }

    fn repeat(&mut self, step: &Step, pass: i64) -> Ended {
        let Step::Loop { slot, times, body, inner, place } = step else { return Ok(true) };
        let [made, wanted, began] = [*slot, slot + 1, slot + 2];
        match times {
            Some(times) if self.slots[wanted] == 0.0 || times.callback().is_err() => {
                self.slots[wanted] = self.number(times, pass, 0.0)?.floor() + 1.0
            }
            _ => {}
        }
        while times.is_none() || self.slots[made] + 1.0 < self.slots[wanted] {
            if self.slots[began] == 0.0 {
                self.slots[began] = self.tick + 1.0;
            }
            if !self.play(body, self.slots[made] as i64 + 1)? {
                return Ok(false);
            }
            let took_no_time = self.slots[began] == self.tick + 1.0;
            (self.slots[made], self.slots[began]) = (self.slots[made] + 1.0, 0.0);
            self.slots[inner.clone()].fill(0.0);
            if times.is_none() && took_no_time {
                return Ok(false);
            }
            self.script.check_limits().map_err(|fault| self.script.blame(fault, place))?;
        }
        Ok(true)
    }

    fn travel(&mut self, step: &Step, pass: i64) -> Ended {
        let Step::MoveTo { slot, arguments, ease } = step else { return Ok(true) };
        let (slot, kind, [x, y, ticks]) = (*slot, self.owner.kind(), &**arguments);
        if self.slots[slot] == 0.0 {
            let (to, length) = (
                [self.number(x, pass, -MAGNITUDE)?, self.number(y, pass, -MAGNITUDE)?],
                self.number(ticks, pass, 0.0)?,
            );
            let from = self.script.world().tables[kind].position(self.row);
            self.slots[slot + 1..slot + 6].copy_from_slice(&[length, from.x, from.y, to[0], to[1]]);
        }
        let [done, length, from_x, from_y, to_x, to_y] = std::array::from_fn(|i| self.slots[slot + i]);
        if done > 0.0 && done >= length {
            return Ok(true);
        }
        self.slots[slot] += 1.0;
        let share = ease.apply(((done + 1.0) / length).min(1.0));
        let at = Vec2::new(from_x, from_y).lerp(Vec2::new(to_x, to_y), share);
        self.script.world_mut().tables[kind].steer_to(self.row, at, length > 0.0);
        Ok(length == 0.0)
    }
}
