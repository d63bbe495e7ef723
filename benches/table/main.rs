//! `cargo bench` prints the tables of benches/README.md. `cargo bench -- storm crowd` runs only those groups.
//! The peers need luajit and lua5.4, and for drawing love and Xvfb. The browser needs Chromium and the web player.

mod browser;
mod callbacks;
#[path = "../../tests/elsewhere/chromium.rs"]
mod chromium;
mod cliffs;
mod design;
mod drawing;
mod effects;
mod games;
mod memory;
mod methods;
mod reload;
mod report;
mod rust_peers;
#[path = "../../tests/elsewhere/static_host.rs"]
mod static_host;
mod studio;
#[path = "../../tests/elsewhere/studio_tab.rs"]
mod studio_tab;
mod ticks;
mod tools;
mod worlds;

use report::Report;
use std::process::Command;

fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// What one run of a scene measured.
#[derive(Clone, Copy)]
struct Run {
    /// For one tick, or for one frame.
    ms: f64,
    /// Of contacts, or of draw calls.
    count: u64,
}

/// The value that this share of the values stays under.
fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// Runs a peer that prints a name, milliseconds and a count.
fn peer(command: &mut Command) -> Run {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = String::from_utf8_lossy(&output.stdout);
    let [_, ms, count] = text.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{command:?}: {output:?}") };
    Run { ms: ms.parse().unwrap(), count: count.parse().unwrap() }
}

/// Measures some rows.
type Group = fn(&mut Report);

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if words == [drawing::CHILD] {
        return drawing::child();
    }
    let groups: [(&str, Group); _] = [
        ("storm", |report| ticks::against_peers(report, "storm")),
        ("crowd", |report| ticks::against_peers(report, "crowd")),
        ("variants", ticks::variants),
        ("callbacks", callbacks::everyday),
        ("tables", callbacks::tables),
        ("loading", callbacks::loading),
        ("scripted", ticks::scripted),
        ("uneven", ticks::uneven),
        ("scale", ticks::scale),
        ("churn", ticks::churn),
        ("history", ticks::history),
        ("maps", worlds::large_map),
        ("sliding", worlds::sliding),
        ("maze", worlds::maze),
        ("nearest", cliffs::nearest),
        ("trails", cliffs::trails),
        ("methods", methods::run),
        ("pushing", worlds::pushing),
        ("queries", worlds::queries),
        ("seeking", worlds::seeking),
        ("lights", effects::lights),
        ("particles", effects::particles),
        ("waiting", cliffs::waiting),
        ("steps", cliffs::steps),
        ("contacts", cliffs::contacts),
        ("types", cliffs::types),
        ("growth", cliffs::growth),
        ("state", tools::large_state),
        ("small_tables", cliffs::small_tables),
        ("stalls", tools::stalls),
        ("design", design::run),
        ("check", tools::checks),
        ("assets", reload::many_images),
        ("drawing", drawing::run),
        ("browser", browser::run),
        ("studio", studio::run),
        ("reload", reload::run),
    ];
    let mut report = Report::begin();
    for (name, measure) in groups {
        if words.is_empty() || words.iter().any(|word| word == name) {
            measure(&mut report);
        }
    }
    report.finish();
}
