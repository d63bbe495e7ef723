//! The place where play happens: the scene, its tiles, the camera and particles.

pub mod bursts;
pub mod camera;
pub mod following;
pub mod scenes;
pub mod tile_edits;
pub mod tiles;
pub mod transition;
