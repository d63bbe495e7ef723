//! Names what a map has and a game does not get.

use super::files::FilePosition;
use crate::fault::Fault;
use crate::values::{Place, Problem};

/// Finding a line takes a search of the file, and no more than these are shown anyway.
const MOST: usize = 50;

#[derive(Default)]
pub struct Warnings(Vec<Fault>);

impl Warnings {
    /// An editor repeats a thing in every copy of an object, so only the first with these words counts.
    pub fn add(&mut self, spot: &FilePosition, fault: Fault) {
        if self.0.len() < MOST && self.0.iter().all(|known| known.message() != fault.message()) {
            self.0.push(spot.blame(fault.warning()));
        }
    }

    pub fn take(&mut self) -> impl Iterator<Item = Problem> {
        self.0.drain(..).map(|fault| Problem { fault, place: Place::default() })
    }
}
