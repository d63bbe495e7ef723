//! Says what was left out of the packs, and which of them do nothing.

use super::Sources;
use super::open::Pack;
use super::paths::{has_extension, is_manifest};
use crate::fault::Fault;

/// More warnings about one pack would only hide the first.
const MOST_FOR_A_PACK: usize = 10;
/// How many of its files are named for a pack with no scripts.
const MOST_NAMED: usize = 5;

impl Sources {
    /// Call it once the assets have been read, since a pack may be there only for those.
    pub fn warnings(&self) -> Vec<Fault> {
        let mut warnings = Vec::new();
        for pack in &self.packs {
            warnings.extend(pack.warnings.iter().take(MOST_FOR_A_PACK).cloned());
            if pack.warnings.len() > MOST_FOR_A_PACK {
                let message = format!("{} more files are left out", pack.warnings.len() - MOST_FOR_A_PACK);
                warnings.push(Fault::with_a_file(message).in_file(&pack.label).warning());
            }
            if pack.scripts.is_empty() && !self.uses_assets_of(pack) {
                warnings.push(no_scripts(pack));
            }
        }
        warnings
    }

    fn uses_assets_of(&self, pack: &Pack) -> bool {
        self.assets().values().flatten().any(|asset| pack.asset_places.iter().any(|place| asset.lies_in(place)))
    }
}

fn no_scripts(pack: &Pack) -> Fault {
    let what = if pack.is_game { "game" } else { "mod" };
    let message = format!("the {what} `{}` has no .lua file, so it does nothing", pack.manifest.name);
    let others: Vec<&String> = pack.other_files.iter().filter(|path| !is_manifest(path)).collect();
    let named: Vec<&str> = others.iter().take(MOST_NAMED).map(|path| path.as_str()).collect();
    let note = match others.len() - named.len() {
        _ if others.is_empty() => "it holds no other files".to_owned(),
        0 => format!("it holds {}", named.join(", ")),
        more => format!("it holds {} and {more} more", named.join(", ")),
    };
    let help = if others.iter().any(|path| has_extension(path, "zip")) {
        "take each zip out of it, and load that"
    } else {
        "a script's name must end in .lua, and any archive inside must be unpacked"
    };
    Fault::with_a_file(message).in_file(&pack.label).with_note(note).with_help(help.to_owned()).warning()
}
