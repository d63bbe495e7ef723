//! The named stretches of a timeline, and what a position in it means: which phase it is in, how it jumps to one, and
//! how it carries over to a changed timeline.

use crate::values::{Data, DataValue};
use std::ops::Range;

/// All that is needed to read a position in a timeline, without its steps.
#[derive(Clone, Default, PartialEq)]
pub struct TimelineShape {
    /// How many numbers hold the position.
    pub slots: usize,
    /// Equal for timelines that differ only in their numbers, options and functions, and inside their phases.
    pub outline: u64,
    /// In the order of the text. None lies inside another.
    pub phases: Vec<Phase>,
    /// Those that hold the id of a task, in rising order.
    pub task_slots: Vec<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Phase {
    pub name: String,
    pub slots: Range<usize>,
    /// Equal for phases that differ only in their numbers, options and functions.
    pub structure: u64,
    /// The way to the phase, from the outside in.
    pub way: Vec<Turn>,
    /// The slots of the branches that run at the same time. A jump to the phase leaves them alone.
    pub beside: Vec<Range<usize>>,
}

/// A slot that has a certain value for as long as the position is in a phase.
#[derive(Clone, PartialEq)]
pub struct Turn {
    pub slot: usize,
    pub value: f64,
    /// The slots of the steps that begin afresh when a jump changes the value.
    pub governs: Range<usize>,
}

/// What has become of a position under a changed timeline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Carried<'a> {
    Kept,
    PhaseRestarted(&'a str),
    /// It stays in its phase, but what runs beside that begins again.
    BranchesRestarted,
    Restarted,
}

impl Phase {
    pub fn holds(&self, slots: &[f64]) -> bool {
        self.way.iter().all(|turn| slots[turn.slot] == turn.value)
    }

    /// Moves a position to the start of this phase. Loops around it keep their count, and branches beside it run on.
    pub fn enter(&self, slots: &mut [f64]) {
        for turn in &self.way {
            if slots[turn.slot] != turn.value {
                slots[turn.governs.clone()].fill(0.0);
                slots[turn.slot] = turn.value;
            }
        }
        slots[self.slots.clone()].fill(0.0);
    }
}

impl TimelineShape {
    /// The first of the phases that a position is in.
    pub fn phase_at(&self, slots: &[f64]) -> Option<&Phase> {
        self.phases.iter().find(|phase| phase.holds(slots))
    }

    /// The stretches of slots before, between and after the phases.
    fn outside_phases(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(0).chain(self.phases.iter().map(|phase| phase.slots.end));
        let ends = self.phases.iter().map(|phase| phase.slots.start).chain([self.slots]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    /// Writes a position in this timeline into `new_slots`, which are all zero and belong to the timeline `new`.
    pub fn carry<'a>(&self, slots: &[f64], new: &'a Self, new_slots: &mut [f64]) -> Carried<'a> {
        if self == new {
            new_slots.copy_from_slice(slots);
            return Carried::Kept;
        }
        let has_same_outline = self.outline == new.outline;
        if has_same_outline {
            for (from, to) in self.outside_phases().zip(new.outside_phases()) {
                new_slots[to].copy_from_slice(&slots[from]);
            }
        }
        let mut carried = has_same_outline.then_some(Carried::Kept);
        for old_phase in self.phases.iter().filter(|phase| phase.holds(slots)) {
            let Some(phase) = new.phases.iter().find(|phase| phase.name == old_phase.name) else { continue };
            phase.enter(new_slots);
            let outcome = if phase.structure != old_phase.structure {
                Carried::PhaseRestarted(&phase.name)
            } else {
                new_slots[phase.slots.clone()].copy_from_slice(&slots[old_phase.slots.clone()]);
                if !has_same_outline && !phase.beside.is_empty() { Carried::BranchesRestarted } else { Carried::Kept }
            };
            carried = carried.max(Some(outcome));
        }
        carried.unwrap_or(Carried::Restarted)
    }
}

/// The names of the phases in a declared timeline, in the order of the text. Other types' steps are checked against
/// them before the timeline itself is compiled.
pub fn phase_names(timeline: &Data) -> Vec<String> {
    if let Some([name, ..]) = timeline.call_of("phase") {
        return name.text().into_iter().map(str::to_owned).collect();
    }
    match &timeline.value {
        DataValue::Table(table) => table.list.iter().flat_map(phase_names).collect(),
        DataValue::Call(call) => call.args.iter().flat_map(phase_names).collect(),
        _ => Vec::new(),
    }
}
