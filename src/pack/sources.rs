//! One reading of a game and its mods.

use super::assets::{self, Asset};
use super::files::Bytes;
use super::manifest::{load_order, wrong_game};
use super::memo::Memo;
use super::mentions::Mentions;
use super::modules::dotted;
use super::open::Pack;
use super::paths::{MANIFEST, folded};
use super::{Export, Packs, Setup, bundled, locate};
use crate::fault::{Fault, Faults, SourceLine, suggest};
use crate::limits;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// A line of one of the loaded scripts. Line 0 is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    pub script: u32,
    pub line: u32,
}

#[derive(Clone)]
pub struct SourceFile {
    pub pack: usize,
    /// Inside its pack.
    pub path: String,
    /// As messages show it.
    pub label: String,
    pub text: String,
    pub bytes: Bytes,
    pub file: Option<PathBuf>,
    /// Whether it runs only when it is required.
    pub is_library: bool,
    /// Why a library's file could not be read, which matters only if it is required.
    pub unreadable: Option<Fault>,
    mentions: Arc<OnceLock<Mentions>>,
}

pub(super) type Assets = BTreeMap<(usize, String), Result<Asset, Fault>>;

/// Scripts are read at once, and images and sounds when first asked for. Neither is read twice, so
/// every load from one `Sources` gives the same game.
pub struct Sources {
    pub(super) packs: Vec<Pack>,
    pub scripts: Vec<SourceFile>,
    pub setup: Setup,
    pub(super) export: Option<Export>,
    /// The scripts of each pack by their folded module name.
    pub(super) modules: BTreeMap<(usize, String), Vec<usize>>,
    assets: Mutex<Assets>,
    /// Those that an earlier reading had, as they are now. They count only once they are asked for.
    pub(super) inherited: OnceLock<Assets>,
}

impl SourceFile {
    /// The text without a first line such as `#!/usr/bin/lua`, which `lua` skips too.
    pub fn code(&self) -> &str {
        if self.text.starts_with('#') { self.text.trim_start_matches(|c| c != '\n') } else { &self.text }
    }

    pub(super) fn set_text(&mut self, bytes: Bytes, text: String) {
        self.bytes = bytes;
        self.text = text;
        self.mentions = Arc::default();
    }

    pub fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| Mentions::of(self.code()))
    }
}

impl Sources {
    pub fn read(wanted: &Packs) -> Result<Self, Faults> {
        let packs = wanted.open_all()?;
        let mut names = BTreeMap::new();
        for pack in &packs {
            if let Some(other) = names.insert(&pack.manifest.name, &pack.label) {
                let message = format!("two packs are named `{}`: {other} and {}", pack.manifest.name, pack.label);
                return Err(Fault::with_a_file(message)
                    .with_help("rename one, or name it in a pack.toml".to_owned())
                    .into());
            }
        }
        let order = load_order(&packs.iter().map(|pack| &pack.manifest).collect::<Vec<_>>())?;
        let mut packs: Vec<_> = packs.into_iter().map(Some).collect();
        let packs: Vec<Pack> = order.into_iter().filter_map(|index| packs[index].take()).collect();

        let (mut scripts, mut total) = (Vec::new(), 0);
        for (index, pack) in packs.iter().enumerate() {
            pack.manifest.check_libraries(&pack.scripts, &pack.files)?;
            for path in pack.scripts.iter().filter(|path| wanted.tests || !folded(path).ends_with("_test.lua")) {
                let is_library = pack.manifest.is_library(path);
                let ((label, bytes, text), unreadable) = match pack.read_text(path) {
                    Err(fault) if is_library => (Default::default(), Some(fault)),
                    read => (read?, None),
                };
                let label = unreadable.as_ref().and_then(Fault::file).map_or(label, str::to_owned);
                total += bytes.len();
                if total > limits::PACK_BYTES {
                    let message = format!("the scripts add up to more than {} MiB", limits::PACK_BYTES >> 20);
                    return Err(Fault::with_a_file(message).in_file(label).into());
                }
                scripts.push(SourceFile {
                    pack: index,
                    path: path.clone(),
                    label,
                    text,
                    bytes,
                    file: pack.files.on_disk(path),
                    is_library,
                    unreadable,
                    mentions: Arc::default(),
                });
            }
        }
        let mut modules = BTreeMap::<_, Vec<_>>::new();
        for (index, script) in scripts.iter().enumerate() {
            modules.entry((script.pack, folded(&dotted(&script.path)))).or_default().push(index);
        }
        Ok(Self {
            packs,
            scripts,
            setup: wanted.setup.clone(),
            export: wanted.export.clone(),
            modules,
            assets: Mutex::default(),
            inherited: OnceLock::new(),
        })
    }

    /// It has the assets that have been read so far, and so decodes none again.
    pub(super) fn duplicate(&self) -> Self {
        Self {
            packs: self.packs.clone(),
            scripts: self.scripts.clone(),
            setup: self.setup.clone(),
            export: self.export.clone(),
            modules: self.modules.clone(),
            assets: Mutex::new(self.assets().clone()),
            inherited: OnceLock::new(),
        }
    }

    /// In load order.
    pub fn pack_names(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().map(|pack| pack.manifest.name.as_str())
    }

    pub fn pack_name(&self, pack: usize) -> &str {
        &self.packs[pack].manifest.name
    }

    /// Directly, or by way of others.
    pub fn packs_required_by(&self, pack: usize) -> Vec<usize> {
        let mut found = vec![pack];
        let mut next = 0;
        while let Some(&pack) = found.get(next) {
            for name in self.packs[pack].manifest.required_names() {
                found.extend(self.pack_names().position(|known| known == name).filter(|other| !found.contains(other)));
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// The pack that has this name, or that was loaded from this path.
    pub fn pack_called(&self, name: &str) -> Result<usize, Fault> {
        let is_it = |pack: &Pack| pack.manifest.name == name || pack.origin.as_deref() == Some(Path::new(name));
        self.packs.iter().position(is_it).ok_or_else(|| {
            Fault::new(format!("no pack named `{name}` is loaded")).with_help(suggest(name, self.pack_names()))
        })
    }

    /// The pack that was handed over under this name, whatever its `pack.toml` calls it.
    #[cfg(target_arch = "wasm32")]
    pub fn pack_labelled(&self, name: &str) -> Option<usize> {
        self.packs.iter().position(|pack| pack.label.split('/').next() == Some(name))
    }

    /// What a mod's `requires` would say to ask for the game as it is now.
    pub fn requirement_for_the_game(&self) -> String {
        self.packs[self.game_pack()].manifest.requirement()
    }

    /// A load has failed. If a mod's first line says that it is for another game, that is the likely cause.
    pub fn with_wrong_game_first(&self, mut faults: Faults) -> Faults {
        let game = self.game_name();
        for script in self.scripts.iter().filter(|script| !self.packs[script.pack].is_game) {
            let is_blamed = faults.0.iter().any(|fault| fault.file() == Some(&script.label));
            if let Some(meant) = bundled::game_meant_by(&script.text).filter(|&meant| is_blamed && meant != game) {
                let fault = wrong_game(self.pack_name(script.pack), meant, game);
                faults.0.insert(0, fault.in_file(&script.label).at_line(&script.text, 1, None));
            }
        }
        faults
    }

    pub fn game_pack(&self) -> usize {
        self.packs.iter().position(|pack| pack.is_game).unwrap_or(0)
    }

    pub fn game_label(&self) -> &str {
        &self.packs[self.game_pack()].label
    }

    pub fn game_name(&self) -> &str {
        self.pack_name(self.game_pack())
    }

    /// The `id` in the game's `pack.toml`.
    pub fn game_id(&self) -> Option<&str> {
        self.packs[self.game_pack()].manifest.id.as_deref()
    }

    /// The game's `pack.toml`, or where it would be. `None` unless the game is a folder that may have one.
    pub fn game_manifest_path(&self) -> Option<PathBuf> {
        let game = &self.packs[self.game_pack()];
        // With a `pack.toml`, paths could no longer start at the folder of the scripts.
        let folder = game.files.folder().filter(|_| game.layout.script_folders.is_empty())?;
        let written = game.other_files.iter().find(|path| path.eq_ignore_ascii_case(MANIFEST));
        Some(folder.join(written.map_or(MANIFEST, String::as_str)))
    }

    pub fn mod_names(&self) -> Vec<&str> {
        self.packs.iter().filter(|pack| !pack.is_game).map(|pack| pack.manifest.name.as_str()).collect()
    }

    pub fn pack_at(&self, pos: Pos) -> usize {
        self.scripts.get(pos.script as usize).map_or(0, |script| script.pack)
    }

    /// Splits `other:name` into the pack that it means and the rest.
    pub(super) fn qualified<'a>(&self, from: usize, name: &'a str) -> Result<(usize, &'a str), Fault> {
        let Some((pack, rest)) = name.split_once(':').filter(|(_, rest)| !rest.starts_with(['/', '\\'])) else {
            return Ok((from, name));
        };
        let unknown =
            || Fault::new(format!("no pack named `{pack}` is loaded")).with_help(suggest(pack, self.pack_names()));
        Ok((self.pack_names().position(|known| known == pack).ok_or_else(unknown)?, rest))
    }

    pub fn asset(&self, from: usize, path: &str) -> Result<Bytes, Fault> {
        Ok(self.asset_with_memo(from, path)?.0)
    }

    /// The bytes, and what has been made from them.
    pub fn asset_with_memo(&self, from: usize, path: &str) -> Result<(Bytes, Memo), Fault> {
        let (pack, path) = self.qualified(from, path)?;
        let mut assets = self.assets();
        let found = assets.entry((pack, path.to_owned())).or_insert_with_key(|key| {
            let inherited = self.inherited.get().and_then(|inherited| inherited.get(key)).filter(|asset| asset.is_ok());
            inherited.cloned().unwrap_or_else(|| assets::read(&self.packs[pack].asset_places, path))
        });
        found.clone().map(|asset| (asset.bytes, asset.memo))
    }

    /// The paths of the assets with some ending in the folder of `path`, or else in the nearest above that has any.
    pub fn assets_near(&self, from: usize, path: &str, ending: &str) -> Vec<String> {
        let Ok((pack, inner)) = self.qualified(from, path) else { return Vec::new() };
        let qualifier = &path[..path.len() - inner.len()];
        let found = assets::nearest(&self.packs[pack].asset_places, inner, ending);
        found.into_iter().map(|path| format!("{qualifier}{path}")).collect()
    }

    /// How messages show an asset that has been read.
    pub fn asset_label(&self, from: usize, path: &str) -> String {
        let (pack, path) = self.qualified(from, path).unwrap_or((from, path));
        let assets = self.assets();
        match assets.get(&(pack, path.to_owned())).and_then(|asset| asset.as_ref().ok()?.file()) {
            Some(file) => file.strip_prefix(".").unwrap_or(file).display().to_string(),
            None => format!("{}/{path}", self.packs[pack].label),
        }
    }

    pub(super) fn assets(&self) -> MutexGuard<'_, Assets> {
        self.assets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes with what the scripts and assets say, but not with where they are or how lines end.
    pub fn fingerprint(&self) -> u64 {
        if let Some(export) = self.export.as_ref().filter(|export| export.pack_count == self.packs.len()) {
            return export.fingerprint;
        }
        let mut digest = crate::digest::Digest::default();
        self.scripts.iter().for_each(|script| digest.bytes(script.text.as_bytes()));
        self.assets().values().flatten().for_each(|asset| digest.bytes(&asset.bytes));
        digest.finish()
    }

    pub fn line_at(&self, pos: Pos) -> SourceLine {
        let file = self.scripts.get(pos.script as usize).map_or_else(String::new, |script| script.label.clone());
        SourceLine { file, line: pos.line }
    }

    /// `file:line`.
    pub fn describe(&self, pos: Pos) -> String {
        self.scripts
            .get(pos.script as usize)
            .map_or_else(String::new, |script| format!("{}:{}", script.label, pos.line))
    }

    /// Gives a function that says where in its file the field `path` is, of the table that opens at a line. That reads
    /// each file only once.
    pub fn field_finder(&self) -> impl FnMut(Pos, &str) -> Option<usize> {
        let mut tokens_by_script: Vec<_> = self.scripts.iter().map(|_| None).collect();
        move |pos, path| {
            let script = self.scripts.get(pos.script as usize)?;
            let tokens = tokens_by_script[pos.script as usize].get_or_insert_with(|| locate::tokens(&script.text));
            locate::field(tokens, pos.line, path).map(|span| span.start)
        }
    }

    /// Points a fault at a line, or at the field `path` of the table that opens there.
    pub fn place(&self, fault: Fault, pos: Pos, path: &str) -> Fault {
        let Some(script) = self.scripts.get(pos.script as usize).filter(|_| pos.line > 0) else { return fault };
        crate::meter::charge(script.text.len() / 4);
        let field = (!path.is_empty()).then(|| locate::field(&locate::tokens(&script.text), pos.line, path)).flatten();
        if let Some(span) = field {
            return fault.in_file(&script.label).at_bytes(&script.text, span);
        }
        // Failing that, underline the name that the fault is about, if the line has it once.
        let line = script.text.lines().nth(pos.line as usize - 1).unwrap_or_default();
        let quoted = fault.subject().filter(|name| line.matches(name).count() == 1);
        let span = quoted.and_then(|name| line.find(name).map(|at| at..at + name.len()));
        fault.in_file(&script.label).at_line(&script.text, pos.line, span)
    }
}
