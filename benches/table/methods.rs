//! What one call of each method costs, in a small world and in a large one.

use crate::ticks::{changed_scene, race, scene, timed};
use crate::{Report, Run};
use moonbox::{Game, Packs};

pub fn run(report: &mut Report) {
    let text = std::fs::read_to_string(scene("methods")).unwrap();
    let jobs =
        text.lines().filter_map(|line| line.strip_prefix("  ")?.split_once(" = function(")).map(|(name, _)| name);
    let mut costs = Vec::new();
    for job in jobs.filter(|name| !name.starts_with("on_")) {
        let among = |count: u32| {
            let changes = [format!("JOB = \"{job}\""), format!("COUNT = {count}")];
            let folder = changed_scene("methods", &[("JOB = \"nothing\"", &changes[0]), ("COUNT = 100", &changes[1])]);
            if job.starts_with("draw_") {
                return crate::worlds::frames(&Packs::new(folder.path()), 200);
            }
            let mut game = Game::load(&Packs::new(folder.path()), 1).unwrap();
            game.step(0).unwrap();
            Run { ms: timed(10, || game.step(0).unwrap()), count: 0 }
        };
        let [small, large] = race([&|| among(100), &|| among(10_000)]).map(|run| run.ms * 1000.0);
        costs.push(format!("`{job}` {small:.0}, {large:.0}"));
    }
    report.figure("Nanoseconds for a call from a loop, among 100 entities and among 10,000", costs.join("; "));
}
