//! Runs the spawners, and says why one is not spawning.

use super::Game;
use crate::content::{Choice, FieldValue, RuleId};
use crate::fault::Fault;
use crate::script::{Arg, Stream};
use crate::values::Callback;
use crate::world::{Random, Value};
use std::fmt;

/// What keeps a spawner, or one of its rules, from firing now.
#[derive(Clone, Debug, PartialEq)]
pub enum Blocked {
    Until(u32),
    Limit(usize),
    NotReady,
    Silenced,
    OtherScene,
    NoWeight,
    Repeats(usize),
    When,
    NotAllowed,
    /// `allow` says no, and the rule's `min_speed`, say, is above the world's `speed`.
    TooLow {
        field: String,
        least: f64,
        now: f64,
    },
    /// The same for `max_speed`.
    TooHigh {
        field: String,
        most: f64,
        now: f64,
    },
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Until(tick) => write!(f, "waits for tick {tick}"),
            Self::Limit(limit) => write!(f, "at its limit of {limit}"),
            Self::NotReady => write!(f, "`ready` says no"),
            Self::Silenced => write!(f, "silenced by check"),
            Self::OtherScene => write!(f, "does not run in this scene"),
            Self::NoWeight => write!(f, "its weight is 0"),
            Self::Repeats(count) => write!(f, "came {count} times in a row"),
            Self::When => write!(f, "`when` says no"),
            Self::NotAllowed => write!(f, "`allow` says no"),
            Self::TooLow { field, least, now } => {
                write!(f, "waits for {field} {least}, now {}", rounded(*now, f64::floor))
            }
            Self::TooHigh { field, most, now } => write!(f, "is past {field} {most}, now {}", rounded(*now, f64::ceil)),
        }
    }
}

/// To tenths, away from the threshold, which it must not seem to have reached.
fn rounded(number: f64, round: fn(f64) -> f64) -> f64 {
    round(number * 10.0) / 10.0
}

/// What blocks a spawner, and what blocks each of its rules.
pub type Blockers = (Option<Blocked>, Vec<Option<Blocked>>);

fn choose(choice: &Choice, random: &mut Random) -> FieldValue {
    match *choice {
        Choice::OneOf(ref values) => values[random.index(values.len())],
        Choice::Range(field, span) => {
            FieldValue { field, stored: Value::of_scalar(random.within(span)).number(), is_integer: span.is_whole }
        }
    }
}

impl Game {
    pub(super) fn run_spawners(&self) -> Result<(), Fault> {
        for (index, spawner) in self.content.spawners.iter().enumerate() {
            if spawner.rules.is_empty() {
                continue;
            }
            self.script.use_stream(Stream::Spawner(index));
            let result = self.run_spawner(index);
            self.script.use_stream(Stream::World);
            result.map_err(|fault| self.script.blame(fault, &spawner.declared))?;
        }
        Ok(())
    }

    fn run_spawner(&self, spawner: usize) -> Result<(), Fault> {
        if self.what_blocks_spawner(spawner)?.is_some() {
            return Ok(());
        }
        let rules = &self.content.spawners[spawner].rules;
        let mut open = Vec::new();
        for rule in 0..rules.len() {
            if self.what_blocks_rule(RuleId { spawner, rule })?.is_none() {
                open.push(rule);
            }
        }
        // The last one also takes whatever rounding leaves over.
        let Some(&last) = open.last() else { return Ok(()) };
        let total_weight: f64 = open.iter().map(|&rule| rules[rule].weight).sum();
        let mut weight_left = self.script.random(Random::unit) * total_weight;
        let chosen = open.into_iter().find(|&rule| {
            weight_left -= rules[rule].weight;
            weight_left < 0.0
        });
        self.spawn_by_rule(RuleId { spawner, rule: chosen.unwrap_or(last) })
    }

    pub(super) fn spawn_by_rule(&self, id: RuleId) -> Result<(), Fault> {
        let spawner = &self.content.spawners[id.spawner];
        let rule = &spawner.rules[id.rule];
        self.script.begin_rule("a spawn rule", Some(self.content.kinds[rule.kind].place.pos));
        let handle = self.script.spawn(rule.kind, |entity| {
            for choice in &rule.position {
                let value = self.script.random(|random| choose(choice, random));
                self.world_mut().write(&self.content, entity, &[value]);
            }
            self.script.call_all(spawner.place.as_slice(), &[Arg::Entity(entity.handle), Arg::Rule(id), Arg::World])
        })?;
        self.world_mut().note_spawn(id.spawner, handle);
        Ok(())
    }

    /// Whether one of the conditions says no. Those after it are not asked.
    fn refuses(&self, conditions: &[Callback], args: &[Arg]) -> Result<bool, Fault> {
        for &condition in conditions {
            if !self.script.ask(condition, args)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn what_blocks_spawner(&self, index: usize) -> Result<Option<Blocked>, Fault> {
        let spawner = &self.content.spawners[index];
        let mut world = self.world_mut();
        if world.overrides.silences(index) {
            return Ok(Some(Blocked::Silenced));
        }
        if !world.spawner_runs(&self.content, index) {
            return Ok(Some(Blocked::OtherScene));
        }
        let rested = world.spawners[index].last.map_or(0, |last| last.saturating_add(spawner.every));
        let due = rested.max(spawner.start.saturating_add(world.globals.flow.state.began));
        if world.clock() < due {
            return Ok(Some(Blocked::Until(due.saturating_add(world.globals.flow.lag))));
        }
        let alive = world.living_spawns(index, spawner.limit);
        if alive.len() >= spawner.limit {
            return Ok(Some(Blocked::Limit(spawner.limit)));
        }
        let newest = Arg::entity_or_nil(alive.last().copied());
        drop(world);
        Ok(self.refuses(&spawner.ready, &[Arg::World, newest])?.then_some(Blocked::NotReady))
    }

    fn what_blocks_rule(&self, id: RuleId) -> Result<Option<Blocked>, Fault> {
        let spawner = &self.content.spawners[id.spawner];
        let rule = &spawner.rules[id.rule];
        let is_held_back = self.world().overrides.holds_back(id.spawner, rule.kind);
        let streak = self.world().spawners[id.spawner].streak;
        let after = rule.after.saturating_add(self.world().globals.flow.state.began);
        let (clock, lag) = (self.world().clock(), self.world().globals.flow.lag);
        Ok(if is_held_back {
            Some(Blocked::Silenced)
        } else if rule.weight == 0.0 {
            Some(Blocked::NoWeight)
        } else if clock < after {
            Some(Blocked::Until(after.saturating_add(lag)))
        } else if streak.kind == rule.kind && streak.length >= spawner.max_repeat {
            Some(Blocked::Repeats(streak.length))
        } else if self.refuses(&rule.when, &[Arg::World])? {
            Some(Blocked::When)
        } else if self.refuses(&spawner.allow, &[Arg::Rule(id), Arg::World])? {
            Some(Blocked::NotAllowed)
        } else {
            None
        })
    }

    /// Asks every spawner how things stand. Its callbacks run on a copy of the world.
    pub(crate) fn spawner_blockers(&mut self) -> Result<Vec<Blockers>, Fault> {
        self.trial(|game| {
            let _scope = game.script.start_metered_scope();
            (0..game.content.spawners.len()).map(|spawner| game.blockers(spawner)).collect()
        })
    }

    fn blockers(&self, spawner: usize) -> Result<Blockers, Fault> {
        let own = self.what_blocks_spawner(spawner)?;
        let rules = 0..self.content.spawners[spawner].rules.len();
        let of_rule = |id| match self.what_blocks_rule(id)? {
            Some(Blocked::NotAllowed) => Ok(self.unmet_threshold(id).or(Some(Blocked::NotAllowed))),
            blocked => Ok(blocked),
        };
        let of_rules = rules.map(|rule| of_rule(RuleId { spawner, rule })).collect::<Result<_, Fault>>()?;
        Ok((own, of_rules))
    }

    /// A function cannot say why it refuses, but the names of a rule's fields often can.
    fn unmet_threshold(&self, id: RuleId) -> Option<Blocked> {
        let world = self.world();
        let number_named = |name: &str| {
            let own = world.schema.game.state_index(name).map(|index| world.state[index]);
            match own.or((name == "score").then_some(world.globals.score))? {
                value @ (Value::Int(_) | Value::Float(_)) => Some(value.number()),
                _ => None,
            }
        };
        let fields = self.content.spawners[id.spawner].rules[id.rule].table.entries().ok()?;
        fields.into_iter().find_map(|(name, data)| {
            let (side, field) = name.split_once('_')?;
            let threshold = data.number().ok()?;
            let now = number_named(field)?;
            match side {
                "min" if now < threshold => Some(Blocked::TooLow { field: field.to_owned(), least: threshold, now }),
                "max" if now > threshold => Some(Blocked::TooHigh { field: field.to_owned(), most: threshold, now }),
                _ => None,
            }
        })
    }
}
