//! What all the searches share: inputs, workers, and playing and recording a run.
//!
//! Time is counted in ticks of play. `run` has the rules for that, and `ways` leads through what lies between them.

pub mod inputs;
pub mod keys;
pub mod random_player;
pub mod recording;
pub mod roles;
pub mod route;
pub mod run;
pub mod ways;
pub mod workers;
