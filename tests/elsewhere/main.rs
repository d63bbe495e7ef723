//! Exports on the other systems: `cargo test --test elsewhere`, after `tools/build-players`. The tests need Chromium,
//! Firefox, Wine, MinGW, Xvfb and xdotool, and fail without them. The browser opens only pages that they serve on loopback.

#[path = "../common/mod.rs"]
mod common;

mod chromium;
mod firefox;
mod static_host;
mod studio_tab;
mod visit;
mod wine;

mod in_a_frame;
mod in_firefox;
mod on_a_phone;
mod on_windows;
mod page;
mod page_input;
mod same_game;
mod serving;
mod studio;
mod studio_keeping;
