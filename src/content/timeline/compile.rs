//! From the steps that a script wrote to a [`Timeline`].

use super::tracks::read_tracks;
use super::{Action, Ease, Loop, MoveTo, Number, STEPS, Step, Target, Timeline, Verb};
use crate::content::option_reader::OptionReader;
use crate::content::phases::Turn;
use crate::content::problems::Problems;
use crate::content::{Content, Declare, Phase, TimelineShape, Tween};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::values::{Callback, Checked, Data, DataValue, Place, Problem, Scalar};
use std::ops::Range;

/// The options of `aim`, which mean what they do in `fire`.
const AIM_OPTIONS: [&str; 2] = ["direction", "speed"];

/// Compiles the timeline of a type, or with `None` of the game. `content` lacks only its timelines.
pub fn compile(data: &Data, owner: Option<usize>, content: &Content, problems: &Problems) -> Checked<Timeline> {
    let mut compiler = Compiler {
        owner,
        content,
        problems,
        slots: 0,
        steps: 0,
        structure: Digest::default(),
        phases: Vec::new(),
        task_slots: Vec::new(),
        functions: Vec::new(),
        targets: Vec::new(),
        is_in_a_phase: false,
    };
    let root = compiler.sequence(data)?;
    if compiler.steps > limits::TIMELINE_STEPS {
        let message = format!("a timeline may have at most {} steps", limits::TIMELINE_STEPS);
        return Err(data.problem(Fault::past_limit(message)));
    }
    let Compiler { slots, structure, phases, task_slots, functions, targets, .. } = compiler;
    Ok(Timeline {
        root,
        functions,
        targets,
        shape: TimelineShape { slots, outline: structure.finish(), phases, task_slots },
    })
}

struct Compiler<'a> {
    owner: Option<usize>,
    content: &'a Content,
    problems: &'a Problems<'a>,
    slots: usize,
    steps: usize,
    /// Of the phase that is being compiled, or else of all that lies outside the phases.
    structure: Digest,
    phases: Vec<Phase>,
    task_slots: Vec<usize>,
    functions: Vec<Callback>,
    targets: Vec<Target>,
    is_in_a_phase: bool,
}

fn how_written(step: &Data) -> (&'static str, Place) {
    let name = match &step.value {
        DataValue::Call(call) => call.name,
        DataValue::Function(_) => "function",
        _ => "steps",
    };
    (name, step.place.clone())
}

/// Says how a step is written, unless the problem has better help.
fn with_usage(mut problem: Problem, step: &Data) -> Problem {
    let usage = STEPS.iter().find(|(name, _)| step.call_of(name).is_some());
    if let Some((_, usage)) = usage
        && problem.fault.help().is_none()
    {
        let help = format!("write {usage}; a number may also be a range, or a function that returns one");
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

    fn take_slots_of_a_move(&mut self) -> usize {
        let first = self.take_slots(6);
        self.targets.push(Target { subject: None, slot: first + 4 });
        first
    }

    fn sequence(&mut self, data: &Data) -> Checked<Step> {
        let items = data.items()?;
        let slot = self.take_slots(1);
        self.structure.word(items.len() as u64);
        let mut steps = Vec::new();
        let mut phases_of_steps = Vec::new();
        for item in items {
            let first_phase = self.phases.len();
            match self.step(item) {
                Ok(step) => steps.push(step),
                Err(problem) => self.problems.add(with_usage(problem, item)),
            }
            phases_of_steps.push(first_phase..self.phases.len());
        }
        for (index, phases) in phases_of_steps.into_iter().enumerate() {
            self.lead_to(phases, Turn { slot, value: index as f64, governs: slot..self.slots });
        }
        Ok(Step::Sequence { slot, steps, written: items.iter().map(how_written).collect() })
    }

    /// Puts a turn at the start of the way to some of the phases.
    fn lead_to(&mut self, phases: Range<usize>, turn: Turn) {
        for phase in &mut self.phases[phases] {
            phase.way.insert(0, turn.clone());
        }
    }

    /// To the player, a phase is only its steps.
    fn phase(&mut self, name: &Data, body: &Data) -> Checked<Step> {
        let text = name.text()?;
        if self.is_in_a_phase {
            return Err(name.error(format!("the phase `{text}` lies inside another, and phases do not nest")));
        }
        if self.phases.iter().any(|earlier| earlier.name == text) {
            return Err(name.error(format!("this timeline has two phases named `{text}`")));
        }
        self.structure.bytes(text.as_bytes());
        let outline = std::mem::take(&mut self.structure);
        let first_slot = self.slots;
        self.is_in_a_phase = true;
        let steps = self.sequence(body);
        self.is_in_a_phase = false;
        let structure = std::mem::replace(&mut self.structure, outline).finish();
        self.phases.push(Phase {
            name: text.to_owned(),
            slots: first_slot..self.slots,
            structure,
            way: Vec::new(),
            beside: Vec::new(),
        });
        steps
    }

    fn step(&mut self, data: &Data) -> Checked<Step> {
        self.steps += 1;
        let DataValue::Call(call) = &data.value else {
            self.structure.bytes(&[]);
            return match data.value {
                DataValue::Function(callback) => {
                    let slot = self.take_slots(1);
                    self.task_slots.push(slot);
                    self.functions.push(callback);
                    Ok(Step::Call { slot, callback })
                }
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
            ("phase", [name, body]) => self.phase(name, body),
            ("move_to" | "aim", _) if self.owner.is_none() => {
                Err(data.error("the game's timeline has nothing to move"))
            }
            ("vanish", _) if self.owner.is_none() => Err(data.error("the game's timeline has nothing to remove")),
            ("vanish", []) => Ok(Step::Vanish),
            ("aim", [target, table @ ..]) if table.len() < 2 => {
                let target = target.read(|value, _| self.content.selector(value, &target.place))?;
                for (name, option) in table.first().map(Data::entries).transpose()?.unwrap_or_default() {
                    option.read(|_, _| Scalar::Text(name).one_of("option", &AIM_OPTIONS))?;
                }
                self.action(Verb::Aim(target), table.first(), data)
            }
            ("move_to", [x, y, ticks, ease @ ..]) if ease.len() < 2 => Ok(Step::MoveTo(Box::new(MoveTo {
                slot: self.take_slots_of_a_move(),
                x: Number::read(x, -MAGNITUDE)?,
                y: Number::read(y, -MAGNITUDE)?,
                ticks: Number::read(ticks, 0.0)?,
                ease: ease.first().map_or(Ok(Ease::Linear), Ease::read)?,
            }))),
            ("tween", [table, ticks, ease @ ..]) if ease.len() < 2 => self.tween(table, ticks, ease.first(), data),
            ("set", [table]) => self.action(Verb::Set, Some(table), data),
            ("emit" | "fire", [kind, table @ ..]) if table.len() < 2 => {
                let kind = self.content.schema.read(Declare::Entity, kind)?;
                let verb = if call.name == "fire" { Verb::Fire(kind) } else { Verb::Emit(kind) };
                self.action(verb, table.first(), data)
            }
            (name, _) if STEPS.iter().any(|(step, _)| *step == name) => {
                Err(data.problem(Fault::new(format!("wrong arguments to `{name}`")).about(name)))
            }
            _ => Err(data.expected("a step")),
        }
    }

    fn tween(&mut self, table: &Data, ticks: &Data, ease: Option<&Data>, step: &Data) -> Checked<Step> {
        let reader = OptionReader { content: self.content, problems: self.problems, kind: self.owner, is_fan: false };
        let tracks = read_tracks(table, &reader)?;
        self.structure.word(tracks.len() as u64);
        for (name, _) in table.entries()? {
            self.structure.bytes(name.as_bytes());
        }
        let first = self.take_slots(2 + 2 * tracks.len());
        for (track, slot) in tracks.iter().zip((first + 3..).step_by(2)) {
            self.targets.push(Target { subject: Some(track.subject), slot });
        }
        Ok(Step::Tween(Box::new(Tween {
            slot: first,
            tracks,
            ticks: Number::read(ticks, 0.0)?,
            ease: ease.map_or(Ok(Ease::Linear), Ease::read)?,
            place: step.place.clone(),
        })))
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
        let earlier_tasks = self.task_slots.len();
        let mut compiled = Vec::new();
        let mut extents = Vec::new();
        for (has_ended, branch) in (slot..).zip(branches) {
            let first_phase = self.phases.len();
            let first_slot = self.slots;
            compiled.push(self.sequence(branch)?);
            extents.push((first_phase..self.phases.len(), first_slot..self.slots));
            self.lead_to(first_phase..self.phases.len(), Turn { slot: has_ended, value: 0.0, governs: 0..0 });
        }
        for (phases, own) in extents {
            for phase in &mut self.phases[phases] {
                phase.beside.extend([slot..own.start, own.end..self.slots]);
            }
        }
        Ok(Step::Parallel { slot, branches: compiled, is_race, task_slots: self.task_slots[earlier_tasks..].to_vec() })
    }

    fn action(&self, verb: Verb, table: Option<&Data>, step: &Data) -> Checked<Step> {
        let kind = match verb {
            Verb::Set | Verb::Aim(_) => self.owner,
            Verb::Emit(kind) | Verb::Fire(kind) => Some(kind),
        };
        let is_fan = matches!(verb, Verb::Fire(_) | Verb::Aim(_));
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
        let is_plain = matches!(verb, Verb::Set | Verb::Aim(_)) && options.are_plain();
        Ok(Step::Act(Box::new(Action { verb, options, is_plain, place: step.place.clone() })))
    }
}
