//! What is known of the tables that the heap's base holds. `state/parked.rs` explains them.

use crate::world::{HeapBase, HeapEdits, Slot};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// It is empty in Lua.
    Parked,
    /// It is an ordinary table, which may have changed.
    Open,
    /// It holds copies, and is parked again when the drawing is done.
    OpenForDrawing,
}

pub struct BaseTable {
    pub standing: Cell<Standing>,
    pub can_be_parked: bool,
    /// What `#` gives, unless it has holes.
    pub length: Option<i64>,
    /// The reads and writes since it was parked.
    pub uses: Cell<usize>,
}

/// A base, as one Lua state has it.
pub struct Parking {
    pub base: Arc<HeapBase>,
    /// In the base's order.
    pub tables: Vec<BaseTable>,
    /// The place in that order, by the table's address.
    pub numbers: FxHashMap<usize, usize>,
    /// The numbers of those that are not parked.
    pub open: RefCell<BTreeSet<usize>>,
    /// Of those that are parked.
    pub edits: RefCell<HeapEdits>,
    /// A field that leads into each group of the base, for a warning to name.
    pub slots: FxHashMap<usize, Slot>,
}

/// What decides when a new base is worth making.
#[derive(Default)]
pub struct CopyCosts {
    /// For tests.
    pub never_parks: Cell<bool>,
    /// The bytes that have been copied since the last base was made.
    pub copied: Cell<usize>,
    /// How many bases in a row have left much to copy all the same.
    pub failures: Cell<u32>,
    /// The entries that have been copied for the drawing that is going on.
    pub for_drawing: Cell<usize>,
    /// How many drawings have copied much.
    pub costly_drawings: Cell<u32>,
    /// The bytes of the last heap, with its base.
    pub last_size: Cell<usize>,
}
