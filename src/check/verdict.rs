//! From the searches to a verdict that claims no more than they showed. Every route is played once more in a
//! freshly loaded game, so that its replay is known to do in `sim` what is said of it.

use super::crew::Crew;
use super::search::{Doom, Outcome};
use super::survival::{Attempt, Survey};
use super::{Finding, Level};
use crate::fault::{Fault, Faults};
use crate::pack::Packs;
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
        false => replay.record(&mut game, route.input(tick), route.tools_at(tick).cloned()),
    });
    Ok((replay, game, played))
}

fn impossible(game: &mut Game, attempt: &Attempt, doom: &Doom) -> (Evidence, Finding) {
    let (content, mut kinds) = (game.content.clone(), attempt.forced.clone());
    kinds.extend(doom.culprits().into_iter().filter(|kind| !attempt.forced.contains(kind)));
    let obstacles: Vec<String> = kinds.iter().map(|&kind| content.kinds[kind].name.clone()).collect();
    let evidence = Evidence { seed: attempt.seed, tick: game.tick(), from_tick: doom.from_tick, obstacles };
    let Evidence { seed, tick, from_tick, obstacles } = &evidence;
    let what =
        if obstacles.is_empty() { "this tick".to_owned() } else { format!("`{}`", obstacles.join("` followed by `")) };
    let what = if attempt.forced.len() == obstacles.len() { what } else { what.replace(" followed by ", " with ") };
    let fault = Fault::new(format!("nothing gets past {what}: every run ends by tick {tick}, with seed {seed}"));
    let fault = fault.with_note(format!("every input on every tick after tick {from_tick} was tried"));
    // The type that was declared last is most likely the one that is being worked on.
    let place = kinds.iter().map(|&kind| content.kinds[kind].place.pos).max().unwrap_or(content.game.place.pos);
    let finding = Finding::new("impossible", Level::Error, game.script.sources().place(fault, place, ""));
    let scale = (900.0 / content.game.size.x.max(content.game.size.y)).ceil() as usize;
    (evidence, Finding { picture: game.picture(Hud::default()).ok().map(|picture| picture.enlarged(scale)), ..finding })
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
            (Ok(Outcome::OutOfBudget), _) => format!("the search ran out of budget near tick {tick}, with seed {seed}"),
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
