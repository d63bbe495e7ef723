//! Counts the engine's work in one load, tick or draw, so that it stops at the same place on every machine.
//!
//! A unit is one of Lua's instructions, or about two nanoseconds of anything else. There are two counts, and each has
//! the whole allowance. The script's own steps are counted in `script/lua/`. All other work is counted here, and that
//! includes what depends on caches, which a rewind does not bring back.

use std::cell::Cell;

pub const UNITS_PER_MILLISECOND: i64 = 500_000;

/// No amount of work uses this up, and adding to it cannot overflow.
pub const UNLIMITED: i64 = i64::MAX / 2;

thread_local! {
    /// What is left of the allowance. A thread is in one scope at a time, and work is found deep down in every rule.
    static LEFT: Cell<i64> = const { Cell::new(UNLIMITED) };
}

/// Work is counted against an allowance until this is dropped.
pub struct Counting(());

impl Drop for Counting {
    fn drop(&mut self) {
        LEFT.set(UNLIMITED);
    }
}

pub fn start(allowance: i64) -> Counting {
    LEFT.set(allowance);
    Counting(())
}

pub fn with_own_allowance(allowance: i64, work: impl FnOnce()) {
    let left = LEFT.replace(allowance);
    work();
    LEFT.set(left);
}

#[inline(always)]
pub fn charge(units: usize) {
    LEFT.set(LEFT.get() - units as i64);
}

#[inline(always)]
pub fn is_spent() -> bool {
    LEFT.get() < 0
}
