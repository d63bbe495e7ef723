//! Runs the spawners, and says why one is not spawning.

use super::Game;
use crate::content::{Choice, Content, Scalar, SpawnRule};
use crate::fault::Fault;
use crate::script::{Arg, Script, Stream};
use crate::world::Handle;
use std::fmt;

/// What keeps a spawner, or one of its rules, from firing now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blocked {
    Until(u32),
    Limit(usize),
    NotReady,
    Silenced,
    NoWeight,
    Repeats(usize),
    When,
    NotAllowed,
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Until(tick) => write!(f, "waits for tick {tick}"),
            Self::Limit(limit) => write!(f, "at its limit of {limit}"),
            Self::NotReady => write!(f, "`ready` says no"),
            Self::Silenced => write!(f, "silenced by check"),
            Self::NoWeight => write!(f, "its weight is 0"),
            Self::Repeats(count) => write!(f, "came {count} times in a row"),
            Self::When => write!(f, "`when` says no"),
            Self::NotAllowed => write!(f, "`allow` says no"),
        }
    }
}

fn spawner_blocked(script: &Script, content: &Content, index: usize) -> Result<Option<Blocked>, Fault> {
    let (spawner, mut world) = (&content.spawners[index], script.world_mut());
    let state = &world.spawners[index];
    let due = state.last.map_or(0, |last| last.saturating_add(spawner.every)).max(spawner.start);
    if state.script.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Some(Blocked::Silenced));
    }
    if world.globals.tick < due {
        return Ok(Some(Blocked::Until(due)));
    }
    let mut alive = std::mem::take(&mut world.spawners[index].alive);
    alive.retain(|&handle| world.living_row(handle).is_some());
    let (count, last) = (alive.len(), alive.last().map_or(Arg::Plain(Scalar::Nil), |&handle| Arg::Entity(handle)));
    world.spawners[index].alive = alive;
    drop(world);
    Ok(match spawner.ready {
        _ if count >= spawner.limit => Some(Blocked::Limit(spawner.limit)),
        Some(ready) if script.ask(ready, &[Arg::World, last])? != Some(true) => Some(Blocked::NotReady),
        _ => None,
    })
}

fn rule_blocked(script: &Script, content: &Content, index: usize, number: usize) -> Result<Option<Blocked>, Fault> {
    let (spawner, world) = (&content.spawners[index], script.world());
    let (rule, tick, (last, streak)) = (&spawner.rules[number], world.globals.tick, world.spawners[index].streak);
    let is_next =
        world.spawners[index].script.as_ref().is_none_or(|kinds| kinds.first().is_none_or(|&kind| kind == rule.kind));
    drop(world);
    let refuses = |callback: Option<_>, args: &[Arg]| {
        callback.map_or(Ok(false), |callback| script.ask(callback, args).map(|answer| answer != Some(true)))
    };
    Ok(Some(match () {
        () if !is_next => Blocked::Silenced,
        () if rule.weight == 0.0 => Blocked::NoWeight,
        () if tick < rule.after => Blocked::Until(rule.after),
        () if last == rule.kind && streak >= spawner.max_repeat => Blocked::Repeats(streak),
        () if refuses(rule.when, &[Arg::World])? => Blocked::When,
        () if refuses(spawner.allow, &[Arg::Rule(index, number), Arg::World])? => Blocked::NotAllowed,
        () => return Ok(None),
    }))
}

pub fn run(script: &Script, content: &Content) -> Result<(), Fault> {
    for index in (0..content.spawners.len()).filter(|&index| !content.spawners[index].rules.is_empty()) {
        script.use_stream(Stream::Spawner(index));
        let result = run_one(script, content, index);
        script.use_stream(Stream::World);
        result.map_err(|fault| script.blame(fault, &content.spawners[index].declared))?;
    }
    Ok(())
}

fn run_one(script: &Script, content: &Content, index: usize) -> Result<(), Fault> {
    if spawner_blocked(script, content, index)?.is_some() {
        return Ok(());
    }
    let rules = &content.spawners[index].rules;
    let mut open = Vec::new();
    for number in 0..rules.len() {
        open.extend(rule_blocked(script, content, index, number)?.is_none().then_some(number));
    }
    let Some(&last) = open.last() else { return Ok(()) };
    let mut mark = script.random(|random| random.unit()) * open.iter().map(|&number| rules[number].weight).sum::<f64>();
    let chosen = open.into_iter().find(|&number| {
        mark -= rules[number].weight;
        mark < 0.0
    });
    spawn_by_rule(script, content, index, chosen.unwrap_or(last))
}

pub(super) fn spawn_by_rule(script: &Script, content: &Content, index: usize, number: usize) -> Result<(), Fault> {
    let spawner = &content.spawners[index];
    let SpawnRule { kind, position, .. } = &spawner.rules[number];
    let prepare = |handle: Handle, row| {
        for (field, choice) in position {
            let value = script.random(|random| match *choice {
                Choice::OneOf(ref values) => values[random.index(values.len())].scalar(),
                Choice::Range { low, high, whole: true } => Scalar::Int(random.between(low as i64, high as i64)),
                Choice::Range { low, high, .. } => Scalar::Float(low + (high - low) * random.unit()),
            });
            script.write((handle, row), *field, value)?;
        }
        script.call_all(spawner.place.as_slice(), &[Arg::Entity(handle), Arg::Rule(index, number), Arg::World])
    };
    let handle = script.spawn(*kind, prepare)?;
    let world = &mut *script.world_mut();
    let state = &mut world.spawners[index];
    state.streak = (*kind, if state.streak.0 == *kind { state.streak.1 + 1 } else { 1 });
    state.last = Some(world.globals.tick);
    state.alive.push(handle);
    state.script.iter_mut().filter(|kinds| !kinds.is_empty()).for_each(|kinds| _ = kinds.remove(0));
    Ok(())
}

/// What blocks a spawner, and what blocks each of its rules.
pub type Standing = (Option<Blocked>, Vec<Option<Blocked>>);

impl Game {
    /// Asks every spawner how things stand. Its callbacks run on a copy of the world.
    pub(crate) fn spawner_standings(&mut self) -> Result<Vec<Standing>, Fault> {
        self.trial(|Self { script, content, .. }| {
            let _watch = script.watch();
            let standing = |index: usize| {
                let rules =
                    (0..content.spawners[index].rules.len()).map(|number| rule_blocked(script, content, index, number));
                Ok((spawner_blocked(script, content, index)?, rules.collect::<Result<_, _>>()?))
            };
            (0..content.spawners.len()).map(standing).collect()
        })
    }
}
