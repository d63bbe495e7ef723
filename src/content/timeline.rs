//! Timelines, compiled to a tree. Each step that takes time owns a few slots, so a position in a
//! timeline is a short row of numbers.

use super::data::{ANY, Checked, Problem, Report, own_field_help};
use super::{Call, Callback, Data, Field, Schema, Value};
use crate::digest::Digest;
use crate::fault::{Fault, nearest};
use crate::limits;
use std::ops::Range;

/// The constructors, with how each is written.
pub const STEPS: [(&str, &str); 9] = [
    ("wait", "wait(ticks)"),
    ("wait_until", "wait_until(function(self, world) ... end)"),
    ("loop", "loop(steps) or loop(times, steps)"),
    ("together", "together { steps, steps }"),
    ("race", "race { steps, steps }"),
    ("move_to", "move_to(x, y, ticks) or move_to(x, y, ticks, ease)"),
    ("set", "set { field = value }"),
    ("emit", "emit(\"type\", fields)"),
    ("fire", "fire(\"type\", options)"),
];

/// The options of `fire` that are not fields of the bullet.
pub const FIRE_OPTIONS: [&str; 7] = ["count", "spread", "direction", "speed", "aim", "x", "y"];

/// Sorted by name, which is the order that functions among them are called in.
pub type Options = Vec<(String, Data)>;

pub struct Timeline {
    pub root: Step,
    pub slots: usize,
    /// Equal for timelines that differ only in their numbers, options and functions.
    pub structure: u64,
}

pub enum Step {
    /// One slot: the step that it is at.
    Sequence {
        slot: usize,
        steps: Vec<Step>,
    },
    /// Two slots: the tick that it began on, plus one, and its length.
    Wait {
        slot: usize,
        ticks: Data,
    },
    WaitUntil(Callback),
    /// Three slots: passes made, passes wanted plus one, and the tick that this pass began on, plus one.
    Loop {
        slot: usize,
        times: Option<Data>,
        body: Box<Step>,
        inner: Range<usize>,
        place: super::Place,
    },
    /// A slot for each branch: whether it has ended.
    Parallel {
        slot: usize,
        branches: Vec<Step>,
        race: bool,
    },
    /// Six slots: ticks done, ticks wanted, and the two ends.
    MoveTo {
        slot: usize,
        arguments: Box<[Data; 3]>,
        ease: Ease,
    },
    Set(Options, super::Place),
    Spawn {
        kind: usize,
        options: Options,
        fan: bool,
        place: super::Place,
    },
    Call(Callback),
}

#[derive(Clone, Copy)]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
}

impl Ease {
    pub fn apply(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::InOut => t * t * (3.0 - 2.0 * t),
        }
    }
}

/// Checks a field that will be set on a type later. Only a plain value can be checked now.
/// `also` holds the other names that could have been meant.
pub fn check_field(schema: &Schema, kind: Option<usize>, name: &str, data: &Data, also: &[&str]) -> Checked<()> {
    let layout = kind.map_or(&schema.game, |kind| &schema.kinds[kind]);
    let built_in: Vec<&str> = match kind {
        Some(_) => Field::ON_ENTITY.iter().map(|(name, _)| *name).chain(["motion"]).collect(),
        None => vec!["score"],
    };
    if layout.state_index(name).is_none() && !built_in.contains(&name) {
        let known = layout.state.iter().map(|field| field.name.as_str()).chain(built_in).chain(also.iter().copied());
        let help =
            nearest(name, known).map_or_else(|| own_field_help(name), |close| format!("did you mean `{close}`?"));
        return Err(data.problem(Fault::new(format!("unknown field `{name}` for `{}`", layout.name)).with_help(help)));
    }
    match Field::ON_ENTITY.iter().find(|(known, _)| *known == name && kind.is_some()) {
        Some((_, field)) if data.callback().is_err() => data.read(|value, _| field.encode(value, schema)).map(drop),
        _ => Ok(()),
    }
}

/// Field values that must wait until every type is known: the arguments of [`check_field`].
pub type Unchecked = Vec<(Option<usize>, String, Data, &'static [&'static str])>;

pub struct Compiler<'a> {
    /// The type whose timeline this is; `None` for the game's.
    pub owner: Option<usize>,
    pub schema: &'a Schema,
    pub kind_count: usize,
    pub report: &'a Report<'a>,
    pub unchecked: &'a mut Unchecked,
}

#[derive(Default)]
struct Progress {
    slots: usize,
    steps: usize,
    structure: Digest,
}

impl Progress {
    fn take(&mut self, count: usize) -> usize {
        self.slots += count;
        self.slots - count
    }
}

fn with_usage(Problem(fault, place): Problem, step: &Data) -> Problem {
    let usage = STEPS.iter().find(|(name, _)| matches!(&step.value, Value::Call(call) if call.name == *name));
    let help = usage
        .filter(|_| fault.help().is_none())
        .map(|(_, usage)| format!("write {usage}; a number may also be a function that returns one"));
    Problem(fault.with_help(help), place)
}

impl Compiler<'_> {
    pub fn compile(&mut self, data: &Data) -> Checked<Timeline> {
        let mut progress = Progress::default();
        let root = self.sequence(data, &mut progress)?;
        if progress.steps > limits::TIMELINE_STEPS {
            return Err(data.error(format!("a timeline may have at most {} steps", limits::TIMELINE_STEPS)));
        }
        Ok(Timeline { root, slots: progress.slots, structure: progress.structure.finish() })
    }

    fn sequence(&mut self, data: &Data, progress: &mut Progress) -> Checked<Step> {
        let (items, slot) = (data.items()?, progress.take(1));
        progress.structure.word(items.len() as u64);
        let steps = items
            .iter()
            .filter_map(|item| self.report.ok(self.step(item, progress).map_err(|problem| with_usage(problem, item))))
            .collect();
        Ok(Step::Sequence { slot, steps })
    }

    fn step(&mut self, data: &Data, progress: &mut Progress) -> Checked<Step> {
        progress.steps += 1;
        progress.structure.bytes(if let Value::Call(call) = &data.value { call.name.as_bytes() } else { &[] });
        let (name, args) = match &data.value {
            Value::Function(callback) => return Ok(Step::Call(*callback)),
            Value::Table(_) => return self.sequence(data, progress),
            Value::Call(Call { name, args }) => (*name, &args[..]),
            _ => return Err(data.expected("a step such as wait(10)")),
        };
        let place = data.place.clone();
        let option = |data: &Data, check: &dyn Fn(&Data) -> Checked<()>| {
            data.callback().map(drop).or_else(|_| check(data)).map(|()| data.clone())
        };
        let ticks = |data: &Data| option(data, &|data| data.within(0.0, limits::MAGNITUDE).map(drop));
        let number = |data: &Data| option(data, &|data| data.number().map(drop));
        Ok(match (name, args) {
            ("wait", [length]) => Step::Wait { slot: progress.take(2), ticks: ticks(length)? },
            ("wait_until", [test]) => Step::WaitUntil(test.callback()?),
            ("loop", [times @ .., body]) if times.len() < 2 => {
                let times =
                    times.first().map(|times| option(times, &|data| data.whole(0, ANY).map(drop))).transpose()?;
                let slot = progress.take(3);
                let body = Box::new(self.sequence(body, progress)?);
                Step::Loop { slot, times, body, inner: slot + 3..progress.slots, place }
            }
            ("together" | "race", [branches]) => {
                let branches = branches.list()?;
                let slot = progress.take(branches.len());
                progress.structure.word(branches.len() as u64);
                let branches = branches.iter().map(|branch| self.sequence(branch, progress)).collect::<Checked<_>>()?;
                Step::Parallel { slot, branches, race: name == "race" }
            }
            ("move_to", _) if self.owner.is_none() => return Err(data.error("the game's timeline has nothing to move")),
            ("move_to", [x, y, length, ease @ ..]) if ease.len() < 2 => {
                let ease =
                    ease.first().map(|ease| ease.one_of("ease", &["linear", "in", "out", "in_out"])).transpose()?;
                let ease = [Ease::Linear, Ease::In, Ease::Out, Ease::InOut][ease.unwrap_or(0)];
                Step::MoveTo {
                    slot: progress.take(6),
                    arguments: Box::new([number(x)?, number(y)?, ticks(length)?]),
                    ease,
                }
            }
            ("set", [_]) => Step::Set(self.options(self.owner, args, &[])?, place),
            ("emit" | "fire", [kind, options @ ..]) if options.len() < 2 => {
                let (kind, fan) = (kind.one_of("type", &self.schema.selectors[..self.kind_count])?, name == "fire");
                let options = self.options(Some(kind), options, if fan { &FIRE_OPTIONS } else { &[] })?;
                Step::Spawn { kind, options, fan, place }
            }
            _ => {
                let is_step = STEPS.iter().any(|(step, _)| *step == name);
                return Err(if is_step {
                    data.error(format!("wrong arguments to `{name}`"))
                } else {
                    data.expected("a step")
                });
            }
        })
    }

    fn options(&mut self, kind: Option<usize>, table: &[Data], special: &'static [&'static str]) -> Checked<Options> {
        let entries = table.first().map(Data::entries).transpose()?.unwrap_or_default();
        for &(name, data) in &entries {
            match name {
                _ if !special.contains(&name) => self.unchecked.push((kind, name.to_owned(), data.clone(), special)),
                _ if data.callback().is_ok() => {}
                "aim" => drop(self.report.ok(data.one_of("layer", &self.schema.selectors))),
                "count" => drop(self.report.ok(data.whole(0, limits::ENTITIES))),
                _ => drop(self.report.ok(data.number())),
            }
        }
        Ok(entries.into_iter().map(|(name, data)| (name.to_owned(), data.clone())).collect())
    }
}
