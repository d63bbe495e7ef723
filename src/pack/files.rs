//! The files of one pack, on disk or in memory, and the rule that no path leads out of it.

use crate::fault::{Fault, suggest};
use crate::limits;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

pub type Bytes = Arc<[u8]>;
/// Files by their path inside the pack, with `/` between folders.
pub type Tree = BTreeMap<String, Bytes>;

#[derive(Clone)]
pub enum Files {
    Folder(PathBuf),
    Single(PathBuf),
    Memory(Arc<Tree>),
}

pub fn has_extension(name: impl AsRef<Path>, extension: &str) -> bool {
    name.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Hidden files, and what editors, archivers and merge tools leave behind.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
        || name == "__MACOSX"
        || ["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_", "conflicted copy"].iter().any(|mark| name.contains(mark))
}

pub fn relative(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The folder that holds a path, which for a bare name is the current one.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Names match whatever their letter case, and however their accents are encoded.
pub fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

pub fn read_limited(reader: impl Read, limit: usize) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes.into())
}

pub fn read_file(path: &Path, limit: usize) -> io::Result<Bytes> {
    // Opening a pipe or a device could block for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Otherwise a stranger's `a.lua` could be a link to a private file, and an error would quote it.
    let kind = path.extension().unwrap_or_default().to_string_lossy();
    if path.is_symlink() && !has_extension(path.canonicalize()?, &kind) {
        return Err(io::Error::other(format!("it is a link to something that is not a .{kind} file")));
    }
    read_limited(std::fs::File::open(path)?, limit)
}

/// Replaces a file in one step, so that no reader ever sees half of it. A link keeps pointing at it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let mut file = tempfile::Builder::new().make_in(parent(&path), |name| std::fs::File::create_new(name))?;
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

/// Text with `\n` line ends, from UTF-8, or from UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8], label: &str) -> Result<String, Fault> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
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

impl Files {
    /// The paths of the Lua files and the manifest, sorted. A game's `mods` folder holds other packs.
    pub fn list(&self, is_game: bool) -> io::Result<Vec<String>> {
        let is_mods = |path: &str| is_game && folded(path.split('/').next().unwrap_or_default()) == "mods";
        let mut paths = Vec::new();
        match self {
            Self::Single(path) => return Ok(vec![relative(path, parent(path))]),
            Self::Memory(tree) => paths.extend(tree.keys().filter(|path| !is_mods(path)).cloned()),
            Self::Folder(root) => {
                let walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter().filter_entry(|entry| {
                    !is_litter(&entry.file_name().to_string_lossy()) && !is_mods(&relative(entry.path(), root))
                });
                for (count, entry) in walk.enumerate() {
                    if count == limits::PACK_FILES {
                        return Err(io::Error::other(format!("it holds more than {} files", limits::PACK_FILES)));
                    }
                    match entry {
                        Ok(entry)
                            if has_extension(entry.path(), "lua")
                                && entry.path().strip_prefix(root).is_ok_and(|path| path.to_str().is_none()) =>
                        {
                            return Err(io::Error::other(format!(
                                "the name of {} is not UTF-8",
                                relative(entry.path(), root)
                            )));
                        }
                        Ok(entry) if !entry.file_type().is_dir() => paths.push(relative(entry.path(), root)),
                        // Loops and dangling links, such as an editor's locks, hold no script.
                        Err(error) if !error.path().is_some_and(Path::is_symlink) => return Err(error.into()),
                        _ => {}
                    }
                }
            }
        }
        paths.retain(|path| has_extension(path, "lua") || folded(path) == "pack.toml");
        paths.sort();
        Ok(paths)
    }

    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        match self {
            Self::Folder(root) => Some(root.join(path)),
            Self::Single(file) => Some(file.clone()),
            Self::Memory(_) => None,
        }
    }

    /// Reads a path that [`list`](Self::list) gave.
    pub fn read(&self, path: &str) -> io::Result<Bytes> {
        match (self, self.on_disk(path)) {
            (Self::Memory(tree), _) => read_limited(&tree[path][..], limits::SCRIPT_BYTES),
            (_, file) => read_file(&file.unwrap_or_default(), limits::SCRIPT_BYTES),
        }
    }

    /// Where images and sounds are looked for, in order.
    pub fn asset_folders(&self) -> Vec<PathBuf> {
        match self {
            Self::Memory(_) => Vec::new(),
            Self::Single(file) => vec![parent(file).to_owned()],
            Self::Folder(root) => {
                let beside = root.canonicalize().ok().and_then(|root| {
                    let scripts = root.parent().filter(|folder| folder.ends_with("scripts"))?;
                    Some(scripts.parent()?.join("assets").join(root.file_name()?))
                });
                [root.clone()].into_iter().chain(beside).collect()
            }
        }
    }

    /// Reads a path that a script wrote.
    pub fn read_asset(&self, path: &str) -> Result<Asset, Fault> {
        let outside = || Fault::with_a_file(format!("`{path}` leads outside the pack"));
        let parts = inner_path(path).ok_or_else(outside)?;
        let missing = |known| {
            Fault::with_a_file(format!("there is no file `{path}` in the pack")).with_help(suggest(path, known))
        };
        if let Self::Memory(tree) = self {
            let names: Vec<String> = tree.keys().filter(|name| !has_extension(name, "lua")).cloned().collect();
            let found = pick(&parts.join("/"), &names)?;
            return found.map(|name| Asset { bytes: tree[&name].clone(), file: None }).ok_or_else(|| missing(names));
        }
        let mut seen = Vec::new();
        for root in self.asset_folders() {
            let Some(file) = find(&root, &parts, &mut seen)? else { continue };
            let inside = parent(&file).canonicalize().and_then(|folder| Ok(folder.starts_with(root.canonicalize()?)));
            if !inside.unwrap_or(false) {
                return Err(outside());
            }
            let bytes = read_file(&file, limits::ASSET_BYTES);
            let bytes = bytes.map_err(|error| Fault::with_a_file(format!("cannot read `{path}`: {error}")))?;
            return Ok(Asset { bytes, file: Some(file) });
        }
        seen.retain(|name| Path::new(name).extension() == Path::new(path).extension());
        seen.sort();
        Err(missing(seen))
    }
}

#[derive(Clone, PartialEq)]
pub struct Asset {
    pub bytes: Bytes,
    pub file: Option<PathBuf>,
}

/// The folders and file of a relative path that stays inside its root.
pub fn inner_path(path: &str) -> Option<Vec<&str>> {
    if path.starts_with(['/', '\\']) || path.contains([':', '\0']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.trim().split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts)
}

fn find(root: &Path, parts: &[&str], seen: &mut Vec<String>) -> Result<Option<PathBuf>, Fault> {
    let mut file = root.to_owned();
    for part in parts {
        if file.join(part).exists() {
            file.push(part);
            continue;
        }
        let entries = file.read_dir().into_iter().flatten().flatten().take(limits::PACK_FILES);
        let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let Some(name) = pick(part, &names)? else {
            seen.extend(names.iter().map(|name| relative(&file.join(name), root)));
            return Ok(None);
        };
        file.push(name);
    }
    Ok(Some(file))
}

fn pick(wanted: &str, names: &[String]) -> Result<Option<String>, Fault> {
    let key = folded(wanted);
    let alike: Vec<&String> = names.iter().filter(|name| folded(name) == key).collect();
    match alike[..] {
        _ if alike.iter().any(|name| *name == wanted) => Ok(Some(wanted.to_owned())),
        [first, second, ..] => Err(Fault::with_a_file(format!("`{wanted}` could mean `{first}` or `{second}`"))),
        _ => Ok(alike.first().map(|name| name.to_string())),
    }
}
