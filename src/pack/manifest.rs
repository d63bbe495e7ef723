//! `pack.toml`, and the load order that its requirements give.

use super::bundled;
use super::paths::folded;
use super::place::Place;
use crate::fault::{Fault, Faults, shorten, suggest};
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use toml::Spanned;

const API: i64 = 1;
const LONGEST_TITLE: usize = 120;
const LONGEST_DESCRIPTION: usize = 600;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    id: Option<Spanned<String>>,
    name: Option<Spanned<String>>,
    version: Option<Spanned<String>>,
    api: Option<Spanned<i64>>,
    title: Option<String>,
    author: Option<String>,
    description: Option<String>,
    picture: Option<String>,
    #[serde(default)]
    requires: BTreeMap<String, Spanned<String>>,
    #[serde(default)]
    libraries: Vec<Spanned<String>>,
}

/// What a pack says of itself to players. It is a stranger's text, so it is made one line of a limited length.
#[derive(Clone, Default, PartialEq)]
pub struct About {
    pub title: Option<String>,
    pub author: Option<String>,
    pub description: Option<String>,
    /// The path of an image in the pack.
    pub picture: Option<String>,
}

fn one_line(text: Option<String>, most_bytes: usize) -> Option<String> {
    let line = text?
        .split(|it: char| it.is_control() || it.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    (!line.is_empty()).then(|| shorten(&line, most_bytes))
}

#[derive(Clone, Default, PartialEq)]
pub struct Manifest {
    pub id: Option<String>,
    pub name: String,
    /// Whether the name is written in the manifest, and is not that of a file or folder.
    pub gives_name: bool,
    pub about: About,
    version: Option<Version>,
    /// As it is written.
    pub version_text: Option<String>,
    requires: Vec<(String, VersionReq, Range<usize>)>,
    /// Folders and files, by their folded paths.
    libraries: Vec<Spanned<String>>,
    label: String,
    text: String,
}

impl Manifest {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn required_names(&self) -> impl Iterator<Item = &str> {
        self.requires.iter().map(|(name, ..)| name.as_str())
    }

    pub fn is_written(&self) -> bool {
        !self.label.is_empty()
    }

    /// Empty for a pack that has no `pack.toml`.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse(name: String, label: String, text: String) -> Result<Self, Fault> {
        let mut manifest = Self { name, label, text, ..Self::default() };
        let written: Written = toml::from_str(&manifest.text)
            .map_err(|error| manifest.fault(error.span().unwrap_or_default(), error.message().to_owned()))?;
        if let Some(api) = written.api.filter(|api| *api.get_ref() != API) {
            let message = format!("this pack needs api {}, and this Moonbox has api {API}", api.get_ref());
            return Err(manifest.fault(api.span(), message));
        }
        manifest.about = About {
            title: one_line(written.title, LONGEST_TITLE),
            author: one_line(written.author, LONGEST_TITLE),
            description: one_line(written.description, LONGEST_DESCRIPTION),
            picture: written.picture,
        };
        if let Some(id) = written.id {
            if id.get_ref().trim().is_empty() {
                return Err(manifest.fault(id.span(), "a game's id cannot be empty".to_owned()));
            }
            manifest.id = Some(id.get_ref().trim().to_owned());
        }
        if let Some(name) = written.name {
            manifest.gives_name = true;
            manifest.name = name.get_ref().trim().to_owned();
            if manifest.name.is_empty() || manifest.name.contains(':') {
                return Err(manifest.fault(name.span(), "a pack's name cannot be empty or hold `:`".to_owned()));
            }
        }
        let not_a_version = |manifest: &Self, text: &Spanned<String>| {
            manifest.fault(text.span(), format!("expected a version such as \"1.2\", found \"{}\"", text.get_ref()))
        };
        if let Some(text) = written.version {
            let version = text.get_ref().trim();
            manifest.version_text = Some(version.to_owned());
            let padded = format!("{version}{}", ".0".repeat(2usize.saturating_sub(version.matches('.').count())));
            manifest.version = Some(padded.parse().map_err(|_| not_a_version(&manifest, &text))?);
        }
        for (other, text) in written.requires {
            let wanted = text.get_ref().trim().parse().map_err(|_| not_a_version(&manifest, &text))?;
            manifest.requires.push((other, wanted, text.span()));
        }
        for path in written.libraries {
            let parts = path.get_ref().trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            manifest.libraries.push(Spanned::new(path.span(), folded(&parts.collect::<Vec<_>>().join("/"))));
        }
        Ok(manifest)
    }

    /// As another pack's `requires` would ask for this one: its version or a later one.
    pub fn requirement(&self) -> String {
        self.version.as_ref().map_or("*".to_owned(), |version| match version {
            Version { major, minor, pre, .. } if pre.is_empty() => format!("{major}.{minor}"),
            _ => version.to_string(),
        })
    }

    pub fn libraries(&self) -> impl Iterator<Item = &str> {
        self.libraries.iter().map(|path| path.get_ref().as_str())
    }

    pub fn is_library(&self, script: &str) -> bool {
        self.libraries().any(|library| holds(library, script))
    }

    /// An empty folder may be named as a library, and is not packed.
    pub fn forget_libraries_without(&mut self, scripts: &[String]) {
        self.libraries.retain(|library| scripts.iter().any(|script| holds(library.get_ref(), script)));
    }

    /// Fails if `libraries` names what the pack does not have, since the files that were meant would all run.
    pub fn check_libraries(&self, scripts: &[String], files: &Place) -> Result<(), Fault> {
        for library in &self.libraries {
            let path = library.get_ref();
            let is_inside = !path.is_empty() && !path.contains("..");
            let is_folder = is_inside && files.on_disk(path).is_some_and(|folder| folder.is_dir());
            if is_folder || scripts.iter().any(|script| holds(path, script)) {
                continue;
            }
            let folders: BTreeSet<_> = scripts.iter().filter_map(|script| Some(script.split_once('/')?.0)).collect();
            let written = &self.text[library.span()];
            let message = format!("`libraries` names {written}, which is no folder of scripts inside this pack");
            return Err(self.fault(library.span(), message).with_help(suggest(path, folders)));
        }
        Ok(())
    }

    fn fault(&self, span: Range<usize>, message: String) -> Fault {
        Fault::with_a_file(message).in_file(&self.label).at_bytes(&self.text, span)
    }
}

/// Whether a script is the file `library`, or lies in that folder.
pub fn holds(library: &str, script: &str) -> bool {
    folded(script).strip_prefix(library).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn wrong_game(name: &str, meant: &str, game: &str) -> Fault {
    Fault::with_a_file(format!("`{name}` is a mod for the game `{meant}`, and the game here is `{game}`"))
        .with_help(format!("name that game: moonbox play {meant} --mod ..."))
}

/// The first pack is the game. The order to load in: as given, except that a pack's requirements come before it.
pub fn load_order(packs: &[&Manifest]) -> Result<Vec<usize>, Faults> {
    let index = |name: &str| packs.iter().position(|pack| pack.name == name);
    let mut faults = Vec::new();
    for pack in packs {
        for (other, wanted, span) in &pack.requires {
            let fault = |problem: &str| {
                let wanted = wanted.to_string().replace('^', "");
                pack.fault(span.clone(), format!("`{}` requires `{other}` {wanted}, {problem}", pack.name))
            };
            match index(other).map(|found| &packs[found].version) {
                None if bundled::games().any(|game| game == other) => {
                    let fault = wrong_game(&pack.name, other, &packs[0].name);
                    faults.push(fault.in_file(&pack.label).at_bytes(&pack.text, span.clone()));
                }
                None => faults.push(
                    fault("which is missing: add it with --mod, or put it in the game's mods folder")
                        .with_note(format!("if `{other}` is a game, this is the wrong one: it is `{}`", packs[0].name))
                        .with_help(suggest(
                            other,
                            packs.iter().map(|pack| &pack.name).filter(|&name| *name != pack.name),
                        )),
                ),
                Some(Some(version)) if !wanted.matches(version) => {
                    faults.push(fault(&format!("but version {version} is loaded")));
                }
                Some(None) if *wanted != VersionReq::STAR => faults.push(fault("but that pack states no version")),
                Some(_) => {}
            }
        }
    }
    if !faults.is_empty() {
        return Err(Faults(faults));
    }
    let (mut order, mut placed) = (Vec::new(), vec![false; packs.len()]);
    for first in 0..packs.len() {
        let mut chain = vec![first];
        while let Some(&last) = chain.last().filter(|_| !placed[first]) {
            let needs = packs[last].requires.iter().filter_map(|(other, _, span)| Some((index(other)?, span)));
            match needs.into_iter().find(|&(other, _)| !placed[other]) {
                Some((other, span)) if chain.contains(&other) => {
                    let circle = chain.iter().skip_while(|&&pack| pack != other).chain([&other]);
                    let names = circle.map(|&pack| packs[pack].name.as_str()).collect::<Vec<_>>().join(" -> ");
                    return Err(packs[last].fault(span.clone(), format!("circular requirement: {names}")).into());
                }
                Some((other, _)) => chain.push(other),
                None => {
                    placed[last] = true;
                    order.extend(chain.pop());
                }
            }
        }
    }
    Ok(order)
}
