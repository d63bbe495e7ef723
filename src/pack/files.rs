//! Reading and writing single files, within limits.

use super::paths::{has_extension, parent};
use crate::fault::Fault;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

pub type Bytes = Arc<[u8]>;

pub fn check_size(bytes: u64, limit: usize) -> io::Result<()> {
    if bytes > limit as u64 {
        let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes.into())
}

pub fn read_file(path: &Path, limit: usize) -> io::Result<Bytes> {
    read_limited(open_file(path)?, limit)
}

pub fn open_file(path: &Path) -> io::Result<File> {
    // Opening a pipe or a device could block for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Otherwise a stranger's `a.lua` could be a link to a private file, and an error would quote it.
    let kind = path.extension().unwrap_or_default().to_string_lossy();
    if path.is_symlink() && !has_extension(path.canonicalize()?, &kind) {
        return Err(io::Error::other(format!("it is a link to something that is not a .{kind} file")));
    }
    File::open(path)
}

/// Replaces a file in one step, so that no reader ever sees half of it. A link keeps pointing at it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let mut file = tempfile::Builder::new().make_in(parent(&path), |name| File::create_new(name))?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_data()?;
    // Windows refuses to replace a file for as long as another program, such as a virus scanner, has it open.
    let mut retries = if cfg!(windows) { 10 } else { 0 };
    while let Err(failure) = file.persist(&path) {
        if retries == 0 {
            return Err(failure.error);
        }
        retries -= 1;
        file = failure.file;
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Ok(())
}

/// The same for a user's own file. It is replaced and not opened, so the system would not mind that it is read-only.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    write_atomically(path, bytes)
}

/// The text as it is written, without its byte-order mark, and whether it had bytes that are no text.
#[cfg(not(target_arch = "wasm32"))]
pub fn to_text(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text.into_owned(), is_damaged)
}

/// The browser has the same decoder, and the library's would add a tenth to the web player.
#[cfg(target_arch = "wasm32")]
pub fn to_text(bytes: &[u8]) -> (String, bool) {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or("UTF-8", |(encoding, _)| encoding.name());
    match crate::system::page::ask_for_text(&format!("decode {encoding}"), bytes) {
        Some(text) => (text, false),
        None => (String::from_utf8_lossy(bytes).into_owned(), true),
    }
}

/// Text in the encoding of the `original` bytes, with their byte-order mark if they have one.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = encoding_rs::Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
    let body: Vec<u8> = match encoding.name() {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    [&original[..mark_length], &body].concat()
}

/// Text with `\n` line ends, from UTF-8, or from UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8], label: &str) -> Result<String, Fault> {
    let (text, damaged) = to_text(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|c| c == '\0' || (damaged && c == '\u{fffd}')) {
        None => Ok(text),
        Some(at) => {
            Err(Fault::with_a_file("this file is not UTF-8 text").in_file(label).at_bytes(&text, at..at + 3).with_help(
                if text.starts_with("\x1bLua") { "compiled Lua cannot be loaded" } else { "save it as UTF-8" }
                    .to_owned(),
            ))
        }
    }
}
