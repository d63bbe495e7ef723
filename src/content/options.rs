//! The table of a `set`, `emit` or `fire` step, compiled. Its mistakes are found at load, and running the step looks
//! up no name.

use super::{Edits, Field, Part, Setting, Span};
use crate::values::{Callback, Checked, Data, Place, Scalar};

/// Where one of a step's values goes.
#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Setting(Setting),
    /// A `state` field, by its index.
    State(usize),
}

/// Where a value comes from that is found anew each time that a step runs.
#[derive(Clone, Copy)]
pub enum Varying {
    Function(Callback),
    Range(Span),
}

impl Varying {
    /// `None` for a plain value. Both ends of a range must pass `check`.
    pub fn read(data: &Data, check: impl Fn(&Data) -> Checked<()>) -> Checked<Option<Self>> {
        let Some(span) = Span::read(data)? else { return Ok(data.as_callback().map(Self::Function)) };
        data.call_of("range").unwrap_or_default().iter().try_for_each(check)?;
        Ok(Some(Self::Range(span)))
    }
}

pub struct Computed {
    pub destination: Destination,
    pub source: Varying,
    pub place: Place,
}

#[derive(Default)]
pub struct Options {
    /// The plain values for built-ins, checked already.
    pub fixed: Edits,
    /// The plain values for `state` fields, by index.
    pub state: Vec<(usize, Data)>,
    /// Sorted by name, which is the order that they are called in.
    pub computed: Vec<Computed>,
}

impl Options {
    /// Whether all are numbers or flags that need no check beyond the one at load.
    pub(super) fn are_plain(&self) -> bool {
        let is_plain = |data: &Data| matches!(data.scalar(), Scalar::Bool(_) | Scalar::Int(_) | Scalar::Float(_));
        self.computed.is_empty()
            && self.fixed.phase.is_none()
            && self.state.iter().all(|(_, data)| is_plain(data))
            && !self.fixed.fields().iter().any(|value| value.field.is_part_of_the_look())
    }

    /// The range that a built-in field is drawn from, if it is.
    pub fn span_of(&self, wanted: Field) -> Option<Span> {
        self.computed.iter().find_map(|computed| match (computed.destination, computed.source) {
            (Destination::Setting(Setting::Part(_, Part::Field(field))), Varying::Range(span)) if field == wanted => {
                Some(span)
            }
            _ => None,
        })
    }
}
