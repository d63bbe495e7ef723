//! One thing that `check` has to say about a game.

use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::runtime::Replay;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

pub struct Finding {
    pub code: &'static str,
    pub level: Severity,
    pub fault: Fault,
    pub picture: Option<Picture>,
    pub replay: Option<Replay>,
}

impl Finding {
    pub fn error(code: &'static str, fault: Fault) -> Self {
        Self { code, level: Severity::Error, fault, picture: None, replay: None }
    }

    pub fn warning(code: &'static str, fault: Fault) -> Self {
        Self { code, level: Severity::Warning, fault: fault.warning(), picture: None, replay: None }
    }

    /// A finding stands without its picture, and then says why there is none.
    pub(in crate::check) fn with_picture(self, picture: Result<Picture, Fault>) -> Self {
        match picture {
            Ok(picture) => Self { picture: Some(picture), ..self },
            Err(why) => Self { fault: self.fault.with_note(format!("no picture: {}", why.message())), ..self },
        }
    }

    pub(in crate::check) fn with_replay(self, replay: Replay) -> Self {
        Self { replay: Some(replay), ..self }
    }
}
