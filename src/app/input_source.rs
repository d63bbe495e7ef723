//! Who decides what is held in each tick: the player, a replay or the autopilot.

use crate::check::Autopilot;
use crate::fault::Fault;
use crate::runtime::{Game, Playback, Replay, Tool};
use crate::world::TickInput;

/// All that comes into one tick.
pub struct Turn {
    pub input: TickInput,
    /// To be used before the tick.
    pub tools: Vec<Tool>,
}

#[derive(Default)]
pub enum InputSource {
    #[default]
    Live,
    /// A recording that waits for its game to load.
    PendingReplay(Box<Replay>),
    /// Past the replay's end, the live input counts.
    Replay(Box<Playback>),
    Autopilot {
        pilot: Box<Autopilot>,
        /// The tick that its plan goes on from. At any other tick it must plan afresh.
        planned_from: Option<u32>,
    },
}

impl InputSource {
    /// Plays a recording, if there is one.
    pub fn replay_or_live(replay: Option<Replay>) -> Self {
        replay.map_or(Self::Live, |replay| Self::PendingReplay(Box::new(replay)))
    }

    pub fn autopilot() -> Self {
        Self::Autopilot { pilot: Box::default(), planned_from: None }
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Self::Live)
    }

    pub fn is_replay(&self) -> bool {
        self.replay().is_some()
    }

    pub fn replay(&self) -> Option<&Replay> {
        match self {
            Self::PendingReplay(replay) => Some(replay),
            Self::Replay(playback) => Some(&playback.replay),
            Self::Live | Self::Autopilot { .. } => None,
        }
    }

    /// Call with the game before its first tick, and after each reload and restart. Gives a note if a replay was not
    /// recorded with these packs.
    pub fn attach(&mut self, game: &Game) -> Option<String> {
        self.forget_plan();
        match self {
            Self::PendingReplay(replay) => {
                let mut playback = Playback::new(std::mem::take(&mut **replay), game);
                let mismatch = playback.mismatch.take();
                *self = Self::Replay(Box::new(playback));
                return mismatch;
            }
            Self::Replay(playback) => playback.replay.adopt(game),
            Self::Live | Self::Autopilot { .. } => {}
        }
        None
    }

    /// Call when something other than a tick's input is about to change the world.
    pub fn forget_plan(&mut self) {
        if let Self::Autopilot { planned_from, .. } = self {
            *planned_from = None;
        }
    }

    /// What comes into the game's next tick, given what the player is doing.
    pub fn next(&mut self, game: &mut Game, live: TickInput) -> Turn {
        let now = game.tick();
        match self {
            Self::Replay(playback) => {
                if let Some((input, tools)) = playback.at(now + 1) {
                    return Turn { input, tools };
                }
            }
            Self::Autopilot { pilot, planned_from } => {
                if *planned_from != Some(now) {
                    **pilot = Autopilot::default();
                }
                *planned_from = Some(now + 1);
                return Turn { input: pilot.steer(game), tools: Vec::new() };
            }
            Self::Live | Self::PendingReplay(_) => {}
        }
        Turn { input: live, tools: Vec::new() }
    }

    /// Call after each tick. Gives a warning once, when the game first differs from a replay's recording.
    pub fn compare(&mut self, game: &Game) -> Result<Option<String>, Fault> {
        let Self::Replay(playback) = self else { return Ok(None) };
        Ok(playback.compare(game)?.map(|divergence| format!("warning: {divergence}")))
    }

    /// The first tick at which the game differed from a replay's recording.
    pub fn differs_at(&self) -> Option<u32> {
        let Self::Replay(playback) = self else { return None };
        playback.divergence.map(|divergence| divergence.tick)
    }

    /// Whether a replay that is being played ends with this tick.
    pub fn ends_at(&self, tick: u32) -> bool {
        matches!(self, Self::Replay(playback) if playback.replay.ticks() == tick)
    }
}
