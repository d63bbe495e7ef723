//! Copies of a world, their hashes, and carrying one over to new scripts.

pub mod carry;
pub mod hash;
pub mod heap;
pub mod heap_hash;
pub mod relevant;
pub mod snapshot;
