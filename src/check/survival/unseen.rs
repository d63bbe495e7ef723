//! Says which types the verdict does not cover, because they never appeared.

use crate::check::Finding;
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::roles;
use crate::check::report::skipped::Skipped;
use crate::check::report::{blame, words};
use crate::fault::Fault;
use crate::runtime::Game;

/// `run_ticks` is the length of the runs, if they were played to their end. A type that gets no finding is `skipped`.
pub fn findings(
    game: &Game,
    seen: &Sightings,
    absent: &[usize],
    run_ticks: Option<u32>,
    skipped: &mut Skipped,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut unreported = Vec::new();
    for kind in types(game, seen, absent) {
        let is_meant = blame::is_accepted(game, "never-seen", kind, None);
        match run_ticks.filter(|&ticks| !is_meant && !is_excused(game, kind, ticks)) {
            Some(ticks) => findings.push(finding(game, kind, ticks)),
            None => unreported.push(kind),
        }
    }
    skipped.say_of(unreported, "Nothing is claimed about {}, which never appeared.");
    findings
}

/// The types that are harmful or have a timeline, and never appeared. Those that are `absent` for a known reason are
/// left out, and so are the members of a formation that never appeared itself.
fn types(game: &Game, seen: &Sightings, absent: &[usize]) -> Vec<usize> {
    let content = &game.content;
    let matters = |kind: usize| roles::is_harmful(content, kind) || content.kinds[kind].timeline.is_some();
    let is_unseen = |&kind: &usize| {
        !seen.includes(kind)
            && !absent.contains(&kind)
            && roles::brought_by(content, kind).into_iter().any(matters)
            && roles::formations_with(content, kind).all(|formation| seen.includes(formation))
    };
    (0..content.declared_kinds().len()).filter(is_unseen).collect()
}

/// Whether the way in which `check` was called may have kept a type away, so that its pack has nothing to mend.
fn is_excused(game: &Game, kind: usize, run_ticks: u32) -> bool {
    let sources = game.sources();
    let is_the_games = sources.pack_at(blame::place_of(game, kind, &[]).pos) == sources.game_pack();
    let is_cut_short = game.content.game.check_ticks.is_some_and(|own| run_ticks < own);
    let has_mods = !sources.mod_names().is_empty();
    !sources.setup.phases.is_empty() || sources.setup.scene.is_some() || (is_the_games && (is_cut_short || has_mods))
}

fn finding(game: &Game, kind: usize, run_ticks: u32) -> Finding {
    let name = &game.content.kinds[kind].name;
    let length = words::ticks(run_ticks);
    let help = "raise `check.ticks`, or start nearer to it with --at or --set; if it is meant, add accept = { \"never-seen\" }";
    let fault = Fault::new(format!("`{name}` never appeared in runs of {length}, so nothing is claimed about it"))
        .with_help(help.to_owned());
    Finding::warning("never-seen", blame::on_type(game, fault, kind, &[]))
}
