//! Which part of the source may use which: the order of docs/architecture.md, and no circles.

use crate::common::{Dir, repo};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Names from the crate's root on, as in `["script", "vm", "Stack"]`.
type ItemPath = Vec<String>;

/// Stands for a folder's own file, such as `mod.rs`, among the folder's children.
const OWN_FILE: &str = "(own file)";

/// A path that some code names, in a `use` or anywhere else.
struct Mention {
    file: PathBuf,
    module: ItemPath,
    /// As it is written, but with the braces of a `use` multiplied out.
    path: Vec<String>,
    /// The name that the path has from then on in the module, if it stands in a `use`.
    imported_as: Option<String>,
    /// Whether it stands in a `pub use`, and the file has no use of its own for the name.
    is_only_passed_on: bool,
}

impl Mention {
    /// A path into another crate comes out as an item of the module itself, which does no harm.
    fn target(&self) -> ItemPath {
        let mut target = self.module.clone();
        for name in &self.path {
            match name.as_str() {
                "crate" => target.clear(),
                "super" => _ = target.pop(),
                "self" => {}
                _ => target.push(name.clone()),
            }
        }
        target
    }
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(found)) if found == word)
}

fn is_mark(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(found)) if found.as_char() == mark)
}

fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    is_mark(tokens.first(), ':') && is_mark(tokens.get(1), ':')
}

fn listed(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

/// Finds the paths in one module's code. Comments and strings are no tokens, so what they say does not count.
struct Scanner<'a> {
    file: &'a Path,
    module: ItemPath,
    mentions: &'a mut Vec<Mention>,
    /// Those of the file's code, without its imports.
    words: &'a BTreeSet<String>,
    is_in_pub_use: bool,
}

fn collect_words(stream: TokenStream, words: &mut BTreeSet<String>) {
    let mut tokens = stream.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(word) if word == "use" => _ = tokens.find(|token| is_mark(Some(token), ';')),
            TokenTree::Ident(word) if word == "mod" => _ = tokens.next(),
            TokenTree::Ident(word) => _ = words.insert(word.to_string()),
            TokenTree::Group(group) => collect_words(group.stream(), words),
            _ => {}
        }
    }
}

impl Scanner<'_> {
    fn scan(&mut self, mut tokens: &[TokenTree]) {
        while let [first, rest @ ..] = tokens {
            tokens = match (first, rest) {
                (_, [TokenTree::Ident(name), TokenTree::Group(body), after @ ..]) if is_word(Some(first), "mod") => {
                    self.scan_inner_module(name.to_string(), body.stream());
                    after
                }
                (_, [second, path @ ..]) if is_word(Some(first), "pub") && is_word(Some(second), "use") => {
                    self.is_in_pub_use = true;
                    let after = self.scan_path(path, Vec::new(), true);
                    self.is_in_pub_use = false;
                    after
                }
                _ if is_word(Some(first), "use") => self.scan_path(rest, Vec::new(), true),
                (TokenTree::Ident(_), _) if starts_with_separator(rest) => self.scan_path(tokens, Vec::new(), false),
                (TokenTree::Group(group), _) => {
                    self.scan(&listed(group.stream()));
                    rest
                }
                _ => rest,
            };
        }
    }

    fn scan_inner_module(&mut self, name: String, body: TokenStream) {
        // Tests may use any part.
        if name != "tests" {
            self.module.push(name);
            self.scan(&listed(body));
            self.module.pop();
        }
    }

    /// Reads the rest of a path that begins with `path`, and gives the tokens after it.
    fn scan_path<'t>(&mut self, tokens: &'t [TokenTree], mut path: Vec<String>, is_use: bool) -> &'t [TokenTree] {
        match tokens {
            [TokenTree::Ident(name), rest @ ..] => {
                path.push(name.to_string());
                if starts_with_separator(rest) {
                    return self.scan_path(&rest[2..], path, is_use);
                }
                let new_name = if is_word(rest.first(), "as") { rest[1].to_string() } else { name.to_string() };
                self.add(path, is_use.then_some(new_name));
                rest
            }
            [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
                for branch in listed(group.stream()).split(|token| is_mark(Some(token), ',')) {
                    if !branch.is_empty() {
                        self.scan_path(branch, path.clone(), is_use);
                    }
                }
                rest
            }
            _ => {
                if is_mark(tokens.first(), '*') {
                    path.push("*".to_owned());
                }
                self.add(path, None);
                tokens
            }
        }
    }

    fn add(&mut self, path: Vec<String>, imported_as: Option<String>) {
        let is_only_passed_on =
            self.is_in_pub_use && imported_as.as_ref().is_some_and(|name| !self.words.contains(name));
        let (file, module) = (self.file.to_owned(), self.module.clone());
        self.mentions.push(Mention { file, module, path, imported_as, is_only_passed_on });
    }
}

/// The library's code, without its tests.
struct Source {
    modules: BTreeSet<ItemPath>,
    mentions: Vec<Mention>,
}

/// For each child of a module, the other children that it uses, each with a file that shows it.
type Uses = BTreeMap<String, BTreeMap<String, PathBuf>>;

impl Source {
    fn read(folder: impl AsRef<Path>) -> Self {
        let mut source = Self { modules: BTreeSet::new(), mentions: Vec::new() };
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            let file = path.strip_prefix(&folder).unwrap();
            let Some(module) = module_of(file) else { continue };
            let tokens: TokenStream = std::fs::read_to_string(&path).unwrap().parse().unwrap();
            source.modules.insert(module.clone());
            let mut words = BTreeSet::new();
            collect_words(tokens.clone(), &mut words);
            Scanner { file, module, mentions: &mut source.mentions, words: &words, is_in_pub_use: false }
                .scan(&listed(tokens));
        }
        source
    }

    /// The child of `parent` in which a module or an item lies, also if `parent` only passes it on with a `use`.
    fn child_holding(&self, parent: &[String], path: &[String]) -> Option<String> {
        let name = path.strip_prefix(parent)?.first()?;
        if self.modules.contains(&path[..=parent.len()]) {
            return Some(name.clone());
        }
        let is_its_import = |mention: &&Mention| mention.module == parent && mention.imported_as.as_ref() == Some(name);
        let Some(import) = self.mentions.iter().find(is_its_import) else { return Some(OWN_FILE.to_owned()) };
        let origin = import.target();
        let child = origin.strip_prefix(parent)?.first()?;
        self.modules.contains(&origin[..=parent.len()]).then(|| child.clone())
    }

    /// `parent` is a top-level module, or empty for the crate.
    fn uses_within(&self, parent: &[&str]) -> Uses {
        let parent: ItemPath = parent.iter().map(|&name| name.to_owned()).collect();
        let mut uses = Uses::new();
        for mention in &self.mentions {
            let Some(below) = mention.module.strip_prefix(&parent[..]) else { continue };
            let user = below.first().map_or(OWN_FILE, String::as_str);
            if let Some(used) = self.child_holding(&parent, &mention.target())
                && used != user
            {
                uses.entry(user.to_owned()).or_default().entry(used).or_insert_with(|| mention.file.clone());
            }
        }
        uses
    }

    /// For each file, the others that define what it names.
    fn uses_by_file(&self) -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
        let import_of = |mention: &Mention| {
            let imported = [&mention.module[..], &[mention.imported_as.clone()?]].concat();
            Some((imported, mention.target()))
        };
        let imports: BTreeMap<ItemPath, ItemPath> = self.mentions.iter().filter_map(import_of).collect();
        let mut uses: BTreeMap<ItemPath, BTreeSet<ItemPath>> = BTreeMap::new();
        for mention in self.mentions.iter().filter(|mention| !mention.is_only_passed_on) {
            if let Some(used) = self.file_defining(mention.target(), &imports) {
                uses.entry(module_of(&mention.file).unwrap()).or_default().insert(used);
            }
        }
        uses
    }

    /// `None` for a path that names a module.
    fn file_defining(&self, path: ItemPath, imports: &BTreeMap<ItemPath, ItemPath>) -> Option<ItemPath> {
        let depth = (0..=path.len()).rfind(|&depth| self.modules.contains(&path[..depth]))?;
        let item = path.get(..=depth)?;
        match imports.get(item).filter(|origin| !origin.starts_with(item)) {
            Some(origin) => self.file_defining([origin, &path[depth + 1..]].concat(), imports),
            None => Some(path[..depth].to_vec()),
        }
    }

    /// The largest set of files that all use one another, directly or by way of others.
    fn largest_circle(&self) -> Vec<String> {
        let uses = self.uses_by_file();
        let reached_from = |start| {
            let mut reached: BTreeSet<&ItemPath> = BTreeSet::new();
            let mut waiting = vec![start];
            while let Some(file) = waiting.pop() {
                waiting.extend(uses.get(file).into_iter().flatten().filter(|&used| reached.insert(used)));
            }
            reached
        };
        let reach: BTreeMap<&ItemPath, _> = uses.keys().map(|file| (file, reached_from(file))).collect();
        let circle_of = |file: &ItemPath| -> Vec<String> {
            let leads_back = |other: &&&ItemPath| reach.get(**other).is_some_and(|reached| reached.contains(file));
            reach[file].iter().filter(leads_back).map(|other| other.join("/")).collect()
        };
        uses.keys().map(circle_of).max_by_key(Vec::len).unwrap_or_default()
    }
}

/// `None` for a file that is not of the library, or holds only tests.
fn module_of(file: &Path) -> Option<ItemPath> {
    if file.extension()? != "rs" || file == Path::new("main.rs") {
        return None;
    }
    let mut module: ItemPath = file.with_extension("").iter().map(|name| name.to_string_lossy().into_owned()).collect();
    if file.ends_with("mod.rs") || file == Path::new("lib.rs") {
        module.pop();
    }
    (!module.iter().any(|name| name == "tests")).then_some(module)
}

/// The steps of a circle, or none if there is no circle.
fn find_circle(mut uses: Uses) -> Vec<String> {
    // A part that uses none of the remaining parts is in no circle.
    while let Some(part) = uses.keys().find(|&part| !uses[part].keys().any(|used| uses.contains_key(used))).cloned() {
        uses.remove(&part);
    }

    // Each part that is left uses another, so a walk must come back to one.
    let Some(mut part) = uses.keys().next() else { return Vec::new() };
    let mut walked = Vec::new();
    let mut steps = Vec::new();
    loop {
        if let Some(start) = walked.iter().position(|&earlier| earlier == part) {
            return steps.split_off(start);
        }
        let (used, file) = uses[part].iter().find(|&(used, _)| uses.contains_key(used)).unwrap();
        steps.push(format!("{part} uses {used} in {}", file.file_name().unwrap().display()));
        walked.push(part);
        part = used;
    }
}

#[track_caller]
fn assert_no_circle_within(parent: &[&str]) {
    let uses = Source::read(repo("src")).uses_within(parent);
    assert!(uses.len() > 1, "no parts were found");
    let circle = find_circle(uses);
    assert!(circle.is_empty(), "{circle:#?}");
}

#[test]
fn the_top_level_modules_form_no_circle() {
    assert_no_circle_within(&[]);
}

#[test]
fn the_parts_of_script_form_no_circle() {
    assert_no_circle_within(&["script"]);
}

/// A type and the files that give it methods use one another, so small circles are allowed.
#[test]
fn no_circle_spans_more_than_six_files() {
    let circle = Source::read(repo("src")).largest_circle();
    assert!((2..=6).contains(&circle.len()), "{circle:#?}");
}

#[test]
fn a_circle_of_files_is_seen_through_names_that_are_passed_on() {
    let circle_with = |own_code: &str, low_code| {
        let dir = Dir::with(&[
            ("s/mod.rs", &format!("mod high; mod low; pub use high::Tall; pub use low::Short; {own_code}")),
            ("s/high.rs", "use super::Short; use std::sync::Arc;"),
            ("s/low.rs", low_code),
        ]);
        Source::read(dir.path("")).largest_circle()
    };
    assert_eq!(circle_with("", "use crate::s::Tall;"), ["s/high", "s/low"]);
    assert_eq!(circle_with("pub struct Own(Tall);", "use super::Own;"), ["s", "s/high", "s/low"]);
    assert!(circle_with("pub struct Own;", "use super::Own;").len() < 2);
}

/// A row of the table of folders.
struct Folder {
    name: String,
    /// The libraries that no other folder may use.
    own_libraries: Vec<String>,
}

fn documented_folders() -> Vec<Folder> {
    let page = std::fs::read_to_string(repo("docs/architecture.md")).unwrap();
    let mut folders = Vec::new();
    for line in page.lines() {
        let cells: Vec<&str> = line.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        if let ["", path, _job, libraries, ""] = cells[..]
            && let Some(name) = path.strip_suffix('/')
            && name != "src"
        {
            let libraries = libraries.split([',', ' ', '`']).filter(|library| !library.is_empty());
            let own_libraries = libraries.map(|library| library.replace('-', "_")).collect();
            folders.push(Folder { name: name.to_owned(), own_libraries });
        }
    }
    folders
}

#[test]
fn folders_use_only_those_above_them_in_the_architecture_page() {
    let folders = documented_folders();
    let entries = Path::new(&repo("src")).read_dir().unwrap().flatten();
    let on_disk: BTreeSet<String> =
        entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert_eq!(on_disk, folders.iter().map(|folder| folder.name.clone()).collect());

    let row_of = |name: &str| folders.iter().position(|folder| folder.name == name);
    for (user, all_used) in Source::read(repo("src")).uses_within(&[]) {
        let Some(row) = row_of(&user) else { continue };
        for (used, file) in all_used {
            assert!(row_of(&used).is_none_or(|used_row| used_row < row), "{file:?} uses {used}");
        }
    }
}

#[test]
fn a_library_stays_in_the_folder_that_the_architecture_page_gives_it() {
    let source = Source::read(repo("src"));
    for folder in documented_folders() {
        for library in &folder.own_libraries {
            let uses: Vec<&Mention> =
                source.mentions.iter().filter(|used| used.path.first() == Some(library)).collect();
            assert!(!uses.is_empty(), "nothing uses {library}");
            for mention in uses {
                assert_eq!(mention.module.first(), Some(&folder.name), "{:?} uses {library}", mention.file);
            }
        }
    }
}

/// The circle in a crate in which `a` uses `b`, and `b` has this code in a file of its folder.
fn circle_with(code: &str) -> Vec<String> {
    let dir = Dir::with(&[
        ("lib.rs", "mod a; mod b; mod c; pub use a::{Thing, Other as Renamed};"),
        ("a.rs", "use crate::b::Part;"),
        ("b/mod.rs", "mod inner;"),
        ("b/inner.rs", code),
        ("c.rs", ""),
    ]);
    find_circle(Source::read(dir.path("")).uses_within(&[]))
}

#[test]
fn a_use_is_seen_however_it_is_written() {
    for code in [
        "use crate::a::Thing;",
        "use crate::{c, a};",
        "use crate::{c::{One, Two}, a::{self, Thing},};",
        "use crate::a::*;",
        "use super::super::a as other;",
        "use crate::Thing;",
        "use crate::{Renamed};",
        "fn f() { println!(\"{}\", crate::a::g::<u8>()); }",
        "mod deeper { use super::super::super::a; }",
    ] {
        assert_eq!(circle_with(code), ["a uses b in a.rs", "b uses a in inner.rs"], "{code}");
    }
    for code in [
        "use super::a;",
        "use crate::c::a;",
        "/// Like [`crate::a`].\nconst A: &str = \"crate::a\"; // crate::a",
        "#[cfg(test)] mod tests { use crate::a; }",
    ] {
        assert_eq!(circle_with(code), [""; 0], "{code}");
    }
}

#[test]
fn a_circle_inside_a_folder_is_seen_also_through_the_folders_own_file() {
    let circle_with = |code| {
        let dir = Dir::with(&[
            ("s/mod.rs", "mod high; mod low; pub use high::Tall; use crate::x::Foreign; pub struct Own(high::Tall);"),
            ("s/high/mod.rs", "use super::low;"),
            ("s/low.rs", code),
        ]);
        find_circle(Source::read(dir.path("")).uses_within(&["s"])).len()
    };
    assert_eq!(circle_with("use super::Foreign; pub(in crate::s) struct A;"), 0);
    assert_eq!(circle_with("use super::high::Tall;"), 2);
    assert_eq!(circle_with("use crate::s::Tall;"), 2);
    assert_eq!(circle_with("use super::Own;"), 3);
    assert_eq!(circle_with("use super::*;"), 3);
}
