//! Finds the obstacles that could never touch a player.

use super::baseline::{Baseline, CLEARING, silence};
use super::territory::{Territories, Territory};
use crate::check::Finding;
use crate::check::play::keys::Keys;
use crate::check::play::{roles, run};
use crate::check::report::blame;
use crate::content::{Content, Role};
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use std::collections::BTreeSet;

/// To go as far as it can, a player holds an action for so many ticks, lets go for one, and holds it again.
const RHYTHMS: [u32; 3] = [u32::MAX, 20, 5];
/// How long each rhythm is played.
const EXPLORING: u32 = 400;

/// `exempt` are the types that are known to have ended a run, or whose hitboxes have a finding already.
pub fn findings(game: &mut Game, keys: Keys, seen: &Territories, exempt: &[usize]) -> Vec<Finding> {
    let content = game.content.clone();
    let is_suspect = |&kind: &usize| {
        // What can be shot has a part to play, even if it never comes close.
        let meets_only_players = roles::partners(&content, kind).all(|other| content.players().contains(&other));
        content.kinds[kind].role == Role::Hazard && meets_only_players && !exempt.contains(&kind)
    };
    let mut suspects: Vec<usize> = (0..content.kinds.len()).filter(is_suspect).collect();
    suspects.retain(|&kind| is_out_of_reach(&content, seen, kind));
    if suspects.is_empty() {
        return Vec::new();
    }

    let mut explored = seen.clone();
    // A script's error is for the search to find. Until it is mended, nothing is claimed here.
    if explore(game, keys, &mut explored).is_err() {
        return Vec::new();
    }
    suspects.retain(|&kind| is_out_of_reach(&content, &explored, kind) && !acts_from_afar(game, kind));
    let is_trimming =
        |kind: usize| roles::formations_with(&content, kind).any(|whole| bites(&content, whole, &suspects));
    let reported = suspects.iter().filter(|&&kind| !is_trimming(kind) && !is_accepted(game, kind));
    reported.map(|&kind| finding(game, kind)).collect()
}

fn is_accepted(game: &Game, kind: usize) -> bool {
    let mut with_its_formations = roles::formations_with(&game.content, kind).chain([kind]);
    with_its_formations.any(|kind| blame::is_accepted(game, "harmless", kind, None))
}

/// Whether a formation has a member that can hurt.
fn bites(content: &Content, formation: usize, harmless: &[usize]) -> bool {
    let members = roles::brought_by(content, formation);
    members.iter().any(|member| roles::is_harmful(content, *member) && !harmless.contains(member))
}

/// Whether both the type and a player have been seen with hitboxes, and those could not meet.
fn is_out_of_reach(content: &Content, seen: &Territories, kind: usize) -> bool {
    let Some(own) = seen.of(kind) else { return false };
    let players: Vec<&Territory> = content.players().iter().filter_map(|&player| seen.of(player)).collect();
    let can_meet = |player: &&Territory| roles::meets_a_player(content, kind) && reach(content, player).overlaps(own);
    !players.is_empty() && !players.iter().any(can_meet)
}

/// A player that moves along both axes is taken to get everywhere in the world, since no test run would.
fn reach(content: &Content, player: &Territory) -> Territory {
    let mut reach = player.clone();
    let travel = player.positions.unwrap_or_default().size();
    if travel.x > 0.0 && travel.y > 0.0 {
        for play_area in content.scenes.iter().map(|scene| &scene.play_area).chain([&content.game.play_area]) {
            reach.add(play_area.bounds);
        }
    }
    reach
}

/// Plays each action in each rhythm, which takes a player further than random keys do.
fn explore(game: &mut Game, keys: Keys, seen: &mut Territories) -> Result<(), Fault> {
    let content = game.content.clone();
    for (bit, _) in keys.of_first_player(&content) {
        for rhythm in RHYTHMS {
            run::begin(game, Baseline::SEED)?;
            game.apply(&Tool::Unhurtable(true))?;
            for tick in 1..=EXPLORING {
                run::tick(game, if tick.is_multiple_of(rhythm) { 0 } else { bit })?;
                seen.observe(&content, &game.world());
            }
        }
    }
    Ok(())
}

/// Whether a type's scripts end the game or bring other dangers, so that it need not touch anyone.
fn acts_from_afar(game: &mut Game, kind: usize) -> bool {
    match (aftermath(game, kind, true), aftermath(game, kind, false)) {
        (Ok(with_it), Ok(without_it)) => with_it != without_it,
        _ => true,
    }
}

/// What comes of a while without input or spawners: the tick that it ends on, and the other harmful types that appear.
fn aftermath(game: &mut Game, kind: usize, is_spawned: bool) -> Result<(u32, BTreeSet<usize>), Fault> {
    let content = game.content.clone();
    run::begin(game, Baseline::SEED)?;
    if is_spawned {
        game.apply(&Tool::Spawn(content.kinds[kind].name.clone()))?;
    }
    for used in silence(&content, |_| 0) {
        game.apply(&used.tool)?;
    }
    let mut appeared = BTreeSet::new();
    while game.played() < CLEARING && !game.is_over() {
        // The game's own scripts may bring the type, also in the run that should be without it.
        if !is_spawned {
            game.remove_all(kind);
        }
        run::tick(game, 0)?;
        let world = game.world();
        appeared.extend((0..world.tables.len()).filter(|&other| world.tables[other].count() > 0));
    }
    appeared.retain(|&other| other != kind && roles::is_harmful(&content, other));
    Ok((game.played(), appeared))
}

fn finding(game: &Game, kind: usize) -> Finding {
    let name = &game.content.kinds[kind].name;
    let (why, advice) = if roles::meets_a_player(&game.content, kind) {
        ("its hitboxes never come where a player can be", "move it into the player's way")
    } else {
        ("no `collide` pairs it with one", "add a `collide` for its layer and the player's")
    };
    let fault = Fault::new(format!("`{name}` can never touch a player: {why}"))
        .with_help(format!("{advice}; if it is meant, add accept = {{ \"harmless\" }}"));
    Finding::warning("harmless", blame::on_type(game, fault, kind, &[]))
}
