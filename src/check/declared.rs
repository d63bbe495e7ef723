//! Findings that need no search: shapes outside their bounds, and types that cannot hit or never come.

use super::Finding;
use super::baseline::{Baseline, collides};
use super::sightings::Sightings;
use crate::collision::Hitbox;
use crate::content::{DeclaredShape, HitboxSet, Kind};
use crate::fault::Fault;
use crate::pack::{Sources, tokens};
use crate::runtime::Game;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    /// The types that never come, whether or not they accept the finding.
    pub absent: Vec<usize>,
}

/// `silent` is the baseline in which every spawn rule was waited for.
pub fn inspect(game: &Game, seen: &Sightings, silent: &Baseline) -> Inspection {
    let content = &game.content;
    let sources = game.sources();
    let mentions = count_strings(sources);
    let mut inspection = Inspection::default();
    for (index, kind) in content.kinds.iter().enumerate() {
        inspection.findings.extend(clipped_hitboxes(sources, kind));
        let mut warn = |code, message: String, help: &str, field| {
            if !kind.accepts(code, None) {
                let fault = Fault::new(message).with_help(help.to_owned());
                inspection.findings.push(Finding::warning(code, sources.place(fault, kind.place.pos, field)));
            }
        };
        let name = kind.name.as_str();
        let was_seen = seen.includes(index);
        let has_rule = content.spawners.iter().flat_map(|spawner| &spawner.rules).any(|rule| rule.kind == index);
        if collides(content, index) && (was_seen || has_rule) && kind.all_sets().all(|set| set.hitbox.is_empty()) {
            let message = format!("`{name}` is in a layer that collides, but has no hitbox");
            warn("no-hitbox", message, "add `hitboxes`; `moonbox fit` proposes some", "");
        }
        if was_seen {
            continue;
        }
        // The declaration itself names the type once.
        let is_only_declared = mentions.get(name) == Some(&1);
        if has_rule && silent.is_whole {
            let message = format!("`{name}` did not spawn in {} ticks, although it was asked for", silent.route.end());
            warn("never-spawns", message, "look at its `weight`, `when` and `after`, and at its spawner", "spawn");
            inspection.absent.push(index);
        } else if !has_rule && is_only_declared {
            let message = format!("`{name}` has no `spawn` table, and no script names it");
            warn("never-spawns", message, "add `spawn = {}`, or spawn it from a script", "");
            inspection.absent.push(index);
        }
    }
    inspection
}

/// How often each quoted string is written in the scripts.
fn count_strings(sources: &Sources) -> BTreeMap<&str, usize> {
    const QUOTES: [char; 2] = ['"', '\''];
    let mut counts = BTreeMap::new();
    for token in sources.scripts.iter().flat_map(|script| tokens(&script.text)) {
        if token.text.starts_with(QUOTES) {
            *counts.entry(token.text.trim_matches(QUOTES)).or_default() += 1;
        }
    }
    counts
}

/// One finding for each pose in which a shape reaches outside its `bounds`.
fn clipped_hitboxes(sources: &Sources, kind: &Kind) -> Vec<Finding> {
    let mut findings = Vec::new();
    for sets in kind.sets.iter().filter(|sets| !kind.accepts("clipped-hitbox", Some(sets.pose))) {
        let Some(shape) = sets.frames.iter().find_map(first_shape_outside_bounds) else { continue };
        let message =
            format!("this {} of `{}` reaches outside its `bounds`, where it cannot hit", shape.name, kind.name);
        let fault = Fault::new(message).with_help("widen `bounds`, or leave it out to have it computed".to_owned());
        findings.push(Finding::warning("clipped-hitbox", sources.place(fault, shape.place.pos, "")));
    }
    findings
}

fn first_shape_outside_bounds(set: &HitboxSet) -> Option<&DeclaredShape> {
    let bounds = set.hitbox.bounds();
    set.shapes.iter().find(|declared| {
        Hitbox::new(std::slice::from_ref(&declared.shape)).is_ok_and(|alone| alone.extent().union(bounds) != bounds)
    })
}
