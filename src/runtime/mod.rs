//! One running game: the tick, timelines, spawners, reload, history and replay.

mod clock;
mod contacts;
mod drawing;
mod game;
mod history;
mod menus;
mod profile;
mod replay;
mod report;
mod responses;
mod saved;
mod scenes;
mod searching;
mod session;
mod setup;
mod spawners;
mod tasks;
mod testing;
mod tick;
mod timeline;
mod tools;
mod turns;
mod volley;

pub use clock::Clock;
pub use drawing::Hud;
pub use game::Game;
pub use profile::Profile;
pub use replay::{Playback, Replay};
pub use session::{Event, ProgressStore, Session};
pub use tools::{Luck, Tool};
