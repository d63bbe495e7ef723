//! Every test that needs no display. They are one program, so that they link once.

mod all_of_lua;
mod app;
mod aseprite;
mod built_ins;
mod camera;
mod check;
mod collision;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod composing;
mod contact_uses;
mod cpu;
mod crushing;
mod design;
#[path = "../../src/digest.rs"]
#[allow(dead_code, reason = "only the checksum of replays is needed")]
mod digest;
mod docs;
mod downloads;
mod dropping;
mod editors;
mod effects;
mod errors;
mod exports;
mod fairness;
mod files;
mod flipping;
mod flow;
mod fuzz;
mod games;
mod goals;
mod images;
mod interludes;
mod key_order;
mod large_tables;
mod layers;
mod ldtk;
mod led;
mod libraries;
mod lighting;
mod maps;
mod mods;
mod names;
mod optional;
mod options;
mod overdraw;
mod packing;
mod paths;
mod phases;
mod platforms;
mod player;
mod png_files;
mod pointing;
mod progress;
mod queries;
mod released;
mod reload;
mod replays;
mod rooms;
mod safety;
mod same_everywhere;
mod sandbox;
mod saving;
mod scenes;
mod seeking;
mod shaping;
mod sheets;
mod short_cuts;
mod sliding;
mod sounds;
mod standard_library;
mod stock_lua;
mod tasks;
mod text;
mod tiled;
mod time;
mod translation;
mod verdicts;
mod views;

use moonbox::{Event, Session};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value as Json;

/// The same cases on every run. `MOONBOX_TEST_SEED` picks others, and `MOONBOX_TEST_SCALE` multiplies their number.
#[track_caller]
fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let seed: u64 = std::env::var("MOONBOX_TEST_SEED").map_or(7, |text| text.parse().unwrap());
    let scale: f64 = std::env::var("MOONBOX_TEST_SCALE").map_or(1.0, |text| text.parse().unwrap());
    let rng_seed = RngSeed::Fixed(seed);
    let cases = (f64::from(cases) * scale).ceil() as u32;
    let config = Config { cases, rng_seed, failure_persistence: None, max_shrink_time: 10_000, ..Config::default() };
    TestRunner::new(config)
        .run(&strategy, |value| {
            test(value);
            Ok(())
        })
        .unwrap();
}

/// What `sim --entities` would print now.
fn report(session: &Session) -> Json {
    serde_json::from_str(&session.game().unwrap().report(true).unwrap()).unwrap()
}

/// Those since the last call.
fn notices(session: &mut Session) -> Vec<String> {
    let text = |event| if let Event::Notice(text) = event { Some(text) } else { None };
    session.take_events().into_iter().filter_map(text).collect()
}

#[track_caller]
fn play(session: &mut Session, ticks: u32) {
    (0..ticks).for_each(|_| assert!(session.step(0), "{:?}", session.faults()));
}
