//! The `tags` of a pair, by which only some shapes count.

use super::Kind;
use super::problems::Problems;
use crate::digest::Digest;
use crate::fault::{Fault, suggest};
use crate::values::{Checked, Data, Place, Problem};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// For the first and for the second. With `None`, all shapes count.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tags(pub [Option<Arc<str>>; 2]);

impl Tags {
    pub(super) fn read(data: &Data) -> Checked<Self> {
        let Ok([first, second]) = data.list() else {
            return Err(data.expected("a list of two tags, each of which may be false"));
        };
        let tag = |data: &Data| if data.is_false() { Ok(None) } else { data.text().map(|tag| Some(tag.into())) };
        Ok(Self([tag(first)?, tag(second)?]))
    }

    /// It stays the same over a reload.
    pub fn key(&self) -> u64 {
        self.0.iter().fold(0, |earlier, tag| Digest::of(earlier, tag.as_deref().unwrap_or_default().as_bytes()))
    }

    /// Gives the types of each side their sets for its tag.
    pub(super) fn set_apart(&self, sides: &[Vec<usize>; 2], kinds: &mut [Kind], place: &Place, problems: &Problems) {
        for (tag, side) in self.0.iter().zip(sides) {
            let Some(tag) = tag else { continue };
            let mut known = BTreeSet::new();
            for &kind in side {
                known.extend(kinds[kind].hitting_trail().map(|_| "trail".into()));
                for set in kinds[kind].sets.iter_mut().flat_map(|sets| &mut sets.frames) {
                    known.extend(set.shapes.iter().filter_map(|shape| shape.tag.clone()));
                    set.set_apart(tag);
                }
            }
            // A mod may yet bring a type that has it.
            if !known.contains(tag) && !side.is_empty() && side.iter().all(|&kind| !kinds[kind].is_tile) {
                let fault = Fault::new(format!("no shape on that side of the pair has the tag `{tag}`")).about(tag);
                problems.add(Problem { fault: fault.with_help(suggest(tag, known)).warning(), place: place.clone() });
            }
        }
    }
}

/// A type has one body for all its responses. This has where that was first said, by type.
#[derive(Default)]
pub(super) struct SolidTags(BTreeMap<usize, Place>);

impl SolidTags {
    /// For a rule that has a response.
    pub fn add(
        &mut self,
        tags: Option<&Tags>,
        sides: &[Vec<usize>; 2],
        kinds: &mut [Kind],
        place: &Place,
        problems: &Problems,
    ) {
        for (tag, side) in tags.map_or([None, None], |tags| tags.0.clone()).into_iter().zip(sides) {
            for &index in side {
                let kind = &mut kinds[index];
                let fault = match self.0.get(&index) {
                    _ if kind.is_tile && tag.is_some() => {
                        Fault::new("a tile is solid with all its shapes").with_help("write false as its tag".to_owned())
                    }
                    None => {
                        kind.solid_tag = tag.clone();
                        self.0.insert(index, place.clone());
                        continue;
                    }
                    Some(_) if kind.solid_tag == tag => continue,
                    Some(earlier) => {
                        let shapes = kind
                            .solid_tag
                            .as_ref()
                            .map_or("all its shapes".to_owned(), |tag| format!("the tag `{tag}`"));
                        Fault::new(format!("`{}` must have the same tag in every pair that responds", kind.name))
                            .with_note(format!(
                                "it responds with {shapes} at {}",
                                problems.sources.describe(earlier.pos)
                            ))
                    }
                };
                problems.add(Problem { fault, place: place.clone() });
            }
        }
    }
}
