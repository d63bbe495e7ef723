//! Reads the values that both formats are made of.
//!
//! Anyone can make a file with a right checksum, and a value can take far more memory than file. So each is bounded
//! before it is built.

use super::{TickHash, ToolUse};
use crate::limits;
use serde::Deserialize;
use std::fmt;
use std::num::NonZeroU8;

/// The most bytes of a file that one value may take, unless it grows with every tick. The largest honest one is the
/// list of hashes of the longest run, at little over half of this.
const VALUE_BYTES: usize = 2 << 20;

/// Why a file cannot be played.
pub enum Unreadable {
    NotAReplay,
    Damaged,
    TooLong,
    TooLarge,
    UnknownVersion(String),
    /// It is marked as required.
    UnknownSection(String),
    MissingSection(&'static str),
    /// Its checksum is right, but its contents make no sense to this release.
    BadSection(&'static str),
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAReplay => write!(f, "it is not a Moonbox replay"),
            Self::Damaged => write!(f, "the replay is cut off or damaged"),
            Self::TooLong => write!(f, "it is longer than the limit of {} ticks", limits::REPLAY_TICKS),
            Self::TooLarge => write!(f, "it holds more than a replay may"),
            Self::UnknownVersion(version) => {
                write!(f, "it has format version {version}, and this Moonbox reads versions 1 and 2")
            }
            Self::UnknownSection(name) => write!(f, "it needs a newer Moonbox, which knows its section `{name}`"),
            Self::MissingSection(name) => write!(f, "it lacks the section `{name}`"),
            Self::BadSection(name) => write!(f, "its section `{name}` is damaged, or from a newer Moonbox"),
        }
    }
}

/// Takes postcard values from the front of some bytes.
pub struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Any value of at most [`VALUE_BYTES`].
    pub fn value<T: Deserialize<'a>>(&mut self) -> Result<T, Unreadable> {
        let allowed = &self.rest[..self.rest.len().min(VALUE_BYTES)];
        match postcard::take_from_bytes(allowed) {
            Ok((value, unused)) => {
                self.rest = &self.rest[allowed.len() - unused.len()..];
                Ok(value)
            }
            Err(postcard::Error::DeserializeUnexpectedEnd) if allowed.len() < self.rest.len() => {
                Err(Unreadable::TooLarge)
            }
            Err(_) => Err(Unreadable::Damaged),
        }
    }

    /// A list of bytes. It is borrowed, so it may have any length.
    pub fn bytes(&mut self) -> Result<&'a [u8], Unreadable> {
        let length = self.value()?;
        self.rest.split_off(..length).ok_or(Unreadable::Damaged)
    }

    fn list<T: Deserialize<'a>>(&mut self, most: usize) -> Result<Vec<T>, Unreadable> {
        let list: Vec<T> = self.value()?;
        if list.len() > most {
            return Err(Unreadable::TooLarge);
        }
        Ok(list)
    }

    /// A value for each tick, from a list of values that each say for how many ticks they last.
    pub fn runs<T: Deserialize<'a> + Clone>(&mut self) -> Result<Vec<T>, Unreadable> {
        let run_count: usize = self.value()?;
        let mut values = Vec::new();
        for _ in 0..run_count {
            let value: T = self.value()?;
            let ticks: u32 = self.value()?;
            if ticks as usize > limits::REPLAY_TICKS - values.len() {
                return Err(Unreadable::TooLong);
            }
            values.extend(std::iter::repeat_n(value, ticks as usize));
        }
        Ok(values)
    }

    pub fn mods(&mut self) -> Result<Vec<String>, Unreadable> {
        self.list(limits::PACK_FILES)
    }

    pub fn actions(&mut self) -> Result<Vec<(String, usize)>, Unreadable> {
        self.list(limits::ACTIONS)
    }

    pub(super) fn tools(&mut self) -> Result<Vec<ToolUse>, Unreadable> {
        let tools: Vec<ToolUse> = self.value()?;
        if !tools.is_sorted_by_key(|used| used.tick) {
            return Err(Unreadable::Damaged);
        }
        Ok(tools)
    }

    pub(super) fn hashes(&mut self) -> Result<Vec<TickHash>, Unreadable> {
        let hashes: Vec<TickHash> = self.value()?;
        if !hashes.is_sorted_by_key(|known| known.tick) {
            return Err(Unreadable::Damaged);
        }
        Ok(hashes)
    }

    /// A byte for each tick, which is 0 if the tick has no hash.
    pub fn short_hashes(&mut self) -> Result<Vec<Option<NonZeroU8>>, Unreadable> {
        let bytes = self.bytes()?;
        if bytes.len() > limits::REPLAY_TICKS {
            return Err(Unreadable::TooLong);
        }
        Ok(bytes.iter().map(|&byte| NonZeroU8::new(byte)).collect())
    }
}
