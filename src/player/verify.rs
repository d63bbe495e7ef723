//! Plays a replay with nobody watching, as `sim --replay` does.

use crate::app::InputSource;
use crate::fault::Faults;
use crate::pack::Packs;
use crate::runtime::{Game, Replay};
use crate::system::Log;
use crate::world::TickInput;
use serde_json::Value as Json;

/// Gives what `sim` would print.
pub fn verify(packs: Packs, replay: Replay) -> Result<Json, Faults> {
    let log = Log::terminal();
    let ticks = replay.ticks();
    let mut game = Game::load(&Packs { setup: replay.setup.clone(), ..packs }, replay.seed)?;
    let mut source = InputSource::replay_or_live(Some(replay));
    if let Some(mismatch) = source.attach(&game) {
        log.write(mismatch);
    }
    while game.tick() < ticks && !game.is_over() {
        let turn = source.next(&mut game, TickInput::default());
        for tool in &turn.tools {
            game.apply(tool)?;
        }
        game.step_with(turn.input).map_err(|fault| fault.with_note(format!("in tick {}", game.tick())))?;
        if let Some(warning) = source.compare(&game)? {
            log.write(warning);
        }
    }
    let mut summary = game.summary(false)?;
    summary["differs_at"] = source.differs_at().into();
    Ok(summary)
}
