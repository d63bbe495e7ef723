//! From the searches to a verdict that claims no more than they showed. Every route is played once more in a
//! freshly loaded game, so that its replay is known to do in `sim` what is said of it.

use super::crew::Crew;
use super::search::{Doom, Outcome, touched_by_players};
use super::survival::{Attempt, Survey};
use super::{Finding, Level};
use crate::content::Spawner;
use crate::fault::{Fault, Faults};
use crate::pack::Packs;
use crate::render::PaintBudget;
use crate::runtime::{Game, Hud, Replay};

pub struct Evidence {
    pub seed: u64,
    /// No run outlasts this tick,
    pub tick: u32,
    /// whatever is pressed after this one.
    pub from_tick: u32,
    pub obstacles: Vec<String>,
}

pub enum Verdict {
    /// With a replay of each whole run.
    Survivable(Vec<Replay>),
    /// The first finding of this code has its picture and replay.
    Impossible(Evidence),
    Unknown(String),
}

/// The replay of an attempt, and the game at its end.
fn replay(
    crew: &Crew,
    packs: &Packs,
    Attempt { seed, route, .. }: &Attempt,
) -> Result<(Replay, Game, Result<(), Fault>), Faults> {
    let mut game = Game::unstarted(&crew.sources, true)?;
    game.restart(*seed)?;
    let mut replay = Replay::begin(packs, &game);
    let played = (1..=route.end()).try_for_each(|tick| match game.is_over() {
        true => Ok(()),
        false => {
            replay.record(&mut game, crate::world::TickInput::holding(route.input(tick)), route.tools_at(tick).cloned())
        }
    });
    Ok((replay, game, played))
}

fn impossible(game: &mut Game, attempt: &Attempt, doom: &Doom) -> (Evidence, Finding) {
    let (content, mut kinds) = (game.content.clone(), attempt.forced.clone());
    kinds.extend(doom.culprits().into_iter().filter(|kind| !attempt.forced.contains(kind)));
    let obstacles: Vec<String> = kinds.iter().map(|&kind| content.kinds[kind].name.clone()).collect();
    let evidence = Evidence { seed: attempt.seed, tick: game.tick(), from_tick: doom.from_tick, obstacles };
    let Evidence { seed, tick, from_tick, .. } = evidence;
    let brings_all = |spawner: &Spawner| kinds.iter().all(|&kind| spawner.rules.iter().any(|rule| rule.kind == kind));
    let what = names(
        game,
        &kinds,
        if attempt.forced == kinds && content.spawners.iter().any(brings_all) { "followed by" } else { "with" },
    );
    let fault = Fault::new(format!("nothing gets past {what} at tick {tick}, with seed {seed}"));
    let fault = fault.with_note(format!("every input on every tick after tick {from_tick} was tried"));
    (evidence, crash(game, ("impossible", Level::Error), fault, &kinds))
}

/// For a crash that the search could neither avoid nor prove.
fn unproven(game: &mut Game, Attempt { seed, forced, .. }: &Attempt) -> Finding {
    let kinds = if forced.is_empty() { touched_by_players(game) } else { forced.clone() };
    let fault = Fault::new(format!(
        "no way past {} was found at tick {}, with seed {seed}",
        names(game, &kinds, "and"),
        game.tick()
    ));
    let help = "if a counter makes no difference to survival, name it in the game's `check.ignore`".to_owned();
    crash(
        game,
        ("unproven", Level::Warning),
        fault.with_note("there are too many inputs to try them all".to_owned()).with_help(help),
        &kinds,
    )
}

fn names(game: &Game, kinds: &[usize], joint: &str) -> String {
    let names: Vec<String> = kinds.iter().map(|&kind| format!("`{}`", game.content.kinds[kind].name)).collect();
    if names.is_empty() { "the end of the game".to_owned() } else { names.join(&format!(" {joint} ")) }
}

/// A finding with a picture of the game as it is.
fn crash(game: &mut Game, (code, level): (&'static str, Level), fault: Fault, kinds: &[usize]) -> Finding {
    let content = game.content.clone();
    // The type that was declared last is most likely the one that is being worked on.
    let place = kinds.iter().map(|&kind| content.kinds[kind].place.pos).max().unwrap_or(content.game.place.pos);
    let finding = Finding::new(code, level, game.sources().place(fault, place, ""));
    let scale = (900.0 / content.game.size.x.max(content.game.size.y)).ceil() as usize;
    finding
        .with_picture(game.picture(Hud::default(), &mut PaintBudget::default()).map(|picture| picture.enlarged(scale)))
}

pub fn judge(
    crew: &Crew,
    packs: &Packs,
    survey: &Survey,
    missed_a_rule: bool,
) -> Result<(Verdict, Vec<Finding>), Faults> {
    let (mut findings, mut proofs, mut evidence) = (Vec::<Finding>::new(), Vec::new(), Vec::new());
    let has_hidden_state = !crew.hidden_state().is_empty();
    let mut doubt = has_hidden_state
        .then(|| "a script keeps state outside the world, so copies of it cannot be trusted".to_owned());
    for attempt in &survey.attempts {
        let (replay, mut game, played) = replay(crew, packs, attempt)?;
        let (seed, tick) = (attempt.seed, attempt.route.end());
        let reason = match (&attempt.outcome, played) {
            (_, Err(fault)) => {
                let is_new = findings.iter().all(|known| known.fault.message() != fault.message());
                let finding = Finding::new(
                    "script-error",
                    Level::Error,
                    fault.with_note(format!("in tick {}, with seed {seed}", game.tick())),
                );
                findings.extend(is_new.then_some(Finding { replay: Some(replay), ..finding }));
                "a script failed".to_owned()
            }
            (Ok(Outcome::Survived), _) if !game.is_over() => {
                proofs.push(replay);
                continue;
            }
            (Ok(Outcome::Impossible(doom)), _) if game.is_over() && !has_hidden_state => {
                let (found, finding) = impossible(&mut game, attempt, doom);
                if evidence.iter().all(|known: &Evidence| known.obstacles != found.obstacles) {
                    findings.push(Finding { replay: Some(replay), ..finding });
                    evidence.push(found);
                }
                continue;
            }
            (Ok(Outcome::OutOfBudget), _) => {
                if game.is_over() && !has_hidden_state && findings.iter().all(|known| known.code != "unproven") {
                    findings.push(Finding { replay: Some(replay), ..unproven(&mut game, attempt) });
                }
                format!("the search ran out of budget near tick {tick}, with seed {seed}")
            }
            _ => "a run did not play the same way twice; does `check.ignore` name something that matters?".to_owned(),
        };
        doubt.get_or_insert(reason);
    }
    let untried = (survey.cut_short || missed_a_rule)
        .then(|| "the search did not get as far as trying every spawn rule".to_owned());
    let verdict = match (evidence.into_iter().next(), doubt.or(untried)) {
        (Some(evidence), _) => Verdict::Impossible(evidence),
        (None, Some(reason)) => Verdict::Unknown(reason),
        (None, None) => Verdict::Survivable(proofs),
    };
    Ok((verdict, findings))
}
