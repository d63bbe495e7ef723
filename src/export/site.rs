//! The files of a game's web page, and the zip that holds them.

use super::{System, players};
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::licenses;
use crate::render::png;
use libdeflater::{CompressionLvl, Compressor};
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io::{self, Cursor, Read, Write};
use zip::ZipArchive;

pub const PAGE: &str = "index.html";
/// It takes the place of the usual player in a site that has design mode.
const PLAYER_WITH_TOOLS: &str = "player-with-tools.wasm";
const GAME: &str = "game.bin";
const LICENSES: &str = "LICENSES.txt";
const ICON: &str = "icon.png";
const ICON_SIDE: usize = 128;
/// Higher ones take twice as long, for next to nothing.
const COMPRESSION_LEVEL: i32 = 10;

/// By their names.
pub struct Site(pub BTreeMap<String, Vec<u8>>);

fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The game in a zip, if that is an export.
pub fn bundle_in(zip: &[u8], most_bytes: usize) -> Option<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(zip)).ok()?;
    let mut bundle = Vec::new();
    zip.by_name(GAME).ok()?.take(most_bytes as u64).read_to_end(&mut bundle).ok()?;
    Some(bundle)
}

impl Site {
    /// Without a `bundle`, the page asks its server for each version of the game.
    pub fn new(title: &str, icon: Option<&Picture>, bundle: Option<Vec<u8>>, has_tools: bool) -> Result<Self, Fault> {
        let player = players::find(System::Web)?;
        let unreadable =
            |error| Fault::with_a_file(format!("cannot read the player in {}: {error}", player.folder.display()));
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(&player.folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                files.insert(name, fs::read(entry.path()).map_err(unreadable)?);
            }
        }
        let with_tools = files.remove(PLAYER_WITH_TOOLS).filter(|_| has_tools);
        if has_tools && with_tools.is_none() {
            return Err(unreadable(io::Error::other(format!("{PLAYER_WITH_TOOLS} is missing"))));
        }
        let program = with_tools.unwrap_or(player.program);
        let template = fs::read_to_string(player.folder.join(PAGE)).map_err(unreadable)?;

        // A host that compresses does not say how long a file is, so the page is told what its progress bar needs.
        let player_bytes = program.len();
        let bytes = player_bytes + bundle.as_ref().map_or(0, Vec::len);
        files.insert(System::Web.program_name().to_owned(), program);
        // The title comes last, since it may itself look like a blank.
        let page = template
            .replace("{{bytes}}", &bytes.to_string())
            .replace("{{player_bytes}}", &player_bytes.to_string())
            .replace("{{is_served}}", &bundle.is_none().to_string())
            .replace("{{title}}", &as_html(title));
        files.insert(PAGE.to_owned(), page.into_bytes());
        files.extend(bundle.map(|bundle| (GAME.to_owned(), bundle)));
        files.insert(LICENSES.to_owned(), licenses::TEXT.into());
        let icon = icon.map_or_else(|| Picture::filled(1, 1, [0; 4]), |icon| icon.as_icon(ICON_SIDE));
        files.insert(ICON.to_owned(), png(&icon).map_err(unreadable)?);
        Ok(Self(files))
    }

    /// libdeflate makes the player a twentieth smaller than the zip library's own compressor does.
    pub fn zipped(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut compressor = Compressor::new(CompressionLvl::new(COMPRESSION_LEVEL).unwrap_or_default());
        let mut zip = rawzip::ZipArchiveWriter::new(Vec::new());
        for (name, bytes) in &self.0 {
            let mut deflated = vec![0; compressor.deflate_compress_bound(bytes.len())];
            let length = compressor.deflate_compress(bytes, &mut deflated)?;
            let (mut entry, config) =
                zip.new_file(name.as_str()).compression_method(rawzip::CompressionMethod::DEFLATE).start()?;
            entry.write_all(&deflated[..length])?;

            let mut checksum = config.wrap(io::sink());
            checksum.write_all(bytes)?;
            entry.finish(checksum.finish()?.1)?;
        }
        Ok(zip.finish()?)
    }
}
