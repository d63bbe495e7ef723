//! The timings of `moonbox check`, as a table and as JSON.

use super::words::ticks;
use crate::check::difficulty::timing::{Timing, TypeTiming};
use crate::check::difficulty::window::{EARLIEST, STRIDES, TimingWindow};
use serde_json::{Value as Json, json};

const HEADINGS: [&str; 5] = ["", "at its earliest", "at its latest", "at its worst", "time to react"];

pub fn json(timings: &[TypeTiming]) -> Json {
    let of_type = |timing: &TypeTiming| {
        json!({
            "type": timing.name,
            "earliest": timing_json(&timing.earliest),
            "latest": timing_json(&timing.latest),
            "worst": timing_json(&timing.worst),
            "reaction": timing.reaction,
        })
    };
    timings.iter().map(of_type).collect()
}

fn timing_json(timing: &Timing) -> Json {
    let window = timing.window.as_ref();
    json!({
        "tick": timing.tick,
        "speed": timing.speed,
        "window": window.map(|window| window.ticks),
        "action": window.map(|window| &window.action),
        "each_press": window.map(|window| window.each_press),
        "reaction": timing.reaction,
    })
}

/// `None` if nothing needs a press.
pub fn text(timings: &[TypeTiming]) -> Option<String> {
    let needs_a_press = |timing: &TypeTiming| timing.worst.window.is_some();
    if !timings.iter().any(needs_a_press) {
        return None;
    }
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    rows.extend(timings.iter().filter(|timing| !timing.is_pickup || needs_a_press(timing)).map(row));
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut table = "Timing windows, each with the obstacle's speed in pixels a tick:".to_owned();
    for row in &rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            line += &format!("  {cell:width$}", width = width_of(column));
        }
        table += &format!("\n{}", line.trim_end());
    }
    Some(table)
}

fn row(timing: &TypeTiming) -> [String; 5] {
    let [earliest, latest, worst] = [&timing.earliest, &timing.latest, &timing.worst].map(timing_text);
    let reaction = timing.reaction.map_or("-".to_owned(), ticks);
    [timing.name.clone(), earliest, latest, worst, reaction]
}

fn timing_text(timing: &Timing) -> String {
    let window = timing.window.as_ref().map_or_else(|| "needs no press".to_owned(), window_text);
    format!("{window} ({:.1})", timing.speed)
}

/// A plus marks the widest window that is measured: the true one may be wider.
fn window_text(window: &TimingWindow) -> String {
    let widest = window.widest();
    match window.action.as_ref().filter(|_| window.each_press.is_none()) {
        Some(action) if widest == EARLIEST => format!("{widest}+ ticks to {action}"),
        Some(action) => format!("{} to {action}", ticks(widest)),
        None if widest == 0 => "needs several presses".to_owned(),
        None if widest == STRIDES[0] => format!("{widest}+ ticks a press"),
        None => format!("{} a press", ticks(widest)),
    }
}
