//! Findings that need no search: shapes outside their bounds, and types that cannot hit or never come.

use super::sightings::Sightings;
use crate::check::Finding;
use crate::check::play::roles;
use crate::check::report::{blame, words};
use crate::check::survival::baseline::Baseline;
use crate::collision::Hitbox;
use crate::content::{DeclaredShape, HitboxSet};
use crate::fault::Fault;
use crate::pack::{Sources, tokens};
use crate::runtime::Game;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    /// The types that never come, whether or not they accept the finding.
    pub absent: Vec<usize>,
    /// The types that got the finding `clipped-hitbox`.
    pub clipped: Vec<usize>,
}

/// `silent` is the baseline in which every spawn rule was waited for.
pub fn inspect(game: &Game, seen: &Sightings, silent: &Baseline) -> Inspection {
    let content = &game.content;
    let mentions = count_strings(game.sources());
    let mut inspection = Inspection::default();
    for (index, kind) in content.declared_kinds().iter().enumerate() {
        let clipped = clipped_hitboxes(game, index);
        if !clipped.is_empty() {
            inspection.clipped.push(index);
        }
        inspection.findings.extend(clipped);
        let mut warn = |code, message: String, help: &str, fields: &[&str]| {
            if !blame::is_accepted(game, code, index, None) {
                let fault = Fault::new(message).with_help(help.to_owned());
                inspection.findings.push(Finding::warning(code, blame::on_type(game, fault, index, fields)));
            }
        };
        let name = kind.name.as_str();
        let was_seen = seen.includes(index);
        let has_rule = roles::has_rule(content, index);
        let has_no_hitbox = kind.all_sets().all(|set| set.hitbox.is_empty());
        if roles::collides(content, index) && kind.formation.is_none() && (was_seen || has_rule) && has_no_hitbox {
            let message = format!("`{name}` is in a layer that collides, but has no hitbox");
            warn("no-hitbox", message, "add `hitboxes`; `moonbox fit` proposes some", &[]);
        }
        if was_seen {
            continue;
        }
        // The declaration itself names the type once.
        let Mentions { uses, heirs } = mentions.get(name).copied().unwrap_or_default();
        if has_rule && silent.is_whole {
            let waited = words::ticks(silent.route.end());
            let message = format!("`{name}` was not allowed to spawn at any time in {waited}");
            warn("never-spawns", message, "look at its `weight`, `when` and `after`, and at its spawner", &["spawn"]);
            inspection.absent.push(index);
        } else if !has_rule && uses == 1 && !roles::is_on_a_map(content, index) {
            // A type that is only there to be extended is not meant to come.
            if heirs == 0 {
                let message = format!("`{name}` has no `spawn` table, and no script names it");
                warn("never-spawns", message, "add `spawn = {}`, or spawn it from a script", &[]);
            }
            inspection.absent.push(index);
        }
    }
    inspection
}

/// How often a quoted string is written in the scripts.
#[derive(Clone, Copy, Default)]
struct Mentions {
    /// After `extends =`.
    heirs: usize,
    /// Anywhere else.
    uses: usize,
}

fn count_strings(sources: &Sources) -> BTreeMap<&str, Mentions> {
    const QUOTES: [char; 2] = ['"', '\''];
    let mut counts = BTreeMap::<&str, Mentions>::new();
    for script in &sources.scripts {
        let tokens = tokens(&script.text);
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.text.starts_with(QUOTES)) {
            let mentions = counts.entry(token.text.trim_matches(QUOTES)).or_default();
            if index >= 2 && tokens[index - 2].text == "extends" {
                mentions.heirs += 1;
            } else {
                mentions.uses += 1;
            }
        }
    }
    counts
}

/// One finding for each pose in which a shape reaches outside its `bounds`.
fn clipped_hitboxes(game: &Game, index: usize) -> Vec<Finding> {
    let kind = &game.content.kinds[index];
    let sources = game.sources();
    let mut findings = Vec::new();
    for sets in kind.sets.iter().filter(|sets| !blame::is_accepted(game, "clipped-hitbox", index, Some(sets.pose))) {
        let Some(shape) = sets.frames.iter().find_map(first_shape_outside_bounds) else { continue };
        let patch = kind.patches.latest(|field| field == "hitboxes");
        // A mod that narrows `bounds` cuts off shapes that are not its own.
        let foreign_patch = patch.filter(|patch| sources.pack_at(patch.pos) > sources.pack_at(shape.place.pos));
        let which = if foreign_patch.is_some() { "one" } else { "this" };
        let message =
            format!("{which} {} of `{}` reaches outside its `bounds`, where it cannot hit", shape.name, kind.name);
        let fault = Fault::new(message).with_help("widen `bounds`, or leave it out to have it computed".to_owned());
        let place = foreign_patch.unwrap_or(&shape.place);
        findings.push(Finding::warning("clipped-hitbox", sources.place(fault, place.pos, "")));
    }
    findings
}

fn first_shape_outside_bounds(set: &HitboxSet) -> Option<&DeclaredShape> {
    let bounds = set.hitbox.bounds();
    set.shapes.iter().find(|declared| {
        Hitbox::new(std::slice::from_ref(&declared.shape)).is_ok_and(|alone| alone.extent().union(bounds) != bounds)
    })
}
