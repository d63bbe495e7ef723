//! Finding, ordering, reading and watching the files of a game and its mods.

mod archive;
mod assets;
mod blocks;
pub mod bundled;
mod changes;
mod contents;
mod edit;
mod entry;
mod files;
mod found;
mod identity;
mod implied;
mod interest;
mod layout;
mod listing;
mod locals;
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
#[cfg(not(target_arch = "wasm32"))]
pub mod templates;
mod warnings;
mod watch;
mod zipping;

pub use blocks::unclosed_block;
pub use contents::{Contents, Stored};
pub use edit::{Edit, PackFile, Unwritten, with_plain_breaks};
pub use files::{Bytes, decode, encode_like, read_file, replace_file, to_text, write_atomically};
pub use found::{FoundPack, mods_in};
pub use identity::{GameKey, Identity, NEW_GAME};
pub use locals::file_level_locals;
pub use locate::{Token, text_at, tokens};
pub use manifest::About;
pub use mentions::{Mention, Usage, is_slip_for};
pub use packed::{Export, Packed};
pub use packs::{Packs, Setup};
pub use paths::{file_stem, folded, harmless, has_extension, is_script};
pub use scan::{Change, Reading, SETTLE};
pub use sources::{Pos, SourceFile, Sources};
pub use stamp::Stamp;
pub use watch::{Watch, Watcher};
#[cfg(target_arch = "wasm32")]
pub use zipping::zip_of;
