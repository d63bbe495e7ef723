//! How hard a game is for a person: how exact a press must be, and how long a danger is seen before it hits.

pub mod reaction;
pub mod sequences;
pub mod thrown;
pub mod timing;
pub mod visibility;
pub mod window;
