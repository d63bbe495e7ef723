//! What is gathered while the scripts run for the first time.

use crate::content::Declaration;
use crate::content::saved::SavedData;
use crate::fault::Fault;
use crate::pack::Pos;
use rustc_hash::FxHashMap;

/// How far one script has got.
pub enum Module {
    /// Compiled, and in this slot of the registry.
    Waiting(u32),
    /// A library's file, which is compiled only when it is required.
    Unused,
    Running,
    /// It has run while loading, and its chunk is in this slot.
    Done(u32),
    /// A library's file that was first required during play. Whether it has run is part of the world.
    Late,
    Failed(Fault),
}

pub struct Test {
    pub name: String,
    pub pos: Pos,
    /// The function's slot in the registry.
    pub body: u32,
    /// Where the game starts for it, and with what in `saved`.
    pub scene: Option<String>,
    pub saved: Option<SavedData>,
}

/// `entity "name"` or the like, whose table is yet to follow.
pub struct Begun {
    pub pos: Pos,
    pub what: &'static str,
    pub name: String,
    pub has_table: bool,
}

#[derive(Default)]
pub struct Loading {
    pub declarations: Vec<Declaration>,
    pub tests: Vec<Test>,
    /// The scripts that are running. Each has required the next.
    pub running: Vec<u32>,
    pub begun: Vec<Begun>,
    /// How many values the declarations hold so far.
    pub values: usize,
    /// How often each constructor has been called on each line.
    pub constructor_calls: FxHashMap<(Pos, &'static str), u16>,
}
