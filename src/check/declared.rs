//! Findings that need no search: shapes outside their bounds, and types that cannot hit or never come.

use super::backdrop::{Backdrop, collides};
use super::placements::Placements;
use super::{Finding, Level};
use crate::collision::Hitbox;
use crate::fault::Fault;
use crate::pack::tokens;
use crate::runtime::Game;
use std::collections::BTreeMap;

/// Also gives the types that never come.
pub fn findings(game: &Game, seen: &Placements, backdrop: &Backdrop) -> (Vec<Finding>, Vec<usize>) {
    let mut absent = Vec::new();
    let (content, sources, mut findings) = (&game.content, game.sources(), Vec::new());
    let mut strings = BTreeMap::<&str, usize>::new();
    for token in sources
        .scripts
        .iter()
        .flat_map(|script| tokens(&script.text))
        .filter(|token| token.text.starts_with(['"', '\'']))
    {
        *strings.entry(token.text.trim_matches(['"', '\''])).or_default() += 1;
    }
    for (index, kind) in content.kinds.iter().enumerate() {
        let mut report = |code, pose, message: String, help: &str, pos, path| {
            let fault = sources.place(Fault::new(message).with_help(help.to_owned()), pos, path);
            absent.extend((code == "never-spawns").then_some(index));
            findings.extend((!kind.accepts(code, pose)).then(|| Finding::new(code, Level::Warning, fault)));
        };
        for sets in &kind.sets {
            let mut shapes =
                sets.frames.iter().flat_map(|set| set.shapes.iter().map(|shape| (shape, set.hitbox.bounds())));
            let sticks_out = |(declared, outer): &(&crate::content::DeclaredShape, crate::collision::Aabb)| {
                Hitbox::new(std::slice::from_ref(&declared.shape)).is_ok_and(|own| own.extent().union(*outer) != *outer)
            };
            if let Some((shape, _)) = shapes.find(sticks_out) {
                let message =
                    format!("this {} of `{}` reaches outside its `bounds`, where it cannot hit", shape.name, kind.name);
                report(
                    "clipped-hitbox",
                    Some(sets.pose),
                    message,
                    "widen `bounds`, or leave it out to have it computed",
                    shape.place.pos,
                    "",
                );
            }
        }
        let (was_seen, name, pos) = (seen.of(index).next().is_some(), &kind.name, kind.place.pos);
        let has_rule = content.spawners.iter().flat_map(|spawner| &spawner.rules).any(|rule| rule.kind == index);
        if collides(content, index) && (was_seen || has_rule) && kind.all_sets().all(|set| set.hitbox.is_empty()) {
            let message = format!("`{name}` is in a layer that collides, but has no hitbox");
            report("no-hitbox", None, message, "add `hitboxes`; `moonbox fit` proposes some", pos, "");
        }
        if has_rule && !was_seen && backdrop.is_whole {
            let message =
                format!("`{name}` did not spawn in {} ticks, although it was asked for", backdrop.route.end());
            report(
                "never-spawns",
                None,
                message,
                "look at its `weight`, `when` and `after`, and at its spawner",
                pos,
                "spawn",
            );
        } else if !has_rule && !was_seen && strings.get(&name[..]) == Some(&1) {
            let message = format!("`{name}` has no `spawn` table, and no script names it");
            report("never-spawns", None, message, "add `spawn = {}`, or spawn it from a script", pos, "");
        }
    }
    (findings, absent)
}
