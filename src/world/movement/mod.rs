//! Declared motion: steering, homing, the move itself, and the edges of the world.

pub mod bends;
pub mod edges;
pub mod homing;
pub mod motion;
