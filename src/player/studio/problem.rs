//! A fault as the page marks it.

use crate::fault::Fault;
use serde::Serialize;

#[derive(PartialEq, Serialize)]
pub struct Problem {
    is_warning: bool,
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    /// The part of the line that is meant, in the UTF-16 units that JavaScript counts.
    columns: Option<[usize; 2]>,
    notes: Vec<String>,
}

impl Problem {
    pub fn of(fault: &Fault) -> Self {
        let column = |byte: usize| Some(fault.source().get(..byte)?.encode_utf16().count());
        Self {
            is_warning: fault.is_warning(),
            message: fault.message().to_owned(),
            help: fault.help().map(str::to_owned),
            file: fault.file().map(str::to_owned),
            line: fault.line(),
            columns: fault.span().and_then(|span| Some([column(span.start)?, column(span.end)?])),
            notes: fault.notes().to_vec(),
        }
    }
}
