//! The web export: its size, and a tick in Chromium. It needs `tools/build-players web`.

use crate::chromium::Chromium;
use crate::static_host::{StaticHost, unzip};
use crate::ticks::{race, scene};
use crate::{Report, Run};
use serde_json::Value as Json;
use std::cell::RefCell;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The difference between a short run and a long one is ticks alone, without the loading.
const TICKS: [u32; 2] = [100, 1100];

/// Each with what `sim` is told, and with what keeps it going though nothing is pressed.
const GAMES: [(&str, &str, &str); 7] = [
    ("runner", "", "for it in w:each('obstacle') do if it.x < 150 then it:remove() end end"),
    ("shooter", "", "hero.lives = 3"),
    ("storm", "", "hero.lives = 5"),
    ("breakout", "--press serve@1-1", "w.lives = 3"),
    ("cavern", "--scene cave --press right@1-1100", ""),
    ("swarm", "--set wave=3", "hero.safe_until = hero.age + 9"),
    ("ember", "--scene cave", "w.health = 3"),
];

/// Gives what it printed, and its milliseconds.
fn run_in(folder: &Path, program: impl AsRef<Path>, arguments: &[&str]) -> (String, f64) {
    let started = Instant::now();
    let output = Command::new(program.as_ref()).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), started.elapsed().as_secs_f64() * 1000.0)
}

/// `verify` plays a replay, and gives the result and its milliseconds.
fn one_tick(verify: impl FnMut(String) -> (Json, f64)) -> Run {
    let [(_, short), (result, long)] = TICKS.map(|ticks| format!("{ticks}.replay")).map(verify);
    assert!(result["differs_at"].is_null() && result["ticks"] == TICKS[1], "{result}");
    Run { ms: (long - short) / f64::from(TICKS[1] - TICKS[0]), count: result["contacts"].as_u64().unwrap() }
}

pub fn run(report: &mut Report) {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path();
    let moonbox = |arguments: &[&str]| run_in(folder, env!("CARGO_BIN_EXE_moonbox"), arguments).1;
    for system in ["web", "linux"] {
        let ms = moonbox(&["export", "runner", "--for", system, "--out", "."]);
        report.figure(&format!("Exporting the runner for {system}"), format!("{ms:.0} ms"));
    }
    let bytes = folder.join("runner-web.zip").metadata().unwrap().len();
    report.figure("The runner's web export, zipped", format!("{:.2} MB", bytes as f64 / 1e6));

    let tab = RefCell::new(Chromium::start());
    against_native(report, &tab, &scene("bench_storm"), "", "");
    for (game, start, keep_alive) in GAMES {
        against_native(report, &tab, game, start, keep_alive);
    }
}

fn against_native(report: &mut Report, tab: &RefCell<Chromium>, game: &str, start: &str, keep_alive: &str) {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path();
    let name = Path::new(game).file_stem().unwrap().to_str().unwrap();
    let probe = format!("patch 'game' {{ on_tick = function(w) local hero = w:first('player') {keep_alive} end }}");
    std::fs::write(folder.join("probe.lua"), probe).unwrap();
    let moonbox = |arguments: &[&str]| run_in(folder, env!("CARGO_BIN_EXE_moonbox"), arguments).1;
    for system in ["web", "linux"] {
        moonbox(&["export", game, "--mod", "probe.lua", "--for", system, "--out", "."]);
    }
    unzip(&folder.join(format!("{name}-web.zip")), folder);
    for ticks in TICKS {
        let [count, file] = [ticks.to_string(), format!("{ticks}.replay")];
        let arguments = ["sim", game, "--mod", "probe.lua", "--ticks", &count, "--record", &file];
        moonbox(&arguments.into_iter().chain(start.split_whitespace()).collect::<Vec<_>>());
    }
    let host = StaticHost::of(folder.to_owned());
    let in_browser = |replay: String| {
        let mut tab = tab.borrow_mut();
        let result = tab.verify(&host.address("index.html"), &replay);
        (result, tab.value("Number(document.body.dataset.milliseconds)").as_f64().unwrap())
    };
    let native = |replay: String| {
        let (printed, ms) = run_in(folder, folder.join(name), &["--verify", &replay]);
        (serde_json::from_str(&printed).unwrap(), ms)
    };
    let [in_browser, native] = race([&|| one_tick(in_browser), &|| one_tick(native)]);
    assert_eq!(in_browser.count, native.count, "the contacts must be the same");
    report.compare(&format!("{name} in Chromium"), in_browser.ms, "Moonbox, exported for Linux", native.ms).target(1.5);
}
