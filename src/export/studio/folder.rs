//! The packs that `moonbox serve` was given, as files for the page to read and write. A path begins with the name of its
//! pack, and a file's *version* is a hash of its bytes.

use crate::digest::Digest;
use crate::fault::Fault;
use crate::limits;
use crate::pack::{Bytes, Contents, Packs, Reading, Sources, Stamp, Stored, Watch, Watcher, harmless, replace_file};
use crate::runtime::Game;
use crate::storage::Storage;
use crate::system::uptime;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub fn version_of(bytes: &[u8]) -> String {
    format!("{:016x}", Digest::of(0, bytes))
}

pub struct Folder {
    packs: Packs,
    /// Under the names that they first had, since a path must not change while `pack.toml` is typed.
    contents: Vec<(String, Contents)>,
    watcher: Watcher,
    last_look: Duration,
    /// So that a file is read only when it has changed.
    versions: BTreeMap<PathBuf, (Stamp, String)>,
    storage: Storage,
}

/// Only a load tells which assets are used. Its errors are the page's to show.
fn load(reading: &Reading) -> Option<Game> {
    Game::unstarted(reading.as_ref().ok()?, true).ok()
}

fn size_of(stored: &Stored) -> Option<usize> {
    match stored {
        Stored::OnDisk(file) => file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len() as usize),
        Stored::InMemory(bytes) => Some(bytes.len()),
    }
}

impl Folder {
    /// Also gives the game, if that loads.
    pub fn open(packs: Packs, watch: Watch) -> Result<(Self, Option<Game>), Fault> {
        let reading = Sources::read(&packs).map(Arc::new);
        let game = load(&reading);
        let mut folder = Self {
            watcher: Watcher::start(packs.clone(), reading.clone(), watch),
            packs,
            contents: Vec::new(),
            last_look: uptime(),
            versions: BTreeMap::new(),
            storage: Storage::of_user(),
        };
        folder.open_packs(&reading)?;
        Ok((folder, game))
    }

    pub fn game(&self) -> &Contents {
        &self.contents[0].1
    }

    fn open_packs(&mut self, loaded: &Reading) -> Result<(), Fault> {
        let mut all: Vec<(String, Contents)> = Vec::new();
        for mut contents in self.packs.contents()? {
            let earlier = self.contents.iter().find(|(_, earlier)| earlier.label() == contents.label());
            contents.note_outer_assets(earlier.map(|(_, earlier)| earlier), loaded.as_deref().ok());
            let mut name = earlier.map_or_else(|| harmless(contents.name()), |(name, _)| name.clone());
            while earlier.is_none() && all.iter().chain(&self.contents).any(|(taken, _)| *taken == name) {
                name.push('_');
            }
            all.push((name, contents));
        }
        self.contents = all;
        Ok(())
    }

    /// Mods and assets may have come or gone.
    fn follow_saves(&mut self) {
        let now = uptime();
        let elapsed = now - std::mem::replace(&mut self.last_look, now);
        if let Some(change) = self.watcher.change(elapsed) {
            load(&change.sources);
            // While a `pack.toml` is broken, the packs stay as they were.
            _ = self.open_packs(&change.sources);
        }
    }

    fn version(&mut self, stored: &Stored) -> Option<String> {
        let Stored::OnDisk(file) = stored else { return Some(version_of(&stored.read().ok()?)) };
        let stamp = Stamp::of(file);
        if let Some((_, version)) = self.versions.get(file).filter(|(known, _)| Some(known) == stamp.as_ref()) {
            return Some(version.clone());
        }
        let version = version_of(&stored.read().ok()?);
        self.versions.extend(stamp.map(|stamp| (file.clone(), (stamp, version.clone()))));
        Some(version)
    }

    /// The `Listing` of `web/studio/folder-store.js`. A file that is too large for the page has no version.
    pub fn listing(&mut self) -> io::Result<Json> {
        self.follow_saves();
        let mut files = Vec::new();
        let (mut packs, mut warnings) = (Vec::new(), Vec::new());
        for (name, contents) in &self.contents {
            let sized = |(path, stored)| Some((size_of(&stored)?, format!("{name}/{path}"), stored));
            files.extend(contents.files()?.into_iter().filter_map(sized));
            packs.push(
                json!({ "name": name, "is_editable": contents.is_on_disk(), "takes_files": contents.is_a_folder() }),
            );
            warnings.extend(
                contents.warnings().iter().map(|fault| (fault.message().to_owned(), fault.help().map(str::to_owned))),
            );
        }
        // The largest are the likeliest to be drafts.
        files.sort_by_key(|(size, ..)| *size);
        let mut total = 0;
        let mut versions = Map::new();
        for (size, path, stored) in files {
            total += size;
            if size > limits::ASSET_BYTES || total > limits::PACK_BYTES {
                versions.insert(path, Json::Null);
            } else if let Some(version) = self.version(&stored) {
                versions.insert(path, version.into());
            }
        }
        Ok(json!({ "packs": packs, "versions": versions, "warnings": warnings }))
    }

    fn find<'a>(&self, path: &'a str) -> io::Result<(&Contents, &'a str)> {
        let (name, inner) = path.split_once('/').ok_or(ErrorKind::NotFound)?;
        let (_, contents) = self.contents.iter().find(|(known, _)| known == name).ok_or(ErrorKind::NotFound)?;
        Ok((contents, inner))
    }

    pub fn read(&self, path: &str) -> io::Result<Bytes> {
        let (contents, inner) = self.find(path)?;
        contents.file(inner)?.read()
    }

    /// Writes a file, or with no `bytes` sets it aside. Does nothing and gives false unless the disk has the `expected`
    /// version, which is none for a new file.
    pub fn replace(&self, path: &str, expected: Option<&str>, bytes: Option<&[u8]>) -> io::Result<bool> {
        let (contents, inner) = self.find(path)?;
        let file = contents.place_to_write(inner)?;
        let old = match Stored::OnDisk(file.clone()).read() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read?),
        };
        if old.as_deref().map(version_of).as_deref() != expected {
            return Ok(false);
        }
        match (bytes, old) {
            (Some(bytes), _) => {
                file.parent().map_or(Ok(()), fs::create_dir_all)?;
                replace_file(&file, bytes)?;
            }
            (None, Some(old)) => {
                self.storage.keep_removed_file(&file, &old)?;
                fs::remove_file(file)?;
            }
            (None, None) => {}
        }
        Ok(true)
    }
}
