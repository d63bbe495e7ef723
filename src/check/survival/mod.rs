//! Whether a game can be survived.
//!
//! A `baseline` is a run in which the spawners are silent. Each `scenario` branches off a baseline and makes one or two
//! spawn rules come. The `survey` has the `search` look for a way through every scenario and through some whole runs,
//! and `verdict` says what that shows. `unseen`, `harmless` and `idle` say where surviving proves little.

pub mod autopilot;
pub mod baseline;
pub mod detour;
pub mod doubt;
pub mod harmless;
pub mod idle;
pub mod menus;
pub mod other_choices;
pub mod pass;
pub mod scenario;
pub mod search;
pub mod survey;
pub mod territory;
pub mod unseen;
pub mod verdict;
