//! Which entities and tiles meet in a tick, and in which order their contacts are delivered.

pub mod bodies;
pub mod delivery;
pub mod detector;
pub mod hit_order;
pub mod tagged;
pub mod tile_contacts;
