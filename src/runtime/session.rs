//! A game that is played while its files change. No save and no error costs the run.

mod pictures;
mod prints;
mod progress;
mod reload;
mod seek;
mod tools;

use super::history::History;
use super::{FastForward, Game, Past, Replay, Tool};
use crate::fault::{Fault, Faults};
use crate::limits;
use crate::pack::{Packs, Reading, Sources, Watcher};
use crate::world::{Snapshot, TickInput};
pub use prints::PrintedLine;
use prints::Prints;
use progress::Handover;
pub use progress::ProgressStore;
use reload::HeldVersion;
use seek::Seek;
use std::rc::Rc;
use std::sync::Arc;

/// Something that a [`Session`] has to tell the designer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A new version took over, because these files had changed.
    Reloaded(Vec<String>),
    /// A remark, such as what a reload has dropped.
    Notice(String),
    /// Something that is doubtful, but not wrong. Each is told once for a version.
    Warning(Fault),
    /// A version was refused, or the run has halted.
    Failed(Faults),
}

/// A game and its past.
struct Run {
    game: Game,
    history: History,
    handover: Handover,
    prints: Prints,
}

impl Run {
    fn start(packs: &Packs, mut game: Game, seed: u64, store: Option<&dyn ProgressStore>) -> Result<Self, Fault> {
        if packs.setup.saved.is_none() {
            game.begin_from(store.map(|store| store.load(&game)).unwrap_or_default());
        }
        let handover = Handover::new(&game);
        game.restart(seed)?;
        let history = History::new(Replay::begin(packs, &game), &game, limits::HISTORY_BYTES);
        let mut prints = Prints::default();
        prints.add(&game, 0);
        Ok(Self { game, history, handover, prints })
    }
}

/// The error that a run is waiting at.
struct Halt {
    faults: Faults,
    is_from_drawing: bool,
}

/// A [`Game`] that can be rewound, takes up changes to its files, and waits at its last good tick after an error.
///
/// ```
/// use moonbox::{Packs, Session};
///
/// let mut session = Session::open(Packs::new("runner"), 7);
/// for _ in 0..100 {
///     session.step(0);
/// }
/// session.seek(40);
/// assert_eq!(session.tick(), 40);
/// assert!(session.faults().is_none());
/// ```
pub struct Session {
    packs: Packs,
    seed: u64,
    store: Option<Rc<dyn ProgressStore>>,
    /// `None` until some version has loaded and started.
    run: Option<Run>,
    watcher: Watcher,
    newest: Reading,
    /// Why the newest files are not the ones that are running.
    refusal: Option<Faults>,
    halt: Option<Halt>,
    held_version: Option<HeldVersion>,
    seek: Option<Seek>,
    fast_forward: Option<FastForward>,
    /// The world as it was before the first of a series of versions that are tried out.
    before_trying: Option<Snapshot>,
    /// Whether the running version is one that a tool has made, and that may not be what the files say.
    is_tried_out: bool,
    /// To be used before the next tick.
    tools: Vec<Tool>,
    /// The world without those tools, while it shows their effect already.
    before_preview: Option<Snapshot>,
    events: Vec<Event>,
    /// The warnings that this version has been given.
    warned: Vec<Fault>,
    version: u64,
    runs: u64,
    is_assisted: bool,
}

impl Session {
    /// A game that cannot load is not an error here: it starts when its files are mended.
    pub fn open(packs: Packs, seed: u64) -> Self {
        Self::open_with(packs, seed, None)
    }

    pub(crate) fn open_with(packs: Packs, seed: u64, store: Option<Rc<dyn ProgressStore>>) -> Self {
        let mut session = Self {
            store,
            newest: Sources::read(&packs).map(Arc::new),
            packs,
            seed,
            run: None,
            watcher: Watcher::default(),
            refusal: None,
            halt: None,
            held_version: None,
            seek: None,
            fast_forward: None,
            before_trying: None,
            is_tried_out: false,
            tools: Vec::new(),
            before_preview: None,
            events: Vec::new(),
            warned: Vec::new(),
            version: 0,
            runs: 0,
            is_assisted: false,
        };
        session.load_newest(Vec::new());
        session.events.retain(|event| !matches!(event, Event::Reloaded(_)));
        session
    }

    /// Starts a new run. A version that could not take over the old world gets another chance.
    pub fn restart(&mut self, seed: u64) {
        self.hand_over_progress();
        self.seed = seed;
        self.version += 1;
        self.runs += 1;
        self.seek = None;
        self.fast_forward = None;
        self.before_trying = None;
        self.halt = None;
        self.take_tools();
        self.is_assisted = false;
        let has_newer_version = self.held_version.take().is_some() || self.refusal.is_some();
        if has_newer_version
            && let Ok(game) = self.newest_game()
            && let Ok(run) = Run::start(&self.packs, game, seed, self.store.as_deref())
        {
            self.run = Some(run);
            self.refusal = None;
        } else if let Some(old) = self.run.take() {
            match Run::start(&self.packs, old.game, seed, self.store.as_deref()) {
                Ok(run) => self.run = Some(run),
                Err(fault) => self.refuse(fault.into()),
            }
        }
    }

    fn warn(&mut self, warnings: Vec<Fault>) {
        for warning in warnings {
            if !self.warned.contains(&warning) {
                self.events.push(Event::Warning(warning.clone()));
                self.warned.push(warning);
            }
        }
    }

    fn halt_at(&mut self, fault: Fault, is_from_drawing: bool) {
        let faults = Faults::from(fault);
        self.events.push(Event::Failed(faults.clone()));
        self.halt = Some(Halt { faults, is_from_drawing });
    }

    /// Runs `act` on the run, and halts at its error. Says whether `act` ran and went well.
    fn attempt(&mut self, act: impl FnOnce(&mut History, &mut Game) -> Result<(), Fault>) -> bool {
        let Some(Run { game, history, .. }) = &mut self.run else { return false };
        let Err(fault) = act(history, game) else { return true };
        self.halt_at(fault, false);
        false
    }

    /// Whether a tick can be played: a game has loaded, and is neither over nor halted.
    pub fn is_running(&self) -> bool {
        self.halt.is_none() && self.game().is_some_and(|game| !game.is_over())
    }

    /// Plays a new tick with these [actions](Game::action) held. Says whether a tick was played.
    pub fn step(&mut self, held: u64) -> bool {
        self.step_with(TickInput::holding(held))
    }

    /// As [`step`](Self::step), with every kind of input.
    pub(crate) fn step_with(&mut self, input: TickInput) -> bool {
        if !self.is_running() {
            return false;
        }
        self.give_up_seek();
        let tools = self.take_tools();
        if let Some(Run { game, prints, .. }) = &mut self.run {
            prints.forget_after(game.tick());
        }
        self.attempt_tick(|history, game| history.play(game, input.limited_to(&game.content.schema), tools))
    }

    /// As [`attempt`](Self::attempt). What a tick has printed before its error is kept too.
    fn attempt_tick(&mut self, play: impl FnOnce(&mut History, &mut Game) -> Result<(), Fault>) -> bool {
        let tick = self.tick() + 1;
        let has_played = self.attempt(play);
        if let Some(Run { game, prints, .. }) = &mut self.run {
            prints.add_tick(game, tick);
        }
        has_played
    }

    /// Plays the next tick with the input that was recorded for it, or else with the last input. Waiting tools are
    /// added to the recording, whose later inputs stay.
    pub(crate) fn step_recorded(&mut self) -> bool {
        self.hand_over_progress();
        self.give_up_seek();
        if !self.is_running() {
            return false;
        }
        self.record_tools();
        self.attempt_tick(History::play_recorded)
    }

    /// Goes to any tick that has been played, also after game over or an error.
    pub fn seek(&mut self, tick: u32) {
        self.hand_over_progress();
        self.keep_tools();
        self.seek = None;
        self.halt = None;
        self.is_assisted = true;
        self.attempt(|history, game| history.go_back(game, tick.min(history.replay.ticks())));
    }

    /// Makes the present quick to come back to, and exact even under other scripts.
    pub(crate) fn bookmark(&mut self) {
        if let Some(Run { game, history, .. }) = &mut self.run {
            history.add_keyframe(game);
        }
    }

    /// Whether this run has been rewound or otherwise helped, so that its score does not count.
    pub(crate) fn is_assisted(&self) -> bool {
        self.is_assisted || self.is_tried_out || !self.packs.setup.is_empty()
    }

    pub(crate) fn note_assistance(&mut self) {
        self.is_assisted = true;
    }

    /// The version that is running, unless none has loaded yet.
    pub fn game(&self) -> Option<&Game> {
        self.run.as_ref().map(|run| &run.game)
    }

    pub(crate) fn game_mut(&mut self) -> Option<&mut Game> {
        self.run.as_mut().map(|run| &mut run.game)
    }

    pub(crate) fn past(&mut self) -> Option<Past<'_>> {
        let is_edited = self.before_preview.is_some();
        self.run.as_mut().map(|run| Past { game: &mut run.game, history: &run.history, is_edited })
    }

    /// The first tick that has come to go another way since the last call, by a tool, a save or other keys.
    pub(crate) fn take_rewritten_from(&mut self) -> Option<u32> {
        self.run.as_mut()?.history.rewritten_from.take()
    }

    pub(crate) fn prints(&self) -> Option<&Prints> {
        self.run.as_ref().map(|run| &run.prints)
    }

    /// Changes whenever a new run starts, in which an id means another entity.
    pub(crate) fn run_number(&self) -> u64 {
        self.runs
    }

    /// Whether the newest files are not the ones that are running.
    pub(crate) fn has_refused_files(&self) -> bool {
        self.refusal.is_some()
    }

    /// The tick that the game is at, or 0 without a game.
    pub fn tick(&self) -> u32 {
        self.game().map_or(0, Game::tick)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.game().is_some_and(Game::is_over)
    }

    pub(crate) fn packs(&self) -> &Packs {
        &self.packs
    }

    pub(crate) fn replay(&self) -> Option<&Replay> {
        self.run.as_ref().map(|run| &run.history.replay)
    }

    /// The run up to now, and with the tick that failed if the run is waiting at an error.
    pub(crate) fn recording(&self) -> Option<Replay> {
        let Run { game, history, .. } = self.run.as_ref()?;
        let has_failed_tick = self.halt.as_ref().is_some_and(|halt| !halt.is_from_drawing);
        let mut replay = history.replay.clone();
        replay.truncate(game.tick() + u32::from(has_failed_tick));
        if self.before_preview.is_none()
            && let Ok(hash) = game.hash()
        {
            replay.note_hash(game.tick(), hash);
        }
        Some(replay)
    }

    /// Why the newest files are not running, or else why the run has halted.
    pub fn faults(&self) -> Option<&Faults> {
        self.refusal.as_ref().or(self.halt.as_ref().map(|halt| &halt.faults))
    }

    /// Those of the running version.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn warnings(&self) -> &[Fault] {
        &self.warned
    }

    /// Whether the run waits at its last good tick, for a save, a rewind or a restart.
    pub fn is_halted(&self) -> bool {
        self.halt.is_some()
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Changes with every reload and restart.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The memory that the past of this run takes.
    pub fn history_bytes(&self) -> usize {
        self.run.as_ref().map_or(0, |run| run.history.bytes())
    }

    /// Limits the memory for the past of this run. Distant ticks become slower to reach.
    pub fn cap_history(&mut self, bytes: usize) {
        if let Some(run) = &mut self.run {
            run.history.cap = bytes;
        }
    }
}
