//! What every replay file has, whatever its format: a line with the version, a body, and a checksum of both.

use super::reader::{Reader, Unreadable};
use super::{Replay, format_1, format_2};
use crate::digest::Digest;
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::pack::{read_file, write_atomically};
use std::fmt::Display;
use std::io;
use std::path::Path;

const MAGIC: &[u8] = b"moonbox replay ";
const CHECKSUM_BYTES: usize = 8;

impl Replay {
    /// Writes the newest format.
    pub fn save(&self, path: &Path) -> Result<(), Fault> {
        let fault =
            |error: io::Error| Fault::with_a_file(format!("cannot write the replay {}: {error}", path.display()));
        write_atomically(path, &self.to_bytes().map_err(fault)?).map_err(fault)
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        encode(self).map_err(io::Error::other)
    }

    /// Reads any format.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let bytes = read_file(path, limits::ASSET_BYTES).map_err(|error| unplayable(path.display(), error))?;
        Self::from_bytes(&bytes, path.display())
    }

    pub fn from_bytes(bytes: &[u8], name: impl Display) -> Result<Self, Fault> {
        decode(bytes).map_err(|cause| unplayable(name, cause))
    }
}

fn unplayable(name: impl Display, cause: impl Display) -> Fault {
    Fault::with_a_file(format!("cannot play {name}: {cause}"))
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    Digest::of(0, bytes).to_le_bytes()
}

fn encode(replay: &Replay) -> postcard::Result<Vec<u8>> {
    let mut bytes = [MAGIC, b"2\n"].concat();
    bytes.extend(format_2::write(replay)?);
    bytes.extend(checksum(&bytes));
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Result<Replay, Unreadable> {
    if MAGIC.starts_with(bytes) {
        return Err(Unreadable::Damaged);
    }
    if !bytes.starts_with(MAGIC) {
        return Err(Unreadable::NotAReplay);
    }

    // The version comes before the checksum, since a later format may have another kind of checksum.
    let line_end = bytes.iter().position(|&byte| byte == b'\n').ok_or(Unreadable::Damaged)?;
    let read_body = match &bytes[MAGIC.len()..line_end] {
        b"1" => format_1::read,
        b"2" => format_2::read,
        other => return Err(Unreadable::UnknownVersion(shorten(&String::from_utf8_lossy(other), 12))),
    };

    let (checked, stored_checksum) = bytes.split_last_chunk().ok_or(Unreadable::Damaged)?;
    if checksum(checked) != *stored_checksum {
        return Err(Unreadable::Damaged);
    }
    let body = checked.get(line_end + 1..).ok_or(Unreadable::Damaged)?;
    read_body(Reader::new(body))
}
