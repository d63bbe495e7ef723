//! A game as an export holds it. The bundle follows a program's code, or is a file beside the web player.
//!
//! It is the body, then the body's length, its checksum and its owner in eight bytes each, and then [`MARK`]. Only the
//! build that wrote a body ever reads it, so the body may change from one release to the next. The rest may not: it
//! tells an earlier export of a game.

use crate::app::Config;
use crate::content::Release;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::{Export, GameKey, Packed, Packs};
use serde::{Deserialize, Serialize};

/// Two programs with the same text here were built from the same source, and so play every game alike.
pub const BUILD: &str = concat!("moonbox build ", env!("MOONBOX_SOURCE_HASH"));

const MARK: &[u8] = b"moonbox export 2";

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// The name of the folder for the game's scores and progress, and then its former names.
    pub data_folders: Vec<String>,
    pub release: Release,
    pub export: Export,
    pub packs: Vec<Packed>,
}

fn owner_number(key: &GameKey) -> u64 {
    Digest::of(0, key.file_stem(&[]).as_bytes())
}

fn split_last_word(bytes: &[u8]) -> Option<(&[u8], u64)> {
    let (rest, word) = bytes.split_last_chunk()?;
    Some((rest, u64::from_le_bytes(*word)))
}

/// The body and the owner of the last bundle in a file. Signing a program adds bytes after it.
fn find(file: &[u8]) -> Option<(&[u8], u64)> {
    let rest = &file[..memchr::memmem::rfind(file, MARK)?];
    let (rest, owner) = split_last_word(rest)?;
    let (rest, checksum) = split_last_word(rest)?;
    let (rest, length) = split_last_word(rest)?;
    let body = &rest[rest.len().checked_sub(usize::try_from(length).ok()?)?..];
    (Digest::of(0, body) == checksum).then_some((body, owner))
}

impl Bundle {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(&(BUILD, self)).expect("every list has a known length");
        let words = [bytes.len() as u64, Digest::of(0, &bytes), owner_number(&self.export.identity.key)];
        bytes.extend(words.map(u64::to_le_bytes).concat());
        bytes.extend(MARK);
        bytes
    }

    /// Whether a file holds the bundle of a game that is known by this key. `None` if it holds no bundle.
    pub fn is_of(file: &[u8], key: &GameKey) -> Option<bool> {
        Some(find(file)?.1 == owner_number(key))
    }

    /// Reads the last bundle in a file.
    pub fn read(file: &[u8]) -> Result<Self, Fault> {
        let damaged = || Fault::with_a_file("this copy of the game is damaged").with_help("get it again".to_owned());
        let (body, _) = find(file).ok_or_else(damaged)?;
        let (build, rest): (&str, _) = postcard::take_from_bytes(body).map_err(|_| damaged())?;
        // An export looks for this text in its player, so the compiler must not fold it into the comparison.
        if build != std::hint::black_box(BUILD) {
            let fault = Fault::with_a_file("the game and its player come from different exports");
            return Err(fault.with_help("load the page again, without the browser's cache".to_owned()));
        }
        postcard::from_bytes(rest).map_err(|_| damaged())
    }

    pub fn into_config(self) -> Config {
        let mut config = Config::new(Packs::from_packed(self.packs, self.export));
        config.release = Some(self.release);
        config
    }
}
