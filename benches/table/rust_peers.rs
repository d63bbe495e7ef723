//! Builds and runs the package in `benches/peers/rust`.

use crate::ticks::TICKS;
use crate::{Run, peer, repo};
use moonbox::{Game, Packs};
use serde_json::{Value as Json, json};
use std::process::Command;
use tempfile::NamedTempFile;

/// A peer, with the file of a scene that begins as one of our games does.
pub struct RustPeer(NamedTempFile);

impl RustPeer {
    /// Circles that wrap in a square of this size.
    pub fn parry(packs: &Packs, size: f64) -> Self {
        Self::new(packs, json!({ "peer": "parry", "size": size }))
    }

    /// Walkers on a map of these rows.
    pub fn rapier(packs: &Packs, rows: &[String]) -> Self {
        Self::new(packs, json!({ "peer": "rapier", "rows": rows }))
    }

    fn new(packs: &Packs, mut scene: Json) -> Self {
        let report = Game::load(packs, 1).unwrap().report(true).unwrap();
        scene["entities"] = serde_json::from_str::<Json>(&report).unwrap()["entities"].take();
        scene["ticks"] = TICKS.into();
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, scene.to_string()).unwrap();
        Self(file)
    }

    pub fn run(&self) -> Run {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--release", "--locked", "--target-dir", &repo("target/peers")]);
        cargo.args(["--manifest-path", &repo("benches/peers/rust/Cargo.toml")]);
        peer(cargo.arg(self.0.path()))
    }
}
