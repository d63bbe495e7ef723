//! Finding, ordering, reading and watching the files of a game and its mods.

mod archive;
mod assets;
pub mod bundled;
mod changes;
mod entry;
mod files;
mod found;
mod identity;
mod interest;
mod layout;
mod listing;
mod locate;
mod manifest;
mod memo;
mod mentions;
mod mods;
mod modules;
mod open;
mod packed;
mod packs;
mod paths;
mod place;
mod required;
mod scan;
mod sources;
mod stamp;
mod warnings;
mod watch;

pub use files::{decode, encode_like, read_file, to_text, write_atomically};
pub use found::{FoundMod, mods_in};
pub use identity::{GameKey, Identity, NEW_GAME};
pub use locate::{Token, text_at, tokens};
pub use mentions::{Mention, Usage, is_slip_for};
pub use packed::{Export, Packed};
pub use packs::{Packs, Setup};
pub use paths::folded;
#[cfg(target_arch = "wasm32")]
pub use paths::{file_stem, has_extension};
pub use scan::{Change, Reading, SETTLE};
pub use sources::{Pos, SourceFile, Sources};
pub use watch::{Watch, Watcher};
