//! The real window, with real keys and a real pointer: `cargo test --test window`. Each test starts an Xvfb of its own.
//! They need Xvfb, xdotool, setxkbmap, xprop, Openbox and ImageMagick, and fail without them.
//!
//! No test sleeps or knows where something is. It waits for what the game prints, and finds things in screenshots.

#[path = "../common/mod.rs"]
mod common;
mod desk;

mod design;
mod drawing;
mod dropping;
mod exported;
mod focus;
mod keyboard;
mod playing;
mod tools;
mod whole_game;
