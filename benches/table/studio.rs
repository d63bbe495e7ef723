//! The studio in Chromium: its size, a save, and `check`. It needs `tools/build-players web`.

use crate::static_host::{StaticHost, unzip};
use crate::studio_tab::StudioTab;
use crate::{Report, percentile};
use std::process::Command;
use std::time::Instant;

const SAVES: u32 = 20;

/// From the end of the pause in typing to the frame that has played under the new code.
fn save(studio: &mut StudioTab, number: u32) -> f64 {
    studio.paste(&format!("obstacle 'log' {{ y = {number}, hitboxes = {{ box(2, 2, 38, 22) }}, spawn = {{}} }}"));
    studio.value("performance.clearMarks()");
    studio.until("performance.getEntriesByName('save').length && performance.getEntriesByName('status').length");
    studio.value("performance.measure('effect', 'save', 'status').duration").as_f64().unwrap()
}

pub fn run(report: &mut Report) {
    let dir = tempfile::tempdir().unwrap();
    let moonbox = env!("CARGO_BIN_EXE_moonbox");
    let milliseconds = |program: &str, arguments: &[&str]| {
        let started = Instant::now();
        assert!(Command::new(program).args(arguments).current_dir(&dir).output().unwrap().status.success());
        started.elapsed().as_secs_f64() * 1000.0
    };
    milliseconds(moonbox, &["export", "runner", "--for", "studio", "--out", "."]);
    let zip = dir.path().join("runner-studio.zip");
    report.figure("The runner's studio, zipped", format!("{:.2} MB", zip.metadata().unwrap().len() as f64 / 1e6));
    let native = milliseconds("taskset", &["--cpu-list", "0", moonbox, "check", "runner"]);

    unzip(&zip, dir.path());
    let mut studio = StudioTab::at(&StaticHost::of(dir.path().to_owned()).address("index.html"));
    studio.click("Play");
    studio.in_game("GAME OVER");
    let saves: Vec<f64> = (0..SAVES).map(|number| save(&mut studio, number)).collect();
    report.milliseconds("From the pause in typing to its effect, 95th percentile", percentile(&saves, 0.95), 100.0);

    // With an empty mod, the game alone is checked.
    for _ in 0..2 {
        studio.click("Delete");
    }
    assert!(studio.check().starts_with("survivable"));
    let in_browser = studio.value("Number(report.dataset.milliseconds)").as_f64().unwrap();
    report.compare("`check runner` in the studio", in_browser, "Moonbox, on one core", native).target(3.0);
}
