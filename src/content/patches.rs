//! Where later packs have changed a declaration, so that `check` can point at the change.

use super::problems::Fields;
use crate::values::{Data, Place};

/// Each field that a later pack has changed, with the place of the latest change.
#[derive(Default)]
pub struct Patches(Vec<(String, Place)>);

impl Patches {
    pub(super) fn of(fields: &Fields) -> Self {
        let sources = fields.problems.sources;
        let own_pack = sources.pack_at(fields.whole.place.pos);
        let mut patches = Vec::new();
        for &(name, data) in &fields.entries {
            let place = last_written(data);
            if sources.pack_at(place.pos) > own_pack {
                patches.push((name.to_owned(), place.clone()));
            }
        }
        Self(patches)
    }

    /// The latest change to any field that `matters`.
    pub fn latest(&self, matters: impl Fn(&str) -> bool) -> Option<&Place> {
        self.0.iter().filter(|(name, _)| matters(name)).map(|(_, place)| place).max_by_key(|place| place.pos)
    }
}

/// The place of a value, or of a value that a later script has merged into it.
fn last_written(data: &Data) -> &Place {
    let mut last = &data.place;
    for inner in data.as_table().iter().flat_map(|table| table.keys.values()) {
        let place = last_written(inner);
        if place.pos.script > last.pos.script {
            last = place;
        }
    }
    last
}
