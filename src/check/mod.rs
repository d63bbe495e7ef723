//! Says whether a game's hitboxes are honest and whether it can be survived, from its real sprites and scripts.
//!
//! `survival` searches for inputs that survive, and `difficulty` measures how hard those are for a person. `hitboxes`
//! compares hitboxes with art, and `goals` looks for a way to each declared goal. All of them are built on `play`, and
//! their findings go into a `report`.

mod difficulty;
mod examination;
mod goals;
mod hitboxes;
mod play;
mod report;
mod settings;
mod survival;

pub use difficulty::timing::TypeTiming;
pub use goals::{GoalReport, GoalVerdict, player_box};
pub use hitboxes::fit::{Fit, fit};
pub use report::finding::{Finding, Severity};
pub use report::words::ticks;
pub use report::{CheckReport, timing_table};
pub use settings::Settings;
pub use survival::autopilot::Autopilot;
pub use survival::verdict::{Evidence, Verdict};

use crate::fault::Faults;
use crate::pack::Packs;
use examination::examine;
use report::blame;

pub fn check(packs: &Packs, settings: &Settings) -> Result<CheckReport, Faults> {
    let (mut report, game) = examine(packs, settings)?;
    // A finding in the game's own files may be due to a mod. Adding the mods one by one shows to which.
    let mut unexplained: Vec<&mut Finding> =
        report.findings.iter_mut().filter(|finding| blame::may_be_a_mods(&game, finding)).collect();
    for count in 0..game.sources().mod_names().len() {
        if unexplained.is_empty() {
            break;
        }
        let Ok((fewer, smaller_game)) = examine(&Packs { most_mods: Some(count), ..packs.clone() }, settings) else {
            continue;
        };
        for finding in unexplained.extract_if(.., |finding| blame::is_among(finding, &fewer.findings)) {
            blame::pass_to_last_mod(&smaller_game, finding);
        }
    }
    for finding in unexplained {
        blame::pass_to_last_mod(&game, finding);
    }
    Ok(report)
}
