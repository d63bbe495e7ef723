//! Cuts the dithering out of a way to a goal, so that its replay is worth watching and later stages have time left.

use super::tracker::{GoalStatus, GoalTracker, Progress, player_box};
use crate::check::play::inputs::step;
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::runtime::Game;

/// How many ticks may be played for it.
const MOST_WORK: usize = 100_000;
const SHORTEST_CUT: usize = 8;
const SHORTEST_WAIT: usize = 60;
/// Two moments at which the player is this near count as the same.
const NEAR: f64 = 1.0;

/// What the shorter inputs must still do.
struct Errand<'a> {
    tracker: &'a GoalTracker<'a>,
    /// The run must get to this stage, unless it gets to the goal.
    stage: usize,
    /// With as much of the goal's own `progress`.
    least: Option<f64>,
}

/// The inputs lead from the game as it is to `stage`, or to the goal. It is left where the shorter ones lead.
pub fn shorten(
    game: &mut Game,
    tracker: &GoalTracker,
    progress: &mut Progress,
    mut inputs: Vec<u64>,
    stage: usize,
) -> Result<Vec<u64>, Fault> {
    let mut here = game.snapshot()?;
    let mut errand = Errand { tracker, stage, least: None };
    let Some(mut path) = errand.path(game, &inputs, progress.clone()) else { return Ok(inputs) };
    errand.least = tracker.measure(game)?;
    let mut kept = Vec::new();
    let mut work = 0;
    // `inputs` and `path` are what is left from `here` on.
    'cutting: while !inputs.is_empty() {
        game.restore(&here)?;
        let at = player_box(game).unwrap_or_default().center();
        for cut in cuts(&path, at) {
            if work > MOST_WORK {
                break;
            }
            work += inputs.len() - cut;
            if let Some(shorter) = errand.path(game, &inputs[cut..], progress.clone()) {
                inputs = inputs[cut..][..shorter.len()].to_vec();
                path = shorter;
                continue 'cutting;
            }
            game.restore(&here)?;
        }
        // Long ways are tried in fewer places, so that the work lasts to their end.
        let stride = (inputs.len().pow(2) / MOST_WORK).max(SHORTEST_CUT / 2);
        let stride = if work > MOST_WORK { inputs.len() } else { stride.min(inputs.len()) };
        for held in inputs.drain(..stride) {
            step(game, held)?;
            tracker.judge(game, progress)?;
            kept.push(held);
        }
        path.drain(..stride);
        work += 2 * stride;
        game.save(&mut here);
    }
    Ok(kept)
}

/// How many ticks might be left out: until the player is back for the last time, or a part of standing still.
fn cuts(path: &[Vec2], at: Vec2) -> impl Iterator<Item = usize> + use<> {
    let is_here = |&later: &Vec2| (later - at).length() < NEAR;
    let back_again = path.iter().rposition(is_here).map_or(0, |tick| tick + 1);
    let standing = path.iter().take_while(|later| is_here(later)).count();
    let parts = (1..4).map(move |halvings| standing >> halvings).filter(|&cut| cut >= SHORTEST_WAIT);
    Some(back_again).filter(|&cut| cut >= SHORTEST_CUT).into_iter().chain(parts)
}

impl Errand<'_> {
    /// Where the player is after each tick, if the inputs do it.
    fn path(&self, game: &mut Game, inputs: &[u64], mut progress: Progress) -> Option<Vec<Vec2>> {
        let mut path = Vec::new();
        for &held in inputs {
            step(game, held).ok()?;
            path.push(player_box(game).unwrap_or_default().center());
            match self.tracker.judge(game, &mut progress).ok()? {
                GoalStatus::Open if progress.stage < self.stage => {}
                GoalStatus::Open => return (self.tracker.measure(game).ok()? >= self.least).then_some(path),
                GoalStatus::Reached => return Some(path),
                GoalStatus::Lost => return None,
            }
        }
        None
    }
}
