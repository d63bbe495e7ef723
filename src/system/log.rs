//! Where notes, warnings and errors are written.

use super::write_line;
use crate::fault::printable;
use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

/// Takes the notes, warnings and errors that are meant for the terminal. Clones write to the same place.
#[derive(Clone)]
pub struct Log {
    /// `None` for the terminal.
    kept: Option<Rc<RefCell<Vec<String>>>>,
}

impl Log {
    /// Writes to standard error.
    pub fn terminal() -> Self {
        Self { kept: None }
    }

    /// Keeps the messages for [`take`](Self::take).
    pub fn in_memory() -> Self {
        Self { kept: Some(Rc::default()) }
    }

    /// The messages that have been kept since the last call.
    pub fn take(&self) -> Vec<String> {
        self.kept.as_ref().map_or_else(Vec::new, |kept| kept.take())
    }

    pub(crate) fn write(&self, message: impl Display) {
        let text = printable(&message.to_string());
        match &self.kept {
            Some(kept) => kept.borrow_mut().push(text),
            None => write_line(&text),
        }
    }
}
