//! `--scene`, `--saved`, `--at` and `--set`, which `play`, `sim` and `check` share.

use super::outcome::Failure;
use crate::content::saved;
use crate::fault::Fault;
use crate::pack::{Packs, Setup};
use crate::runtime::Replay;
use clap::Args;

#[derive(Args, Clone)]
pub struct SetupOptions {
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Start with this in world.saved, in place of what is stored
    #[arg(long, value_name = "JSON", value_parser = parse_saved)]
    saved: Option<String>,
    /// Start with the oldest of a type in a phase, spawning one if there is none; game:PHASE for the game's timeline
    #[arg(long, value_name = "TYPE:PHASE", value_parser = parse_at)]
    at: Vec<(String, String)>,
    /// Start with a field of the world set to a number, true, false, a word or JSON
    #[arg(long, value_name = "FIELD=VALUE", value_parser = parse_set)]
    set: Vec<(String, String)>,
}

fn trimmed((name, rest): (&str, &str)) -> Option<(String, String)> {
    (!name.trim().is_empty()).then(|| (name.trim().to_owned(), rest.trim().to_owned()))
}

pub fn parse_at(text: &str) -> Result<(String, String), &'static str> {
    // The type may be written as `pack:name`.
    text.rsplit_once(':').and_then(trimmed).ok_or("expected TYPE:PHASE, such as witch:rain")
}

fn parse_set(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').and_then(trimmed).ok_or("expected FIELD=VALUE, such as speed=9")
}

fn parse_saved(text: &str) -> Result<String, String> {
    saved::parse(text).map(|_| text.to_owned()).map_err(|fault| fault.message().to_owned())
}

impl SetupOptions {
    /// A replay starts as it was recorded, whichever packs it is played with.
    pub fn added_to(&self, packs: Packs, replay: Option<&Replay>) -> Result<Packs, Failure> {
        let given = Setup {
            fields: self.set.clone(),
            phases: self.at.clone(),
            scene: self.scene.clone(),
            saved: self.saved.clone(),
        };
        match replay {
            None => Ok(Packs { setup: given, ..packs }),
            Some(replay) if given.is_empty() => Ok(Packs { setup: replay.setup.clone(), ..packs }),
            Some(_) => Err(Failure::Usage(Fault::new(
                "--scene, --saved, --at and --set cannot be used with --replay, which has its own",
            ))),
        }
    }
}
