//! The web export: its size, and a tick in Chromium. It needs `tools/build-players web`.

use crate::chromium::Chromium;
use crate::games::{self, Playing};
use crate::static_host::{StaticHost, unzip};
use crate::ticks::race;
use crate::{Report, Run, percentile};
use serde_json::Value as Json;
use std::cell::RefCell;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The difference between a short run and a long one is ticks alone, without the loading.
const TICKS: [u32; 2] = [100, 2100];

/// Gives what it printed, and its milliseconds.
fn run_in(folder: &Path, program: impl AsRef<Path>, arguments: &[&str]) -> (String, f64) {
    let started = Instant::now();
    let output = Command::new(program.as_ref()).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), started.elapsed().as_secs_f64() * 1000.0)
}

/// `verify` plays a replay, and gives the result and its milliseconds.
fn verified(ticks: u32, verify: impl Fn(&str) -> (Json, f64)) -> Run {
    let (result, ms) = verify(&format!("{ticks}.replay"));
    assert!(result["differs_at"].is_null() && result["ticks"] == ticks, "{result}");
    Run { ms, count: result["contacts"].as_u64().unwrap() }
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
    let warm_ups: Vec<f64> = games::all().iter().map(|playing| against_native(report, &tab, playing)).collect();
    let [median, most] = [0.5, 1.0].map(|share| percentile(&warm_ups, share));
    report.figure(
        "What compiling adds to a game's first 35 seconds in Chromium",
        format!("{median:.0} ms, at worst {most:.0}"),
    );
}

/// What the last replay took, with the loading.
fn milliseconds(tab: &mut Chromium) -> f64 {
    tab.value("Number(document.body.dataset.milliseconds)").as_f64().unwrap()
}

/// A frame shares the code that Chromium has compiled for the page around it, and so runs as a game does once under way.
fn verify_in_a_frame(tab: &mut Chromium, replay: &str) -> (Json, f64) {
    let earlier = tab.console("log").len();
    tab.outer_value(&format!(
        "window.frame?.remove();
         window.frame = document.createElement('iframe');
         frame.src = 'index.html?verify={replay}';
         document.body.append(frame);"
    ));
    tab.until("the replay was played", |tab| tab.console("log").len() > earlier);
    let result = serde_json::from_str(&tab.console("log")[earlier]).unwrap();
    (result, milliseconds(tab))
}

/// Gives how many milliseconds more the first run takes, in which Chromium loads and compiles the player.
fn against_native(report: &mut Report, tab: &RefCell<Chromium>, playing: &Playing) -> f64 {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path();
    let name = Path::new(&playing.game).file_stem().unwrap().to_str().unwrap();
    std::fs::write(folder.join("probe.lua"), playing.probe()).unwrap();
    let moonbox = |arguments: &[&str]| run_in(folder, env!("CARGO_BIN_EXE_moonbox"), arguments).1;
    for system in ["web", "linux"] {
        moonbox(&[vec!["export", "--for", system, "--out", "."], playing.packs()].concat());
    }
    unzip(&folder.join(format!("{name}-web.zip")), folder);
    for ticks in TICKS {
        let [count, file] = [ticks.to_string(), format!("{ticks}.replay")];
        let start = playing.start.split_whitespace().collect();
        moonbox(&[vec!["sim", "--ticks", &count, "--record", &file], start, playing.packs()].concat());
    }
    let host = StaticHost::of(folder.to_owned());
    let [short, long] = TICKS;
    tab.borrow_mut().verify(&host.address("index.html"), &format!("{long}.replay"));
    let first_ms = milliseconds(&mut tab.borrow_mut());
    let in_browser = |replay: &str| verify_in_a_frame(&mut tab.borrow_mut(), replay);
    let native = |replay: &str| {
        let (printed, ms) = run_in(folder, folder.join(name), &["--verify", replay]);
        (serde_json::from_str(&printed).unwrap(), ms)
    };
    let [browser_short, browser_long] = race([&|| verified(short, in_browser), &|| verified(long, in_browser)]);
    // A page that is open would take from the other side's time.
    tab.borrow_mut().open("about:blank");
    let [native_short, native_long] = race([&|| verified(short, native), &|| verified(long, native)]);
    let one_tick = |first: Run, second: Run| Run { ms: (second.ms - first.ms) / f64::from(long - short), ..second };
    let (in_browser, native) = (one_tick(browser_short, browser_long), one_tick(native_short, native_long));
    assert_eq!(in_browser.count, native.count, "the contacts must be the same");
    let case = format!("{}, in Chromium", playing.name);
    report.compare(&case, in_browser.ms, "Moonbox, exported for Linux", native.ms).target(1.5);
    first_ms - browser_long.ms
}
