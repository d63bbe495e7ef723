//! What can be read of one entity, and done to it: fields, look, life, parents and phases.

pub mod attach;
pub mod family;
pub mod fan;
pub mod fields;
pub mod formations;
pub mod life;
pub mod look;
pub mod phases;
pub mod properties;
pub mod query;
pub mod removal;
pub mod trails;
pub mod tween;
