//! Format 1, which is only read: a fixed row of values, with buttons as the only kind of input.

use super::Replay;
use super::reader::{Reader, Unreadable};
use crate::pack::Setup;
use crate::world::TickInput;

pub fn read(mut body: Reader) -> Result<Replay, Unreadable> {
    // The fields are read in the order in which they stand here.
    Ok(Replay {
        setup: Setup::default(),
        game: body.value()?,
        mods: body.mods()?,
        index_number: None,
        fingerprint: body.value()?,
        seed: body.value()?,
        actions: body.actions()?,
        axes: Vec::new(),
        inputs: body.runs()?.into_iter().map(TickInput::holding).collect(),
        tools: body.tools()?,
        hashes: body.hashes()?,
        short_hashes: body.short_hashes()?,
    })
}
