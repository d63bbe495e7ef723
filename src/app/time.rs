//! Whether time runs, which way, and how many ticks a frame plays.

use super::{App, Mode};
use std::time::Duration;

/// Ticks back for each tick that the key is held.
const REWIND_SPEED: u32 = 2;
/// How long a frame works on getting to another tick. The rest of it copies the world and draws.
const TRAVEL_TIME: Duration = Duration::from_millis(30);
/// A frame that has played for this long begins no other tick. Catching up would only make the next frame later still.
const PLAY_TIME: Duration = Duration::from_millis(20);
/// How long a finished game stays on show, with nobody there, before the next begins.
const INTERLUDE: Duration = Duration::from_secs(3);

impl App {
    pub(super) fn is_still(&self) -> bool {
        self.mode() != Mode::Playing || self.designer.time.is_frozen || self.designer.holds_time()
    }

    fn is_rewinding(&self) -> bool {
        self.is_rewind_held && self.mode() == Mode::Playing
    }

    fn is_moving_forward(&self) -> bool {
        !self.is_still() && !self.is_rewinding() && self.stage.session.progress().is_none()
    }

    /// The sound of a crash plays out, though time has stopped.
    pub(super) fn is_audible(&self) -> bool {
        self.is_moving_forward() || (!self.modes.has_page() && !self.stage.session.is_running())
    }

    /// How far between two ticks the game is drawn.
    pub(super) fn blend(&self) -> f64 {
        if self.is_moving_forward() && self.stage.session.is_running() { self.clock.blend() } else { 1.0 }
    }

    pub(super) fn rewind(&mut self) {
        let session = &mut self.stage.session;
        session.head_for(session.destination().saturating_sub(REWIND_SPEED));
    }

    /// Gives this frame's share of time to the tick that the game is heading for.
    fn travel(&mut self) {
        let stopwatch = self.stage.stopwatch();
        let began = stopwatch();
        self.stage.session.travel(&|| stopwatch().saturating_sub(began) > TRAVEL_TIME);
    }

    /// Plays as many of the ticks as the frame has time for, and says how many that was.
    fn play(&mut self, due: u32) -> u32 {
        let began = self.stage.now();
        for played in 0..due {
            if played > 0 && self.stage.now().saturating_sub(began) > PLAY_TIME {
                return played;
            }
            self.tick();
        }
        due
    }

    /// Plays the ticks that are due, and says how many were played.
    pub(super) fn advance(&mut self, elapsed: Duration) -> u32 {
        let was_running = self.stage.session.is_running();
        let due = self.clock.advance(elapsed, self.designer.time.speed());
        let played = self.play(due);
        self.travel();
        if self.designer.time.is_frozen {
            self.stage.session.note_assistance();
        }
        if !self.is_moving_forward() {
            self.stage.controls.forget_taps();
        }
        let has_stood = !was_running && !self.stage.session.is_running();
        self.stopped_for = if has_stood { self.stopped_for.saturating_add(elapsed) } else { Duration::ZERO };
        if self.stage.config.is_unattended {
            self.go_on_unattended();
        }
        played
    }

    fn tick(&mut self) {
        if self.is_rewinding() {
            return self.rewind();
        }
        if !self.is_moving_forward() {
            return;
        }
        // What a loop or the console has asked for is dropped.
        self.follow_script(false);
        let time = &mut self.designer.time;
        if time.is_looping() {
            time.play_loop(&mut self.stage.session);
            return self.designer.after_tick(&self.stage.session);
        }
        self.stage.tick();
        // Where a replay ends, the player may take over.
        time.is_frozen = self.stage.replay_has_ended() && self.stage.session.is_running();
        if time.is_slow {
            self.stage.session.note_assistance();
        }
        self.designer.after_tick(&self.stage.session);
        self.follow_script(self.stage.is_live());
    }

    /// Does what a player would when the run stops.
    fn go_on_unattended(&mut self) {
        let config = &self.stage.config;
        let session = &self.stage.session;
        let is_one_run = config.ticks.is_some() || config.record.is_some() || config.input.is_replay();
        // Nobody is there to mend an error if the run was to end by itself.
        let is_stuck = config.ticks.is_some() && !session.is_running();
        if is_stuck || self.stage.replay_has_ended() || (is_one_run && session.is_over()) {
            self.is_quitting = true;
        } else if session.is_over() && self.stopped_for > INTERLUDE {
            self.stage.log(format!("game over: {}", self.stage.score_line()));
            self.restart();
        }
    }
}
