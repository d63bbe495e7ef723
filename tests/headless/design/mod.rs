//! Design mode's panels, worked as a designer would.

mod console;
mod layout;
mod placing;
mod sim;
mod tuning;
mod watching;

use crate::common::Dir;
use crate::common::designer::Designer;
use moonbox::app::Host;
use moonbox::{Packs, Watch};
use serde_json::Value as Json;

/// With design mode open, on the folder `g`. Its saves are seen in the next frame, and its last run is kept in `data`.
fn open(dir: &Dir) -> Designer {
    let mut host = Host::in_memory();
    host.watch = Watch::EveryFrame;
    host.storage = moonbox::app::Storage::in_folder(dir.path("data"));
    let mut designer = Designer::new(Packs::new(dir.path("g")), host);
    designer.tap("grave");
    designer
}

fn on_game(script: &str) -> (Dir, Designer) {
    let dir = Dir::with(&[("g/game.lua", script)]);
    let designer = open(&dir);
    (dir, designer)
}

fn report(designer: &Designer) -> Json {
    crate::report(designer.app.session())
}

/// The oldest of a type.
#[track_caller]
fn entity(designer: &Designer, kind: &str) -> Json {
    let all = report(designer)["entities"].as_array().unwrap().clone();
    all.into_iter().find(|entity| entity["type"] == kind).unwrap()
}

/// Ends the run, and gives what `sim` makes of its replay.
fn replayed(dir: &Dir, mut designer: Designer) -> Json {
    designer.app.finish().unwrap();
    let replayed = dir.sim("g --replay data/last-run.replay --entities");
    assert!(replayed["differs_at"].is_null(), "{replayed}");
    assert_eq!(replayed["hash"], report(&designer)["hash"]);
    replayed
}
