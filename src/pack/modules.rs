//! Which script a `require` means, and which files are libraries.

use super::paths::folded;
use super::{SourceFile, Sources};
use crate::fault::{Fault, suggest};

/// What people call the folders in which they keep others' code.
const LIBRARY_FOLDERS: [&str; 11] = [
    "deps",
    "extern",
    "external",
    "lib",
    "libraries",
    "library",
    "libs",
    "lua_modules",
    "third_party",
    "thirdparty",
    "vendor",
];

/// How far into a file its licence is looked for.
const HEADER_BYTES: usize = 1500;

/// `lib/shapes.lua` is the module `lib.shapes`.
pub fn dotted(path: &str) -> String {
    path[..path.len() - ".lua".len()].replace('/', ".")
}

impl SourceFile {
    /// The name that `require` finds it by.
    pub fn module_name(&self) -> String {
        let name = dotted(&self.path);
        name.strip_suffix(".init").unwrap_or(&name).to_owned()
    }

    /// What `libraries` would have to name, if the file looks like a part of one.
    fn likely_library(&self) -> Option<&str> {
        let mut folders = self.path.match_indices('/').map(|(end, _)| &self.path[..end]);
        let is_for_libraries = |folder: &&str| {
            let name = folded(folder.rsplit('/').next().unwrap_or_default());
            LIBRARY_FOLDERS.contains(&name.as_str())
        };
        let header = self.text[..self.text.floor_char_boundary(HEADER_BYTES)].to_lowercase();
        let has_licence = ["copyright", "license", "licence"].iter().any(|word| header.contains(word));
        let top = self.path.split('/').next().filter(|_| has_licence || self.is_in_a_clone());
        folders.find(is_for_libraries).or(top)
    }

    /// Whether its top folder in the pack is a repository, or has a licence of its own.
    fn is_in_a_clone(&self) -> bool {
        let depth = self.path.matches('/').count();
        let top = self.file.as_ref().filter(|_| depth > 0).and_then(|file| file.ancestors().nth(depth));
        let mut entries = top.into_iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        entries.any(|entry| {
            let name = folded(&entry.file_name().to_string_lossy());
            name == ".git" || name.contains("license") || name.ends_with(".rockspec")
        })
    }
}

impl Sources {
    /// The script that `require(name)` means in a pack.
    pub fn module(&self, from: usize, name: &str) -> Result<usize, Fault> {
        let (pack, module) = self.qualified(from, name)?;
        let wanted = module.trim().replace(['/', '\\'], ".");
        let found = self.module_as_in_lua(pack, &wanted).or_else(|| self.library_by_short_name(pack, &wanted));
        found.ok_or_else(|| {
            let in_pack = self.scripts.iter().filter(|script| script.pack == pack);
            Fault::new(format!("the pack `{}` has no module `{module}`", self.pack_name(pack)))
                .with_help(suggest(module, in_pack.map(|script| dotted(&script.path))))
        })
    }

    fn module_as_in_lua(&self, pack: usize, wanted: &str) -> Option<usize> {
        let loosely = [folded(wanted), folded(wanted.trim_end_matches(".lua")), folded(wanted) + ".init"];
        let nested = self.packs[pack].layout.other_module_names(&loosely);
        let names = loosely.into_iter().chain(nested);
        let alike = names.filter_map(|name| self.modules.get(&(pack, name))).flatten().copied();
        alike.min_by_key(|&index| dotted(&self.scripts[index].path) != wanted)
    }

    /// A library's name may leave out its folder. It may also leave out the name's second mention in a clone, where
    /// `json` is `json/json.lua` or `json.lua/json.lua`.
    fn library_by_short_name(&self, pack: usize, wanted: &str) -> Option<usize> {
        let last = wanted.rsplit('.').next()?;
        let folders = self.packs[pack].manifest.libraries().map(|folder| folder.replace('/', ".") + ".");
        let names = std::iter::once(String::new()).chain(folders).flat_map(|folder| {
            [format!("{folder}{wanted}"), format!("{folder}{wanted}.{last}"), format!("{folder}{wanted}.lua.{last}")]
        });
        names.filter_map(|name| self.module_as_in_lua(pack, &name)).find(|&index| self.scripts[index].is_library)
    }

    /// If a fault is in a file that looks like a library's but is not named as one, says how to name it.
    pub fn with_library_note(&self, fault: Fault) -> Fault {
        let script = self.scripts.iter().find(|script| Some(script.label.as_str()) == fault.file());
        match script.filter(|script| !script.is_library).and_then(SourceFile::likely_library) {
            Some(folder) => fault.with_note(format!(
                "if this is a library, put `libraries = [{folder:?}]` in pack.toml, so that it runs only when required"
            )),
            None => fault,
        }
    }
}
