//! The state of a run that belongs to no entity: input, random numbers, pauses, spawners and what tools have changed.

pub mod check_state;
pub mod flow;
pub mod input;
pub mod overrides;
pub mod random;
pub mod spawners;
pub mod spawning;
pub mod tasks;
pub mod waiting;
