//! Runs `on_tick` callbacks over 64 entities at once, with exactly the interpreter's results.
//! `docs/translation.md` explains how, and in which order to read these files.

mod arithmetic;
mod atom;
mod builder;
mod bytecode;
mod calls;
mod crew;
mod evaluate;
mod machine;
mod members;
mod program;
mod question;
mod reading;
mod register;
mod translator;
mod walk;
mod writing;

pub use program::Obstacle;
pub use translator::{Account, Translating, Translator, Verdict};
