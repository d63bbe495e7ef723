//! Cuts the dithering out of a way to a goal, so that its replay is worth watching.

use super::tracker::{GoalStatus, GoalTracker, Progress, player_box};
use crate::check::play::inputs::step;
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::runtime::Game;

/// How many ticks may be played for it.
const MOST_WORK: usize = 100_000;
const SHORTEST_CUT: usize = 8;
/// Two moments at which the player is this near count as the same.
const NEAR: f64 = 1.0;

/// The game must be at its start.
pub fn shorten(game: &mut Game, tracker: &GoalTracker, mut inputs: Vec<u64>) -> Result<Vec<u64>, Fault> {
    let mut here = game.snapshot()?;
    let mut progress = tracker.begin(game);
    let Some(mut path) = path_to_goal(game, tracker, &inputs, progress.clone()) else { return Ok(inputs) };
    let mut kept = Vec::new();
    let mut work = 0;
    // `inputs` and `path` are what is left from `here` on.
    while inputs.len() > SHORTEST_CUT && work < MOST_WORK {
        game.restore(&here)?;
        let at = player_box(game).unwrap_or_default().center();
        let back_again = path.iter().rposition(|&later| (later - at).length() < NEAR);
        if let Some(cut) = back_again.map(|tick| tick + 1).filter(|&cut| cut >= SHORTEST_CUT) {
            work += inputs.len() - cut;
            if let Some(shorter) = path_to_goal(game, tracker, &inputs[cut..], progress.clone()) {
                inputs = inputs[cut..][..shorter.len()].to_vec();
                path = shorter;
                continue;
            }
            game.restore(&here)?;
        }
        for held in inputs.drain(..SHORTEST_CUT / 2) {
            step(game, held)?;
            tracker.judge(game, &mut progress)?;
            kept.push(held);
        }
        path.drain(..SHORTEST_CUT / 2);
        work += SHORTEST_CUT;
        game.save(&mut here);
    }
    kept.extend(inputs);
    Ok(kept)
}

/// Where the player is after each tick, if the inputs reach the goal.
fn path_to_goal(game: &mut Game, tracker: &GoalTracker, inputs: &[u64], mut progress: Progress) -> Option<Vec<Vec2>> {
    let mut path = Vec::new();
    for &held in inputs {
        step(game, held).ok()?;
        path.push(player_box(game).unwrap_or_default().center());
        match tracker.judge(game, &mut progress).ok()? {
            GoalStatus::Open => {}
            GoalStatus::Reached => return Some(path),
            GoalStatus::Lost => return None,
        }
    }
    None
}
