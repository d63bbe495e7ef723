//! Timelines, compiled to a tree. Each step that takes time owns a few slots, so a position in a
//! timeline is a short row of numbers.

mod compile;
mod tracks;

pub use compile::compile;

use super::{Options, TimelineShape, Tween, Tweened, Varying};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::values::{ANY, Callback, Checked, Data, Place, Scalar};
use std::ops::Range;

/// The constructors, with how each is written.
pub const STEPS: [(&str, &str); 13] = [
    ("wait", "wait(ticks)"),
    ("wait_until", "wait_until(function(self, world) ... end)"),
    ("loop", "loop(steps) or loop(times, steps)"),
    ("together", "together { steps, steps }"),
    ("race", "race { steps, steps }"),
    ("move_to", "move_to(x, y, ticks) or move_to(x, y, ticks, ease)"),
    ("tween", "tween({ field = value }, ticks) or tween({ field = value }, ticks, ease)"),
    ("set", "set { field = value }"),
    ("emit", "emit(\"type\", fields)"),
    ("fire", "fire(\"type\", options)"),
    ("aim", "aim(\"type or layer\", options)"),
    ("vanish", "vanish()"),
    ("phase", "phase(\"name\", steps)"),
];

pub struct Timeline {
    pub root: Step,
    pub shape: TimelineShape,
    /// The function for each of the shape's task slots.
    pub functions: Vec<Callback>,
    pub targets: Vec<Target>,
}

/// The slot that holds where a `tween` takes one number, or with no subject where a `move_to` goes.
pub struct Target {
    pub subject: Option<Tweened>,
    pub slot: usize,
}

impl Target {
    /// The slot holds this once a method has taken over. The step then only waits out its time.
    pub const TAKEN_OVER: f64 = f64::INFINITY;
}

/// `slot` is the first of a step's own slots. The hash of a world holds the slots, so their meaning must not change.
pub enum Step {
    /// One slot: the step that the sequence is at.
    Sequence {
        slot: usize,
        steps: Vec<Step>,
        /// For each step, how it is written and where, for the inspector.
        written: Vec<(&'static str, Place)>,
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
        /// Those of the functions in all its branches.
        task_slots: Vec<usize>,
    },
    MoveTo(Box<MoveTo>),
    Tween(Box<Tween>),
    Act(Box<Action>),
    /// One slot, which no hash holds: the id of the function's task, or 0.
    Call {
        slot: usize,
        callback: Callback,
    },
    Vanish,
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
    /// Whether it is a `set` or an `aim` that cannot fail, and has no function, range, text, table or phase in it.
    pub is_plain: bool,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Verb {
    Set,
    /// These two hold the type to spawn.
    Emit(usize),
    Fire(usize),
    /// Holds the type or layer to turn toward, by its place among the selectors.
    Aim(usize),
}

/// A step's argument.
pub enum Number {
    Fixed(f64),
    /// It must come to at least `least`.
    Computed {
        source: Varying,
        least: f64,
        place: Place,
    },
}

impl Number {
    pub(super) fn read(data: &Data, least: f64) -> Checked<Self> {
        Ok(match Varying::read(data, |end| end.within(least, MAGNITUDE).map(drop))? {
            Some(source) => Self::Computed { source, least, place: data.place.clone() },
            None => Self::Fixed(data.within(least, MAGNITUDE)?),
        })
    }

    fn read_count(data: &Data) -> Checked<Self> {
        if Varying::read(data, |end| end.whole(0, ANY).map(drop))?.is_none() {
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
        data.read(|value, _| Self::named(value))
    }

    pub fn named(name: Scalar) -> Result<Self, Fault> {
        let index = name.one_of("ease", &["linear", "in", "out", "in_out"])?;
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
