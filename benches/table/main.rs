//! `cargo bench` prints the table of docs/performance.md. `cargo bench -- storm crowd` runs only those groups.
//! The peers need luajit, and for drawing love and Xvfb.

mod drawing;
mod memory;
mod parry;
mod reload;
mod ticks;

use std::process::Command;

fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn row(scene: &str, ours: String, against: String, target: &str, is_met: Option<bool>) {
    println!(
        "| {scene} | {ours} | {against} | {target} | {} |",
        is_met.map_or("", |is_met| if is_met { "yes" } else { "**no**" })
    );
}

/// The value that this share of them stays under.
fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// Runs a peer that prints a name, milliseconds and a check value.
fn peer(command: &mut Command) -> (f64, u64) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = String::from_utf8_lossy(&output.stdout);
    let [_, ms, check] = text.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{command:?}: {output:?}") };
    (ms.parse().unwrap(), check.parse().unwrap())
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if words == [drawing::CHILD] {
        return drawing::child();
    }
    println!("| Scene | Moonbox | Against | Target | Met |\n|---|---|---|---|---|");
    let groups: [(&str, fn()); 10] = [
        ("storm", || ticks::against_peers("storm", 6.0)),
        ("crowd", || ticks::against_peers("crowd", 10.0)),
        ("variants", ticks::variants),
        ("scripted", ticks::scripted),
        ("uneven", ticks::uneven),
        ("scale", ticks::scale),
        ("churn", ticks::churn),
        ("history", ticks::history),
        ("drawing", drawing::run),
        ("reload", reload::run),
    ];
    groups
        .into_iter()
        .filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name))
        .for_each(|(_, run)| run());
}
