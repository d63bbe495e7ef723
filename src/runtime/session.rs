//! A game that is played while its files change. No save and no error costs the run.

use super::history::History;
use super::{Game, Hud, Replay, Tool};
use crate::content::Picture;
use crate::fault::{Fault, Faults};
use crate::limits;
use crate::pack::{Change, Packs, SETTLE, Sources, Watcher};
use crate::render::{Frame, rasterise};
use crate::world::TickInput;
use std::sync::Arc;
use std::time::Instant;

/// Something that the designer should hear of.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Reloaded(Vec<String>),
    Notice(String),
    Warning(Fault),
    Failed(Faults),
}

struct Run {
    game: Game,
    history: History,
}

pub struct Session {
    packs: Packs,
    seed: u64,
    run: Option<Run>,
    watcher: Option<Watcher>,
    newest: Result<Arc<Sources>, Faults>,
    /// Why the newest files are not the ones that are running.
    refusal: Option<Faults>,
    /// The error that the run is waiting at, and whether it came from drawing.
    halt: Option<(Faults, bool)>,
    /// A version that would cost the world something, kept back in case it is half a save.
    doubted: Option<(Game, Vec<String>, Instant)>,
    tools: Vec<Tool>,
    events: Vec<Event>,
    warned: Vec<Fault>,
    version: u64,
    is_assisted: bool,
}

impl Session {
    /// A game that cannot load is not an error here: it starts when its files are mended.
    pub fn open(packs: Packs, seed: u64) -> Self {
        let newest = Sources::read(&packs).map(Arc::new);
        let (tools, events, warned) = Default::default();
        let mut session = Self {
            packs,
            seed,
            run: None,
            watcher: None,
            newest,
            refusal: None,
            halt: None,
            doubted: None,
            tools,
            events,
            warned,
            version: 0,
            is_assisted: false,
        };
        session.load_newest(Vec::new());
        session.events.retain(|event| !matches!(event, Event::Reloaded(_)));
        session
    }

    /// From now on, [`poll`](Self::poll) takes up every save.
    pub fn watch(&mut self, by_polling: bool) {
        let watcher = Watcher::start(self.packs.clone(), self.newest.clone(), by_polling);
        if !by_polling && !watcher.is_native() {
            self.events.push(Event::Notice("native file watching is not available, so files are polled".to_owned()));
        }
        self.watcher = Some(watcher);
    }

    /// Call between ticks.
    pub fn poll(&mut self) {
        if let Some(Change { sources, files }) = self.watcher.as_ref().and_then(Watcher::change) {
            self.newest = sources;
            self.load_newest(files);
        } else if let Some((game, files, _)) = self.doubted.take_if(|(.., since)| since.elapsed() >= SETTLE) {
            self.swap_in(game, files);
        }
    }

    /// Reads the files now, and takes them as they are.
    pub fn reload(&mut self) {
        self.newest = Sources::read(&self.packs).map(Arc::new);
        self.load_newest(Vec::new());
        if let Some((game, files, _)) = self.doubted.take() {
            self.swap_in(game, files);
        }
    }

    fn load_newest(&mut self, files: Vec<String>) {
        self.doubted = None;
        match self.newest.clone().and_then(|sources| Game::unstarted(&sources, false)) {
            Err(faults) => self.refuse(faults),
            Ok(game) if self.losses(&game).is_empty() => self.swap_in(game, files),
            Ok(game) => self.doubted = Some((game, files, Instant::now())),
        }
    }

    fn losses(&self, newer: &Game) -> Vec<String> {
        self.game().filter(|old| old.tick() > 0).map_or(Vec::new(), |old| old.world().losses(&newer.content.schema))
    }

    fn refuse(&mut self, faults: Faults) {
        self.events.push(Event::Failed(faults.clone()));
        self.refusal = Some(faults);
    }

    fn swap_in(&mut self, game: Game, files: Vec<String>) {
        let losses = self.losses(&game);
        let swapped = match &mut self.run {
            Some(run) if run.game.tick() > 0 || run.history.replay.ticks() > 1 => run.carry_over(game),
            _ => Run::start(&self.packs, game, self.seed).map(|run| self.run = Some(run)),
        };
        if let Err(fault) = swapped {
            return self.refuse(fault.into());
        }
        (self.refusal, self.halt, self.version) = (None, None, self.version + 1);
        self.events.push(Event::Reloaded(files));
        self.events.extend(losses.into_iter().map(Event::Notice));
        self.warned.clear();
        self.warn(self.game().map_or(Vec::new(), |game| game.warnings().to_vec()));
    }

    fn warn(&mut self, mut warnings: Vec<Fault>) {
        warnings.retain(|warning| !self.warned.contains(warning));
        self.events.extend(warnings.iter().cloned().map(Event::Warning));
        self.warned.extend(warnings);
    }

    /// Starts a new run. A version that could not take over the old world gets another chance.
    pub fn restart(&mut self, seed: u64) {
        (self.seed, self.halt, self.version) = (seed, None, self.version + 1);
        self.tools.clear();
        self.is_assisted = false;
        if self.doubted.take().is_some() || self.refusal.is_some() {
            let fresh = self.newest.clone().and_then(|sources| Game::unstarted(&sources, false));
            if let Ok(Ok(run)) = fresh.map(|game| Run::start(&self.packs, game, seed)) {
                (self.run, self.refusal) = (Some(run), None);
                return;
            }
        }
        match self.run.take().map(|run| Run::start(&self.packs, run.game, seed)) {
            Some(Err(fault)) => self.refuse(fault.into()),
            started => self.run = started.and_then(Result::ok),
        }
    }

    /// Runs `act` on the run, and halts at its error. Says whether it ran and went well.
    fn attempt(&mut self, act: impl FnOnce(&mut History, &mut Game) -> Result<(), Fault>) -> bool {
        let Some(Run { game, history }) = &mut self.run else { return false };
        let result = act(history, game);
        if let Err(fault) = &result {
            self.events.push(Event::Failed(fault.clone().into()));
            self.halt = Some((fault.clone().into(), false));
        }
        result.is_ok()
    }

    /// Whether a tick can be played.
    pub fn is_running(&self) -> bool {
        self.halt.is_none() && self.game().is_some_and(|game| !game.is_over())
    }

    /// Plays a new tick, if one can be played.
    pub fn step(&mut self, held: u64) -> bool {
        self.step_with(TickInput::holding(held))
    }

    /// As [`step`](Self::step), with every kind of input.
    pub(crate) fn step_with(&mut self, input: TickInput) -> bool {
        let tools = if self.is_running() { std::mem::take(&mut self.tools) } else { return false };
        let played = self.attempt(|history, game| history.play(game, input, tools));
        if let Some(game) = self.game().filter(|game| game.tick().is_multiple_of(60) || game.is_over()) {
            self.warn(game.hidden_state());
        }
        played
    }

    /// Plays the next tick with the input that was recorded for it, or else with the last one.
    pub fn step_recorded(&mut self) -> bool {
        if !self.tools.is_empty() {
            return self.step_with(self.replay().map(|replay| replay.input(self.tick() + 1)).unwrap_or_default());
        }
        self.is_running() && self.attempt(History::play_recorded)
    }

    /// Goes to any tick that has been played, also after game over or an error.
    pub fn seek(&mut self, tick: u32) {
        (self.halt, self.is_assisted) = (None, true);
        self.attempt(|history, game| history.go_back(game, tick.min(history.replay.ticks())));
    }

    /// Makes the present quick to come back to, and exact even under other scripts.
    pub(crate) fn bookmark(&mut self) {
        self.attempt(|history, game| history.keep(game));
    }

    /// Pictures of the last `ticks`, one in `every`, played again under the current scripts.
    pub(crate) fn clip(&mut self, ticks: u32, every: u32, hud: Hud) -> Result<Vec<Picture>, Fault> {
        let Some(Run { game, history }) = &mut self.run else { return Ok(Vec::new()) };
        let (now, mut pictures) = (game.tick(), Vec::new());
        history.keep(game)?;
        game.trial(|game| {
            history.go_back(game, now.saturating_sub(ticks))?;
            loop {
                if (now - game.tick()).is_multiple_of(every) {
                    pictures.push(game.picture(hud)?);
                }
                if game.tick() >= now || game.is_over() {
                    return Ok(());
                }
                history.replay.play_tick(game)?;
            }
        })
        .and_then(|()| history.keep(game))?;
        Ok(pictures)
    }

    /// Uses a tool before the next tick.
    pub(crate) fn use_tool(&mut self, tool: Tool) {
        self.tools.push(tool);
        self.is_assisted = true;
    }

    /// Whether a tool is waiting for the next tick.
    pub(crate) fn has_tools(&self) -> bool {
        !self.tools.is_empty()
    }

    /// Whether this run has been rewound or otherwise helped, so that its score does not count.
    pub(crate) fn is_assisted(&self) -> bool {
        self.is_assisted
    }

    pub(crate) fn note_assistance(&mut self) {
        self.is_assisted = true;
    }

    /// The game's own pixels.
    pub(crate) fn picture(&mut self, hud: Hud) -> Option<Picture> {
        let mut frame = Frame::default();
        self.draw(&mut frame, 1.0, hud);
        self.game().map(|game| rasterise(&frame, game.atlas()))
    }

    /// Composes a frame. Once `on_draw` has failed, it is left out until something changes.
    pub(crate) fn draw(&mut self, frame: &mut Frame, blend: f64, hud: Hud) {
        match (&mut self.run, &self.halt) {
            (None, _) => {}
            (Some(Run { game, .. }), Some((_, true))) => {
                frame.compose(&game.world(), &game.content, game.atlas(), &mut Default::default(), 1.0);
            }
            _ => {
                if !self.attempt(|_, game| game.draw(frame, blend, hud)) {
                    self.halt.iter_mut().for_each(|(_, from_drawing)| *from_drawing = true);
                }
            }
        }
    }

    pub fn game(&self) -> Option<&Game> {
        self.run.as_ref().map(|run| &run.game)
    }

    pub(crate) fn game_mut(&mut self) -> Option<&mut Game> {
        self.run.as_mut().map(|run| &mut run.game)
    }

    /// The game, for experiments that put it back as it was, and what has been recorded of it.
    pub(crate) fn game_and_replay(&mut self) -> Option<(&mut Game, &Replay)> {
        self.run.as_mut().map(|run| (&mut run.game, &run.history.replay))
    }

    pub fn tick(&self) -> u32 {
        self.game().map_or(0, Game::tick)
    }

    pub(crate) fn packs(&self) -> &Packs {
        &self.packs
    }

    pub(crate) fn replay(&self) -> Option<&Replay> {
        self.run.as_ref().map(|run| &run.history.replay)
    }

    /// The run up to now, and with the tick that failed if it is waiting at an error.
    pub(crate) fn recording(&self) -> Option<Replay> {
        let (game, mut replay) = (self.game()?, self.replay()?.clone());
        replay.truncate(game.tick() + u32::from(matches!(self.halt, Some((_, false)))));
        replay.note_hash(game.tick(), game.hash().ok()?);
        Some(replay)
    }

    /// What the error panel shows.
    pub fn faults(&self) -> Option<&Faults> {
        self.refusal.as_ref().or(self.halt.as_ref().map(|(faults, _)| faults))
    }

    pub fn is_halted(&self) -> bool {
        self.halt.is_some()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Changes with every reload and restart.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn history_bytes(&self) -> usize {
        self.run.as_ref().map_or(0, |run| run.history.bytes())
    }

    pub fn cap_history(&mut self, bytes: usize) {
        self.run.iter_mut().for_each(|run| run.history.cap = bytes);
    }
}

impl Run {
    fn start(packs: &Packs, mut game: Game, seed: u64) -> Result<Self, Fault> {
        game.restart(seed)?;
        Ok(Self { history: History::new(Replay::begin(packs, &game), &game, limits::HISTORY_BYTES)?, game })
    }

    /// All or nothing: the newer version takes a copy of the world, and must manage a tick and a draw on it.
    fn carry_over(&mut self, mut newer: Game) -> Result<(), Fault> {
        let old = &self.game;
        newer.take_over(old, self.history.replay.input(old.tick() + 1))?;
        self.history.drop_keyframes_after(newer.tick());
        self.history.keep(&newer)?;
        self.history.replay.note_reload(&newer);
        self.game = newer;
        Ok(())
    }
}
