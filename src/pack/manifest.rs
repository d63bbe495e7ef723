//! `pack.toml`, and the load order that its requirements give.

use crate::fault::{Fault, Faults, suggest};
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;
use toml::Spanned;

const API: i64 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<Spanned<String>>,
    version: Option<Spanned<String>>,
    api: Option<Spanned<i64>>,
    #[serde(default)]
    requires: BTreeMap<String, Spanned<String>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Manifest {
    pub name: String,
    version: Option<Version>,
    requires: Vec<(String, VersionReq, Range<usize>)>,
    label: String,
    text: String,
}

impl Manifest {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn is_written(&self) -> bool {
        !self.label.is_empty()
    }

    pub fn parse(name: String, label: String, text: String) -> Result<Self, Fault> {
        let mut manifest = Self { name, label, text, ..Self::default() };
        let written: Written = toml::from_str(&manifest.text)
            .map_err(|error| manifest.fault(error.span().unwrap_or_default(), error.message().to_owned()))?;
        if let Some(api) = written.api.filter(|api| *api.get_ref() != API) {
            let message = format!("this pack needs api {}, and this Moonbox has api {API}", api.get_ref());
            return Err(manifest.fault(api.span(), message));
        }
        if let Some(name) = written.name {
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
            let padded = format!("{version}{}", ".0".repeat(2usize.saturating_sub(version.matches('.').count())));
            manifest.version = Some(padded.parse().map_err(|_| not_a_version(&manifest, &text))?);
        }
        for (other, text) in written.requires {
            let wanted = text.get_ref().trim().parse().map_err(|_| not_a_version(&manifest, &text))?;
            manifest.requires.push((other, wanted, text.span()));
        }
        Ok(manifest)
    }

    fn fault(&self, span: Range<usize>, message: String) -> Fault {
        Fault::with_a_file(message).in_file(&self.label).at_bytes(&self.text, span)
    }
}

/// The order to load in: as given, except that a pack's requirements come before it.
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
                None => faults.push(
                    fault("which is missing: add it with --mod, or put it in the game's mods folder").with_help(
                        suggest(other, packs.iter().map(|pack| &pack.name).filter(|&name| *name != pack.name)),
                    ),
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
