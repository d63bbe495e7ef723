//! Timelines, compiled to a tree. Each step that takes time owns a few slots, so a position in a
//! timeline is a short row of numbers.

use super::data::{Checked, Problem};
use super::options::OptionReader;
use super::problems::Problems;
use super::scalar::ANY;
use super::{Callback, Content, Data, DataValue, Options, Place, TimelineShape};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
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

pub struct Timeline {
    pub root: Step,
    pub shape: TimelineShape,
}

/// `slot` is the first of a step's own slots. The hash of a world holds the slots, so their meaning must not change.
pub enum Step {
    /// One slot: the step that the sequence is at.
    Sequence {
        slot: usize,
        steps: Vec<Step>,
    },
    /// Two slots: the tick that the wait began on, plus one, and its length.
    Wait {
        slot: usize,
        ticks: Number,
    },
    WaitUntil(Callback),
    Loop(Box<Loop>),
    /// A slot for each branch: whether it has ended.
    Parallel {
        slot: usize,
        branches: Vec<Step>,
        is_race: bool,
    },
    MoveTo(Box<MoveTo>),
    Act(Box<Action>),
    Call(Callback),
}

/// Three slots: passes made, passes wanted plus one, and the tick that this pass began on, plus one.
pub struct Loop {
    pub slot: usize,
    /// `None` for ever.
    pub times: Option<Number>,
    pub body: Step,
    pub body_slots: Range<usize>,
    pub place: Place,
}

/// Six slots: ticks done, ticks wanted, and the two ends.
pub struct MoveTo {
    pub slot: usize,
    pub x: Number,
    pub y: Number,
    pub ticks: Number,
    pub ease: Ease,
}

/// A step that writes fields, and takes no time.
pub struct Action {
    pub verb: Verb,
    pub options: Options,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Verb {
    Set,
    /// These two hold the type to spawn.
    Emit(usize),
    Fire(usize),
}

/// A step's argument.
pub enum Number {
    Fixed(f64),
    /// A function, which must give at least `least`.
    Computed {
        callback: Callback,
        least: f64,
        place: Place,
    },
}

impl Number {
    fn read(data: &Data, least: f64) -> Checked<Self> {
        Ok(match data.as_callback() {
            Some(callback) => Self::Computed { callback, least, place: data.place.clone() },
            None => Self::Fixed(data.within(least, MAGNITUDE)?),
        })
    }

    fn read_count(data: &Data) -> Checked<Self> {
        if data.as_callback().is_none() {
            data.whole(0, ANY)?;
        }
        Self::read(data, 0.0)
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_))
    }
}

#[derive(Clone, Copy)]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
}

impl Ease {
    fn read(data: &Data) -> Checked<Self> {
        let index = data.one_of("ease", &["linear", "in", "out", "in_out"])?;
        Ok([Self::Linear, Self::In, Self::Out, Self::InOut][index])
    }

    /// The share of the way that is done after a share of the time.
    pub fn apply(self, time: f64) -> f64 {
        match self {
            Self::Linear => time,
            Self::In => time * time,
            Self::Out => time * (2.0 - time),
            Self::InOut => time * time * (3.0 - 2.0 * time),
        }
    }
}

/// Compiles the timeline of a type, or with `None` of the game. `content` lacks only its timelines.
pub fn compile(data: &Data, owner: Option<usize>, content: &Content, problems: &Problems) -> Checked<Timeline> {
    let mut compiler = Compiler { owner, content, problems, slots: 0, steps: 0, structure: Digest::default() };
    let root = compiler.sequence(data)?;
    if compiler.steps > limits::TIMELINE_STEPS {
        let message = format!("a timeline may have at most {} steps", limits::TIMELINE_STEPS);
        return Err(data.problem(Fault::past_limit(message)));
    }
    Ok(Timeline { root, shape: TimelineShape { slots: compiler.slots, structure: compiler.structure.finish() } })
}

struct Compiler<'a> {
    owner: Option<usize>,
    content: &'a Content,
    problems: &'a Problems<'a>,
    slots: usize,
    steps: usize,
    structure: Digest,
}

/// Says how a step is written, unless the problem has better help.
fn with_usage(mut problem: Problem, step: &Data) -> Problem {
    let usage = STEPS.iter().find(|(name, _)| step.call_of(name).is_some());
    if let Some((_, usage)) = usage
        && problem.fault.help().is_none()
    {
        let help = format!("write {usage}; a number may also be a function that returns one");
        problem.fault = problem.fault.with_help(help);
    }
    problem
}

impl Compiler<'_> {
    /// Gives the first of so many new slots.
    fn take_slots(&mut self, count: usize) -> usize {
        self.slots += count;
        self.slots - count
    }

    fn sequence(&mut self, data: &Data) -> Checked<Step> {
        let items = data.items()?;
        let slot = self.take_slots(1);
        self.structure.word(items.len() as u64);
        let mut steps = Vec::new();
        for item in items {
            match self.step(item) {
                Ok(step) => steps.push(step),
                Err(problem) => self.problems.add(with_usage(problem, item)),
            }
        }
        Ok(Step::Sequence { slot, steps })
    }

    fn step(&mut self, data: &Data) -> Checked<Step> {
        self.steps += 1;
        let DataValue::Call(call) = &data.value else {
            self.structure.bytes(&[]);
            return match data.value {
                DataValue::Function(callback) => Ok(Step::Call(callback)),
                DataValue::Table(_) => self.sequence(data),
                _ => Err(data.expected("a step such as wait(10)")),
            };
        };
        self.structure.bytes(call.name.as_bytes());
        match (call.name, &call.args[..]) {
            ("wait", [ticks]) => Ok(Step::Wait { slot: self.take_slots(2), ticks: Number::read(ticks, 0.0)? }),
            ("wait_until", [test]) => Ok(Step::WaitUntil(test.callback()?)),
            ("loop", [body]) => self.repeat(None, body, data),
            ("loop", [times, body]) => self.repeat(Some(Number::read_count(times)?), body, data),
            ("together" | "race", [branches]) => self.parallel(branches, call.name == "race"),
            ("move_to", _) if self.owner.is_none() => Err(data.error("the game's timeline has nothing to move")),
            ("move_to", [x, y, ticks, ease @ ..]) if ease.len() < 2 => Ok(Step::MoveTo(Box::new(MoveTo {
                slot: self.take_slots(6),
                x: Number::read(x, -MAGNITUDE)?,
                y: Number::read(y, -MAGNITUDE)?,
                ticks: Number::read(ticks, 0.0)?,
                ease: ease.first().map_or(Ok(Ease::Linear), Ease::read)?,
            }))),
            ("set", [table]) => self.action(Verb::Set, Some(table), data),
            ("emit" | "fire", [kind, table @ ..]) if table.len() < 2 => {
                let kind = kind.one_of("type", self.content.schema.kind_names())?;
                let verb = if call.name == "fire" { Verb::Fire(kind) } else { Verb::Emit(kind) };
                self.action(verb, table.first(), data)
            }
            (name, _) if STEPS.iter().any(|(step, _)| *step == name) => {
                Err(data.problem(Fault::new(format!("wrong arguments to `{name}`")).about(name)))
            }
            _ => Err(data.expected("a step")),
        }
    }

    fn repeat(&mut self, times: Option<Number>, body: &Data, step: &Data) -> Checked<Step> {
        let slot = self.take_slots(3);
        let first_of_body = self.slots;
        let body = self.sequence(body)?;
        let body_slots = first_of_body..self.slots;
        Ok(Step::Loop(Box::new(Loop { slot, times, body, body_slots, place: step.place.clone() })))
    }

    fn parallel(&mut self, branches: &Data, is_race: bool) -> Checked<Step> {
        let branches = branches.list()?;
        let slot = self.take_slots(branches.len());
        self.structure.word(branches.len() as u64);
        let branches = branches.iter().map(|branch| self.sequence(branch)).collect::<Checked<_>>()?;
        Ok(Step::Parallel { slot, branches, is_race })
    }

    fn action(&self, verb: Verb, table: Option<&Data>, step: &Data) -> Checked<Step> {
        let kind = match verb {
            Verb::Set => self.owner,
            Verb::Emit(kind) | Verb::Fire(kind) => Some(kind),
        };
        let is_fan = matches!(verb, Verb::Fire(_));
        let reader = OptionReader { content: self.content, problems: self.problems, kind, is_fan };
        let options = table.map(|table| reader.read(table)).transpose()?.unwrap_or_default();
        if let Some(kind) = kind {
            // A script may have given the entity any sprite by then, so only what suits none is surely a mistake.
            let check = |shown| self.content.check_look(kind, shown, options.fixed.fields());
            let own = check(self.content.kinds[kind].sprites.usual);
            if own.is_err() && (0..self.content.sprites.len()).all(|sprite| check(Some(sprite)).is_err()) {
                self.problems.ok(own.map_err(|fault| step.problem(fault)));
            }
        }
        Ok(Step::Act(Box::new(Action { verb, options, place: step.place.clone() })))
    }
}
