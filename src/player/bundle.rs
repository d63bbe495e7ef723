//! A game as an export holds it. The bundle lies at the end of a program, or in a file beside the web player.
//!
//! It is the body, the body's length and checksum in eight bytes each, and [`MARK`]. Only the build that wrote a body
//! ever reads it, so the body may change from one release to the next. The mark may not: it tells an earlier export.

use crate::app::Config;
use crate::content::Release;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::{Packed, Packs, Sources};
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Seek, SeekFrom};

/// Two programs with the same text here were built from the same source, and so play every game alike.
pub const BUILD: &str = concat!("moonbox build ", env!("MOONBOX_SOURCE_HASH"));

const MARK: &[u8] = b"moonbox export 1";
const TRAILER_BYTES: usize = 8 + 8 + MARK.len();

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// Names the place of the game's scores and progress. It is fit for a file's name.
    pub id: String,
    pub release: Release,
    packs: Vec<Packed>,
}

/// Whether a file ends in a bundle.
pub fn has_bundle(file: &mut (impl Read + Seek)) -> bool {
    let mut end = [0; MARK.len()];
    file.seek(SeekFrom::End(-(MARK.len() as i64))).and_then(|_| file.read_exact(&mut end)).is_ok() && end == MARK
}

fn read_word(file: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}

/// `None` if it is not what was written.
fn read_body(file: &mut (impl Read + Seek)) -> Option<Vec<u8>> {
    let end = file.seek(SeekFrom::End(-(TRAILER_BYTES as i64))).ok()?;
    let length = read_word(file).ok()?;
    let checksum = read_word(file).ok()?;
    file.seek(SeekFrom::Start(end.checked_sub(length)?)).ok()?;
    let mut body = Vec::new();
    file.take(length).read_to_end(&mut body).ok()?;
    (Digest::of(0, &body) == checksum).then_some(body)
}

impl Bundle {
    /// Call it after a load from `sources`, since only that tells which assets are used.
    pub fn new(id: String, release: Release, sources: &Sources) -> Self {
        Self { id, release, packs: sources.packed() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(&(BUILD, self)).expect("every list has a known length");
        let (length, checksum) = (bytes.len() as u64, Digest::of(0, &bytes));
        bytes.extend(length.to_le_bytes());
        bytes.extend(checksum.to_le_bytes());
        bytes.extend(MARK);
        bytes
    }

    /// Reads the bundle that a file ends in.
    pub fn read(file: &mut (impl Read + Seek)) -> Result<Self, Fault> {
        let damaged = || Fault::with_a_file("this copy of the game is damaged").with_help("get it again".to_owned());
        let body = read_body(file).ok_or_else(damaged)?;
        let (build, rest): (&str, _) = postcard::take_from_bytes(&body).map_err(|_| damaged())?;
        if build != BUILD {
            let fault = Fault::with_a_file("the game and its player come from different exports");
            return Err(fault.with_help("load the page again, without the browser's cache".to_owned()));
        }
        postcard::from_bytes(rest).map_err(|_| damaged())
    }

    pub fn into_config(self) -> Config {
        let mut config = Config::new(Packs::from_packed(self.packs));
        config.release = Some(self.release);
        config
    }
}
