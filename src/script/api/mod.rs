//! What callbacks can do with entities, `world` and `draw`. A native reads its arguments, and calls a rule in `world/`.

mod camera;
mod contact;
mod definitions;
mod dispatch;
mod draw;
mod draw_style;
mod effects;
mod entity;
mod fields;
mod flow;
mod formation;
mod given;
mod input;
mod member;
mod method;
mod queries;
mod quick;
mod sound;
mod spawn;
mod tasks;
mod testing;
mod tiles;
mod unknown;
mod world;

pub use contact::ContactView;
pub use definitions::definitions;
pub use dispatch::{call_world_method, install, members, read_member};
pub use given::{Given, destination};
pub use spawn::{fire, spawn, spawn_bullet};
pub use tasks::{wait, wait_until};
pub use testing::NATIVES as TEST_NATIVES;
pub use tiles::spawn_from_map;
