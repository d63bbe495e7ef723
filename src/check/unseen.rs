//! Says which types the verdict does not cover, because they never appeared.

use super::sightings::Sightings;
use super::{Finding, blame, roles, words};
use crate::fault::Fault;
use crate::runtime::Game;

/// The types that are harmful or have a timeline, and never appeared. Those that are `absent` for a known reason are
/// left out, and so are the members of a formation that never appeared itself.
pub fn types(game: &Game, seen: &Sightings, absent: &[usize]) -> Vec<usize> {
    let content = &game.content;
    let matters = |kind: usize| roles::is_harmful(content, kind) || content.kinds[kind].timeline.is_some();
    let is_unseen = |&kind: &usize| {
        !seen.includes(kind)
            && !absent.contains(&kind)
            && roles::brought_by(content, kind).into_iter().any(matters)
            && roles::formations_with(content, kind).all(|formation| seen.includes(formation))
    };
    (0..content.kinds.len()).filter(is_unseen).collect()
}

/// Whether the way in which `check` was called may have kept a type away, so that its pack has nothing to mend.
pub fn is_excused(game: &Game, kind: usize, run_ticks: u32) -> bool {
    let sources = game.sources();
    let is_the_games = sources.pack_at(blame::place_of(game, kind, &[]).pos) == sources.game_pack();
    let is_cut_short = game.content.game.check_ticks.is_some_and(|own| run_ticks < own);
    let has_mods = !sources.mod_names().is_empty();
    !sources.setup.phases.is_empty() || (is_the_games && (is_cut_short || has_mods))
}

pub fn finding(game: &Game, kind: usize, run_ticks: u32) -> Finding {
    let name = &game.content.kinds[kind].name;
    let length = words::ticks(run_ticks);
    let help = "raise `check.ticks`, or start nearer to it with --at or --set; if it is meant, add accept = { \"never-seen\" }";
    let fault = Fault::new(format!("`{name}` never appeared in runs of {length}, so nothing is claimed about it"))
        .with_help(help.to_owned());
    Finding::warning("never-seen", blame::on_type(game, fault, kind, &[]))
}
