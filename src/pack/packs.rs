//! Which packs to load, before any of them is read.

use super::archive::Archive;
use super::entry::ZipSource;
use super::files::Bytes;
use super::open::{Named, Pack, unreadable};
use super::packed::{Export, Packed};
use crate::fault::Fault;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which game and mods to load. Each is a folder, a `.lua` file, a `.zip` file, a bundled name, or bytes in memory.
///
/// ```
/// use moonbox::{Game, Packs};
///
/// let packs = Packs::from_files("tiny", [("game.lua", "game {}")])
///     .with_mod_files("bonus", [("bonus.lua", "patch 'game' { on_start = function(world) world.score = 5 end }")]);
/// assert_eq!(Game::load(&packs, 1)?.score(), 5.0);
/// # Ok::<(), moonbox::Faults>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packs {
    pub(crate) game: PathBuf,
    pub(crate) mods: Vec<PathBuf>,
    /// Where to look for one more `mods` folder. An exported game has its own beside the program.
    pub(crate) mods_beside: Option<PathBuf>,
    pub(crate) tests: bool,
    /// Only so many mods are loaded, counting those in the game's `mods` folder first.
    pub(crate) most_mods: Option<usize>,
    pub(crate) setup: Setup,
    /// The names in `game` and `mods` that stand for bytes. They win over files and bundled packs.
    pub(crate) in_memory: BTreeMap<PathBuf, PackBytes>,
    /// Set in an exported game.
    pub(crate) export: Option<Export>,
}

/// What is changed at the start of every run, after `on_start`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// Each field of the world, with its value as it was typed.
    pub fields: Vec<(String, String)>,
    /// Each type, or `game`, with the phase to put it in.
    pub phases: Vec<(String, String)>,
    /// The scene to start in, in place of the game's `first`.
    pub scene: Option<String>,
    /// What `world.saved` starts with, as JSON, in place of what is stored.
    pub saved: Option<String>,
}

impl Setup {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.phases.is_empty() && self.scene.is_none() && self.saved.is_none()
    }
}

/// A pack as it was handed over. It is checked when it is read, as a pack on disk is.
#[derive(Clone, PartialEq)]
pub enum PackBytes {
    Zip(Bytes),
    Files(Arc<[(String, Bytes)]>),
    Packed(Arc<Packed>),
}

impl PackBytes {
    pub(super) fn open(&self, name: &str, is_game: bool) -> Result<Pack, Fault> {
        let archive = match self {
            Self::Zip(zip) => Archive::unzip(ZipSource::Memory(zip.clone())),
            Self::Files(files) => Archive::gather(files),
            Self::Packed(packed) => return packed.open(),
        };
        let archive = archive.map_err(|error| unreadable(name, error))?;
        let named = Named { label: name.to_owned(), name: name.to_owned(), origin: None, is_game };
        // The name that it was handed over with wins over that of a folder in it.
        Pack::of_archive(named, Archive { name: None, ..archive })
    }

    fn files(files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[u8]>)>) -> Self {
        Self::Files(files.into_iter().map(|(path, bytes)| (path.into(), bytes.as_ref().into())).collect())
    }
}

impl fmt::Debug for PackBytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Zip(bytes) => write!(f, "a zip of {} bytes", bytes.len()),
            Self::Files(files) => write!(f, "{} files", files.len()),
            Self::Packed(_) => write!(f, "an exported pack"),
        }
    }
}

impl Packs {
    /// A game by its path or its bundled name.
    pub fn new(game: impl Into<PathBuf>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }

    /// A game from the bytes of a zip file. Messages call it `name`, which is its name too unless it has a `pack.toml`.
    pub fn from_zip(name: &str, zip: impl AsRef<[u8]>) -> Self {
        Self::new(name).holding(name, PackBytes::Zip(zip.as_ref().into()))
    }

    /// A game from its files: each one's path inside the pack, and its contents.
    pub fn from_files(name: &str, files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[u8]>)>) -> Self {
        Self::new(name).holding(name, PackBytes::files(files))
    }

    /// Adds a mod by its path or its bundled name.
    pub fn with_mod(mut self, pack: impl Into<PathBuf>) -> Self {
        self.mods.push(pack.into());
        self
    }

    /// Adds a mod from the bytes of a zip file.
    pub fn with_mod_zip(self, name: &str, zip: impl AsRef<[u8]>) -> Self {
        self.with_mod(name).holding(name, PackBytes::Zip(zip.as_ref().into()))
    }

    /// Adds a mod from its files.
    pub fn with_mod_files(
        self,
        name: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[u8]>)>,
    ) -> Self {
        self.with_mod(name).holding(name, PackBytes::files(files))
    }

    /// A game and then its mods, each with its name and its files. No bytes are copied.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn sharing<'a>(mut all: impl Iterator<Item = (&'a str, Vec<(String, Bytes)>)>) -> Self {
        let (name, files) = all.next().unwrap_or_default();
        let game = Self::new(name).holding(name, PackBytes::Files(files.into()));
        all.fold(game, |packs, (name, files)| packs.with_mod(name).holding(name, PackBytes::Files(files.into())))
    }

    fn holding(mut self, name: &str, bytes: PackBytes) -> Self {
        self.in_memory.insert(name.into(), bytes);
        self
    }

    /// The game's name and then the mods', each with whether it is the game's.
    fn names(&self) -> impl Iterator<Item = (&PathBuf, bool)> {
        [(&self.game, true)].into_iter().chain(self.mods.iter().map(|name| (name, false)))
    }

    /// Fails if a name stands for nothing at all.
    pub(crate) fn check_names(&self) -> Result<(), Fault> {
        for (name, is_game) in self.names() {
            if !self.in_memory.contains_key(name) {
                Pack::bundled(name, is_game)?;
            }
        }
        Ok(())
    }

    /// Opens the game, the packs in its `mods` folder and the other mods. One that is named twice is opened once.
    pub(super) fn open_all(&self) -> Result<Vec<Pack>, Fault> {
        let mut game = self.open(&self.game, true)?;
        let mut mods = game.inner_mods()?;
        for path in &self.mods {
            mods.push(self.open(path, false)?);
        }
        if let Some(folder) = &self.mods_beside {
            mods.extend(game.mods_on_disk(folder)?);
        }
        let mut packs = vec![game];
        let mut index_of = BTreeMap::from([(packs[0].source(), 0)]);
        for pack in mods {
            let index = *index_of.entry(pack.source()).or_insert(packs.len());
            match packs.get_mut(index) {
                None => packs.push(pack),
                Some(first) if pack.origin.is_none() && first.label != pack.label => {
                    let message = format!("{} is not loaded, since {} has the same name", pack.label, first.label);
                    let help = "rename one, or name it in a pack.toml".to_owned();
                    first.warnings.push(Fault::with_a_file(message).in_file(&pack.label).with_help(help).warning());
                }
                Some(_the_same_pack) => {}
            }
        }
        if let Some(most) = self.most_mods {
            packs.truncate(1 + most);
        }
        Ok(packs)
    }

    /// Opens the pack that one of the names stands for.
    fn open(&self, name: &Path, is_game: bool) -> Result<Pack, Fault> {
        let Some(bytes) = self.in_memory.get(name) else { return Pack::find(name, is_game) };
        if self.names().filter(|(other, _)| *other == name).count() > 1 {
            return Err(Fault::with_a_file(format!("two packs are named `{}`", name.display())));
        }
        bytes.open(&name.to_string_lossy(), is_game)
    }

    /// The same packs, under names that mean the same in any folder.
    pub(crate) fn with_absolute_paths(&self) -> Self {
        let absolute = |name: &PathBuf, is_game: bool| {
            if self.in_memory.contains_key(name) {
                return name.clone();
            }
            let on_disk = match Pack::bundled(name, is_game) {
                Ok(Some(bundled)) => Pack::editable_copy(bundled, is_game),
                Ok(None) | Err(_) => Some(name.clone()),
            };
            // Links are not resolved, since a pack without a manifest goes by the name of its link.
            on_disk.and_then(|path| std::path::absolute(path).ok()).unwrap_or_else(|| name.clone())
        };
        let mods = self.mods.iter().map(|name| absolute(name, false)).collect();
        Self { game: absolute(&self.game, true), mods, ..self.clone() }
    }
}
