//! How a command ends, and where its results and messages go.

use crate::fault::{Fault, Faults};
use crate::system::{Log, print_line};
use std::fmt::Display;

/// Why a command did not succeed, which decides its exit status.
pub enum Failure {
    /// A fault in a pack or a file.
    Faults(Faults),
    /// Tests or a check failed, and have said so.
    Reported,
    Usage(Fault),
}

pub type Outcome = Result<(), Failure>;

/// Writes a result to standard output.
pub fn print(text: impl Display) -> Result<(), Fault> {
    print_line(text).map_err(|error| Fault::with_a_file(format!("cannot write the result to standard output: {error}")))
}

/// Writes a note, a warning or an error to standard error.
pub fn log(text: impl Display) {
    Log::terminal().write(text);
}

pub fn log_all(messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        log(message);
    }
}
