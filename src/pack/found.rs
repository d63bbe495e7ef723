//! A pack as the menu offers it. None of its scripts is run.

use super::archive::Archive;
use super::assets;
use super::entry::ZipSource;
use super::files::Bytes;
use super::manifest::About;
use super::mods::children;
use super::open::{Pack, unreadable};
use super::packs::PackBytes;
use super::paths::{file_stem, has_extension, is_leftover, is_script};
use super::{Packs, bundled, text_at, tokens};
use crate::fault::Fault;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct FoundPack {
    /// What [`Packs`] knows it by.
    pub path: PathBuf,
    /// As another pack would require it.
    pub name: String,
    /// The game and the mods that it says it needs.
    pub needs: Vec<String>,
    /// For one that is in no file.
    bytes: Option<PackBytes>,
    /// `None` if it cannot be opened.
    pack: Option<Pack>,
}

/// In the order of their file names. A pack that cannot be opened is listed too: switching it on says what is wrong.
pub fn mods_in(folder: &Path) -> Vec<FoundPack> {
    let is_pack = |path: &PathBuf| path.is_dir() || is_script(path) || has_extension(path, "zip");
    let paths = children(folder).into_iter().filter(|path| is_pack(path) && !is_leftover(&file_stem(path)));
    // A folder may hold only the pictures of a mod that is one script.
    paths.map(|path| FoundPack::listed(&path, false)).filter(FoundPack::may_have_scripts).collect()
}

impl FoundPack {
    fn new(path: &Path, bytes: Option<PackBytes>, pack: Pack) -> Self {
        let mut needs: Vec<String> = pack.manifest.required_names().map(str::to_owned).collect();
        if let [only_script] = &pack.scripts[..]
            && let Ok((_, _, text)) = pack.read_text(only_script)
        {
            needs.extend(bundled::game_meant_by(&text).map(str::to_owned));
        }
        Self { path: path.to_owned(), name: pack.manifest.name.clone(), needs, bytes, pack: Some(pack) }
    }

    /// By its path or its bundled name.
    pub fn open(path: &Path, is_game: bool) -> Result<Self, Fault> {
        Ok(Self::new(path, None, Pack::find(path, is_game)?))
    }

    /// The same, and one that cannot be opened goes by the name of its file.
    pub fn listed(path: &Path, is_game: bool) -> Self {
        let unopened =
            || Self { path: path.to_owned(), name: file_stem(path), needs: Vec::new(), bytes: None, pack: None };
        Self::open(path, is_game).unwrap_or_else(|_| unopened())
    }

    /// A mod from the bytes of a `.lua` or `.zip` file. It gets the name that it would have on disk.
    pub fn of_file(file_name: &str, bytes: Bytes) -> Result<Self, Fault> {
        let mut name = file_stem(file_name);
        let bytes = if is_script(file_name) {
            PackBytes::Files([(file_name.to_owned(), bytes)].into())
        } else if has_extension(file_name, "zip") {
            let archive = Archive::unzip(ZipSource::Memory(bytes.clone()));
            name = archive.map_err(|error| unreadable(file_name, error))?.name.unwrap_or(name);
            PackBytes::Zip(bytes)
        } else {
            return Err(Fault::with_a_file(format!("a mod is a .lua or a .zip file, and `{file_name}` is neither")));
        };
        let pack = bytes.open(&name, false)?;
        Ok(Self::new(Path::new(&name), Some(bytes), pack))
    }

    /// The same for an editor. That takes a zip whose manifest has a mistake too, which can be mended there.
    #[cfg(target_arch = "wasm32")]
    pub fn to_edit(file_name: &str, bytes: Bytes) -> Result<Self, Fault> {
        Self::of_file(file_name, bytes.clone()).or_else(|fault| {
            let archive = Archive::unzip(ZipSource::Memory(bytes)).map_err(|_| fault)?;
            let name = archive.name.unwrap_or_else(|| file_stem(file_name));
            let named = super::open::Named { name: name.clone(), label: name.clone(), origin: None, is_game: false };
            let pack = Pack::without_its_manifest(named, super::place::Place::memory(archive.tree))?;
            Ok(Self::new(Path::new(&name), None, pack))
        })
    }

    #[cfg(target_arch = "wasm32")]
    pub fn contents(&self) -> Option<super::Contents> {
        self.pack.clone().map(super::Contents::of)
    }

    pub fn is_in_memory(&self) -> bool {
        self.bytes.is_some()
    }

    pub fn may_have_scripts(&self) -> bool {
        self.pack.as_ref().is_none_or(|pack| !pack.scripts.is_empty())
    }

    /// Whether some script calls `game`.
    pub fn is_game(&self) -> bool {
        let calls_game = |text: &str| {
            let tokens = tokens(text);
            (0..tokens.len()).any(|at| {
                let is_another_name = at > 0 && matches!(tokens[at - 1].text, "." | ":" | "function");
                tokens[at].text == "game" && matches!(text_at(&tokens, at + 1), "{" | "(") && !is_another_name
            })
        };
        let Some(pack) = &self.pack else { return false };
        let own_scripts = pack.scripts.iter().filter(|script| !pack.manifest.is_library(script));
        own_scripts.filter_map(|script| pack.read_text(script).ok()).any(|(_, _, text)| calls_game(&text))
    }

    pub fn about(&self) -> About {
        let Some(pack) = &self.pack else { return About::default() };
        let first_line = || {
            let [only_script] = &pack.scripts[..] else { return None };
            let (_, _, text) = pack.read_text(only_script).ok()?;
            let (remark, _) = text.lines().next()?.strip_prefix("-- ")?.split_once(": moonbox play ")?;
            Some(crate::fault::shorten(remark, 200) + ".")
        };
        let about = pack.manifest.about.clone();
        About { description: about.description.or_else(first_line), ..about }
    }

    /// What players know it by.
    pub fn title(&self) -> &str {
        self.pack.as_ref().and_then(|pack| pack.manifest.about.title.as_deref()).unwrap_or(&self.name)
    }

    /// The name and the bytes of its picture, if it names one.
    pub fn picture(&self) -> Option<(&str, Bytes)> {
        let pack = self.pack.as_ref()?;
        let path = pack.manifest.about.picture.as_deref()?;
        Some((path, assets::read(&pack.asset_places, path).ok()?.bytes))
    }

    /// Whether a message's file is one of its own.
    pub fn has_file(&self, file: &str) -> bool {
        let rest = self.pack.as_ref().and_then(|pack| file.strip_prefix(&pack.label));
        let is_among_scripts = |path: &str| self.pack.iter().flat_map(|pack| &pack.scripts).any(|own| own == path);
        rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('/').is_some_and(is_among_scripts))
    }
}

impl Packs {
    pub(crate) fn add(&mut self, found: &FoundPack) {
        self.remove(&found.path);
        self.mods.push(found.path.clone());
        self.in_memory.extend(found.bytes.clone().map(|bytes| (found.path.clone(), bytes)));
    }

    pub(crate) fn remove(&mut self, path: &Path) {
        self.mods.retain(|other| other != path);
        if path != self.game {
            self.in_memory.remove(path);
        }
    }

    /// The game, or one of the mods.
    pub(crate) fn found(&self, path: &Path) -> FoundPack {
        let is_game = path == self.game;
        let in_memory = self.in_memory.get(path).and_then(|bytes| {
            let pack = bytes.open(&path.to_string_lossy(), is_game).ok()?;
            Some(FoundPack::new(path, Some(bytes.clone()), pack))
        });
        in_memory.unwrap_or_else(|| FoundPack::listed(path, is_game))
    }
}
