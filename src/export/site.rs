//! The files of a game's web page or studio, and the zip that holds them.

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
use std::path::Path;
use zip::ZipArchive;

pub const PAGE: &str = "index.html";
/// It takes the place of the usual player in a site that has design mode.
const PLAYER_WITH_TOOLS: &str = "player-with-tools.wasm";
pub const GAME: &str = "game.bin";
/// The player's folder has the studio's own files in this one.
const STUDIO: &str = "studio";
/// What the game's page is called in the studio, which has it in a frame.
const FRAMED_PAGE: &str = "play.html";
const LICENSES: &str = "LICENSES.txt";
const ICON: &str = "icon.png";
const ICON_SIDE: usize = 128;
/// Higher ones take twice as long, for next to nothing.
const COMPRESSION_LEVEL: i32 = 10;

/// By their names.
type Files = BTreeMap<String, Vec<u8>>;

pub struct Site(pub Files);

fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn file_in(zip: &[u8], name: &str, most_bytes: usize) -> Option<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(zip)).ok()?;
    let mut bytes = Vec::new();
    zip.by_name(name).ok()?.take(most_bytes as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn files_in(folder: &Path) -> io::Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && entry.path().is_file() {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(files)
}

fn take(files: &mut Files, name: &str) -> io::Result<Vec<u8>> {
    files.remove(name).ok_or_else(|| io::Error::other(format!("{name} is missing")))
}

/// The title comes last, since it may itself look like a blank.
fn filled(template: &[u8], blanks: &[(&str, String)], title: &str) -> Vec<u8> {
    let mut page = String::from_utf8_lossy(template).into_owned();
    for (name, value) in blanks {
        page = page.replace(&format!("{{{{{name}}}}}"), value);
    }
    page.replace("{{title}}", &as_html(title)).into_bytes()
}

/// Without a `bundle`, the page gets its game from the studio around it.
fn game_page(folder: &Path, title: &str, bundle: Option<Vec<u8>>, has_tools: bool) -> io::Result<Files> {
    let mut files = files_in(folder)?;
    let program_name = System::Web.program_name();
    let with_tools = take(&mut files, PLAYER_WITH_TOOLS);
    let program = if has_tools { with_tools? } else { take(&mut files, program_name)? };

    // A host that compresses does not say how long a file is, so the page is told what its progress bar needs.
    let blanks = [
        ("bytes", (program.len() + bundle.as_ref().map_or(0, Vec::len)).to_string()),
        ("player_bytes", program.len().to_string()),
        ("is_in_studio", bundle.is_none().to_string()),
    ];
    let page = filled(&take(&mut files, PAGE)?, &blanks, title);
    files.insert(PAGE.to_owned(), page);
    files.insert(program_name.to_owned(), program);
    files.extend(bundle.map(|bundle| (GAME.to_owned(), bundle)));
    files.insert(LICENSES.to_owned(), licenses::TEXT.into());
    Ok(files)
}

fn studio_page(folder: &Path, title: &str) -> io::Result<Files> {
    let mut files = game_page(folder, title, None, true)?;
    let mut own = files_in(&folder.join(STUDIO))?;
    let framed_page = take(&mut files, PAGE)?;
    files.insert(FRAMED_PAGE.to_owned(), framed_page);
    files.insert(PAGE.to_owned(), filled(&take(&mut own, PAGE)?, &[], title));
    files.entry(LICENSES.to_owned()).or_default().extend(take(&mut own, LICENSES)?);
    files.append(&mut own);
    Ok(files)
}

impl Site {
    /// `read` is given the folder of the web player.
    fn new(icon: Option<&Picture>, read: impl FnOnce(&Path) -> io::Result<Files>) -> Result<Self, Fault> {
        let folder = players::find(System::Web)?.folder;
        let unreadable = |error| Fault::with_a_file(format!("cannot read the player in {}: {error}", folder.display()));
        let mut files = read(&folder).map_err(unreadable)?;
        let icon = icon.map_or_else(|| Picture::filled(1, 1, [0; 4]), |icon| icon.as_icon(ICON_SIDE));
        files.insert(ICON.to_owned(), png(&icon).map_err(unreadable)?);
        Ok(Self(files))
    }

    pub fn of_game(title: &str, icon: Option<&Picture>, bundle: Vec<u8>, has_tools: bool) -> Result<Self, Fault> {
        Self::new(icon, |folder| game_page(folder, title, Some(bundle), has_tools))
    }

    /// It lacks only its project.
    pub fn of_studio(title: &str, icon: Option<&Picture>) -> Result<Self, Fault> {
        Self::new(icon, |folder| studio_page(folder, title))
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
