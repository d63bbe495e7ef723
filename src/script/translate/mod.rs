//! Runs `on_tick` callbacks over 64 entities at once, with exactly the interpreter's results.
//! `docs/translation.md` explains how, and in which order to read these files.

mod arithmetic;
mod atom;
mod builder;
mod cached_read;
mod calls;
mod evaluate;
mod firing;
mod loops;
mod machine;
mod members;
mod program;
mod reading;
mod register;
mod scheduler;
mod translator;
mod walk;
mod writing;

pub use program::Obstacle;
pub use translator::{Account, Translating, Translator, Verdict};
