//! Gives a game an id before it goes to players, whose progress must outlast a new name or title.

use crate::limits;
use crate::pack::{Packs, Sources, encode_like, read_file, to_text, write_atomically};
use crate::storage::Storage;
use crate::system::random_number;
use std::io;
use std::path::Path;

/// Writes a new id at the top of a manifest, which need not exist yet. The rest of the file stays as it is.
fn add_to_manifest(path: &Path) -> io::Result<String> {
    let old = if path.exists() { read_file(path, limits::SCRIPT_BYTES)? } else { Default::default() };
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let (text, _) = to_text(&old);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let id = format!("{:016x}", random_number());
    write_atomically(path, &encode_like(&old, &format!("id = \"{id}\"{line_end}{text}")))?;
    Ok(id)
}

/// The game's id, if it has or can be given one. `notes` gets what the author should know.
pub fn ensure(packs: &Packs, sources: &Sources, notes: &mut Vec<String>) -> Option<String> {
    if let Some(id) = sources.game_id() {
        return Some(id.to_owned());
    }
    let added = sources.game_manifest_path().and_then(|path| Some((add_to_manifest(&path).ok()?, path)));
    let Some((id, path)) = added else {
        notes.push(
            "the game has no `id` in a pack.toml, so its players' progress goes by its name and title".to_owned(),
        );
        return None;
    };
    notes.push(format!("added an id to {}; keep it, since your players' progress goes by it", path.display()));
    // The author's own progress may go by the folder's path, and from now on the folder is free to move.
    if let Ok(with_id) = Sources::read(packs) {
        Storage::of_user().take_over_former(&with_id);
    }
    Some(id)
}
