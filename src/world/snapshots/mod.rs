//! Copies of a world, their hashes, and carrying one over to new scripts.

pub mod carry;
pub mod carry_tasks;
pub mod defaults;
pub mod hash;
pub mod relevant;
pub mod snapshot;
