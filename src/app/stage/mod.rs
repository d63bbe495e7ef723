//! Connects a session to its host: keys to input, events to the log, and runs to the records. It knows nothing of
//! modes or screens.

mod captures;
mod panel;
mod sound;

use super::progress::ProgressFiles;
use super::records::{Records, is_fair};
use super::{Config, Host, InputSource};
use crate::device::{Controls, Device, MenuGuard};
use crate::fault::{Fault, FaultKind, shorten};
use crate::pack::{Packs, Setup};
use crate::runtime::{Event, FastForward, Game, Hud, Session, Tool};
use crate::screens::ui::{ACCENT, GOOD, TEXT};
use crate::screens::{Catalog, Notices, Situation};
use crate::storage::{OtherProgress, Settings};
use crate::system::IS_BROWSER;
use panel::OnPanel;
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

/// A script may count every tick in `saved`, and each write waits for the disk.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// The share that the newest tick has in the average time of a tick.
const TICK_TIME_SMOOTHING: f64 = 0.05;

/// A tick under one version of the scripts.
#[derive(Clone, Copy, PartialEq)]
struct Moment {
    version: u64,
    tick: u32,
}

/// How far the stage has followed its session.
#[derive(Default)]
struct Followed {
    /// The version that the keys, the records and the input source are set up for.
    version: Option<u64>,
    on_panel: OnPanel,
    /// Where the run stood when it was kept, if it has not moved since.
    kept: Option<Moment>,
    is_new_best: bool,
}

pub struct Stage {
    pub config: Config,
    host: Host,
    pub session: Session,
    /// The run that a change of mods has ended. It goes on if that change has to be taken back.
    interrupted: Option<Session>,
    pub catalog: Catalog,
    pub controls: Controls,
    menu_guard: MenuGuard,
    pub records: Records,
    progress: Rc<ProgressFiles>,
    since_progress_stored: Duration,
    pub notices: Notices,
    /// Whether the menu shows the volumes.
    pub is_setting_volume: bool,
    followed: Followed,
    tick_ms: f64,
}

fn next_seed(config: &Config, host: &Host) -> u64 {
    config.seed.unwrap_or_else(host.pick_seed)
}

fn open_session(packs: Packs, config: &Config, host: &Host, progress: &Rc<ProgressFiles>) -> Session {
    let mut session = Session::open_with(packs, next_seed(config, host), Some(progress.clone()));
    session.watch(host.watch);
    session
}

impl Stage {
    pub fn open(mut config: Config, host: Host) -> Self {
        if let Some(replay) = config.input.replay() {
            config.seed = Some(replay.seed);
        }
        let progress = Rc::new(ProgressFiles::new(host.storage.clone()));
        let is_exported = config.release.is_some();
        let mut catalog =
            Catalog::new(config.packs.clone(), is_exported, host.local_mods.clone(), host.storage.clone());
        // A replay names its own mods.
        let takes_chosen_mods = config.allowed().mods && !config.input.is_replay();
        let packs = if takes_chosen_mods { catalog.as_last_played(&config.packs.game) } else { config.packs.clone() };
        let mut stage = Self {
            session: open_session(packs, &config, &host, &progress),
            interrupted: None,
            catalog,
            menu_guard: MenuGuard::default(),
            progress,
            since_progress_stored: Duration::ZERO,
            controls: Controls::default(),
            records: Records::new(host.storage.clone(), config.record.clone()),
            notices: Notices::default(),
            is_setting_volume: false,
            followed: Followed::default(),
            tick_ms: 0.0,
            config,
            host,
        };
        stage.update(Duration::ZERO, false);
        stage
    }

    fn moment(&self) -> Moment {
        Moment { version: self.session.version(), tick: self.session.tick() }
    }

    pub fn stopwatch(&self) -> fn() -> Duration {
        self.host.stopwatch
    }

    pub fn now(&self) -> Duration {
        (self.host.stopwatch)()
    }

    pub fn hud(&self) -> Hud {
        Hud { high_score: self.records.high_score(), tick_ms: self.tick_ms, free_view: None }
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation {
            packs: self.session.packs(),
            loaded: self.session.game().map(|game| (&**game.sources(), &game.content.conflicts[..])),
            catalog: &self.catalog,
            settings: self.records.settings(),
            controls: &self.controls,
            is_in_a_run: self.is_in_a_run(),
            takes_mods: self.config.allowed().mods,
            has_tools: self.config.allowed().tools,
        }
    }

    /// A game's own title screen is no run yet.
    fn is_in_a_run(&self) -> bool {
        let is_at_the_title = |game: &Game| {
            game.menu().is_some()
                && game.world().depth() == 0
                && game.world().globals.scene == game.content.game.first_scene
        };
        self.session.is_running() && self.session.tick() > 0 && !self.session.game().is_some_and(is_at_the_title)
    }

    pub fn open_folder(&self, folder: &Path) -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        (self.host.open_folder)(folder)
    }

    pub fn open_in_editor(&self, file: &Path, line: u32) -> Result<(), String> {
        (self.host.open_in_editor)(file, line)
    }

    pub fn has_panel(&self) -> bool {
        self.host.panel.is_some()
    }

    pub fn is_live(&self) -> bool {
        self.config.input.is_live()
    }

    /// Whether a run that is limited to some ticks has ended.
    pub fn is_done(&self) -> bool {
        let (Some(limit), Some(game)) = (self.config.ticks, self.session.game()) else { return false };
        game.tick() >= limit || game.is_over()
    }

    pub fn replay_has_ended(&self) -> bool {
        self.config.input.ends_at(self.session.tick())
    }

    pub fn score_line(&self) -> String {
        let remark = if !is_fair(&self.session, &self.config.input) {
            "with help, so it does not count".to_owned()
        } else if self.followed.is_new_best {
            "a new best!".to_owned()
        } else {
            format!("best {}", self.records.high_score())
        };
        format!("score {}, {remark}", self.session.game().map_or(0.0, |game| game.score()))
    }

    pub fn log(&self, message: impl Display) {
        self.host.log.write(message);
    }

    /// In the log and on the screen.
    fn announce(&mut self, text: String) {
        self.log(&text);
        self.notices.add(text, TEXT);
    }

    pub fn warn(&mut self, fault: &Fault) {
        self.log(fault);
        self.notices.add(format!("warning: {}", fault.message()), ACCENT);
    }

    /// Ends the run, and plays other packs.
    pub fn switch(&mut self, mut packs: Packs) {
        if self.config.input.is_replay() {
            packs.setup.saved = None;
        }
        self.session.hand_over_progress();
        let mut session = open_session(packs.clone(), &self.config, &self.host, &self.progress);
        // `--at` or `--set` may name something of a mod that has just been switched off.
        let is_misused = session.faults().is_some_and(|faults| faults.0[0].kind() == FaultKind::Usage);
        let drops_setup = is_misused && !packs.setup.is_empty();
        if drops_setup {
            session =
                open_session(Packs { setup: Setup::default(), ..packs }, &self.config, &self.host, &self.progress);
        }
        if drops_setup {
            self.announce("--scene, --saved, --at and --set are left out, since they do not fit these mods".to_owned());
        }
        let is_worth_keeping =
            self.is_in_a_run() && self.is_live() && session.packs().game == self.session.packs().game;
        self.interrupted = Some(self.take_session(session)).filter(|_| is_worth_keeping);
    }

    #[cfg(target_arch = "wasm32")]
    pub fn begin_run(&mut self, packs: Packs, replay: Option<crate::runtime::Replay>) {
        self.session.hand_over_progress();
        self.config.seed = replay.as_ref().map(|replay| replay.seed);
        let setup = replay.as_ref().map(|replay| replay.setup.clone()).unwrap_or_default();
        self.take_session(open_session(Packs { setup, ..packs }, &self.config, &self.host, &self.progress));
        self.config.input = InputSource::replay_or_live(replay);
        self.followed = Followed::default();
        self.follow_version();
    }

    /// Goes back to the run that the last change of mods has ended, if it was played with these packs. Says whether it was.
    pub fn resume_interrupted(&mut self, packs: &Packs) -> bool {
        let session = self.interrupted.take().filter(|session| session.packs() == packs);
        session.map(|session| self.take_session(session)).is_some()
    }

    /// Gives the one that was there.
    fn take_session(&mut self, session: Session) -> Session {
        self.session.hand_over_progress();
        self.keep_run();
        let old = std::mem::replace(&mut self.session, session);
        self.followed = Followed::default();
        if self.config.input.is_replay() {
            self.config.input = InputSource::Live;
        }
        self.follow_version();
        old
    }

    pub fn restart(&mut self) {
        self.keep_run();
        // A replay brings its own tools.
        let stays_unhurtable = self.is_unhurtable() && !self.config.input.is_replay();
        self.session.restart(next_seed(&self.config, &self.host));
        if stays_unhurtable {
            self.make_unhurtable();
        }
        self.followed.is_new_best = false;
        self.controls.forget_taps();
        self.follow_version();
    }

    pub fn is_unhurtable(&self) -> bool {
        self.session.game().is_some_and(|game| game.is_unhurtable())
    }

    pub fn make_unhurtable(&mut self) {
        self.session.preview_tool(Tool::Unhurtable(true));
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        self.records.change(change);
        self.bind_keys();
    }

    /// Call when the settings, the keyboard's layout or the device in hand have changed.
    pub fn bind_keys(&mut self) {
        if let Some(game) = self.session.game() {
            self.controls.bind(game, self.records.settings());
            game.name_keys(self.controls.key_names());
        }
    }

    /// Plays one tick, if the run goes on.
    pub fn tick(&mut self) {
        let has_ended = self.is_done() || (self.config.is_unattended && self.replay_has_ended());
        if has_ended || !self.session.is_running() {
            return;
        }
        let Some(game) = self.session.game_mut() else { return };
        let mut input = self.controls.take_input();
        let menu = game.menu().map(|_| game.content.game.inputs.menu);
        input.buttons = self.menu_guard.let_through(input.buttons, menu, self.controls.device() == Device::Touch);
        let turn = self.config.input.next(game, input);
        for tool in turn.tools {
            self.session.use_tool(tool);
        }
        if self.session.has_tools() {
            self.config.input.forget_plan();
        }

        let started = self.now();
        if self.is_live() {
            self.session.step_live(turn.input);
        } else {
            self.session.step_with(turn.input);
        }
        let milliseconds = self.now().saturating_sub(started).as_secs_f64() * 1000.0;
        self.tick_ms += (milliseconds - self.tick_ms) * TICK_TIME_SMOOTHING;

        self.keep_earlier_score();

        // A world that cannot be hashed is not compared.
        if let Some(game) = self.session.game()
            && let Ok(Some(warning)) = self.config.input.compare(game)
        {
            self.announce(warning);
        }
    }

    /// A script's `restart` ends a run without stopping the session.
    fn keep_earlier_score(&mut self) {
        let Some(best) = self.session.game().map(|game| game.world().globals.flow.earlier_best) else { return };
        if best > self.records.high_score() && is_fair(&self.session, &self.config.input) {
            self.records.raise_high_score(best);
        }
    }

    /// Call once a frame, after the ticks.
    pub fn update(&mut self, elapsed: Duration, is_audible: bool) {
        self.notices.age(elapsed);
        self.session.poll(elapsed);
        self.follow_version();
        self.play_sounds(is_audible, self.is_setting_volume);
        self.host.speaker.feed();
        if !IS_BROWSER {
            self.light_panel(elapsed);
        }
        if self.session.is_running() {
            self.followed.kept = None;
        } else {
            self.keep_run();
        }
        self.records.update(elapsed);
        self.since_progress_stored = self.since_progress_stored.saturating_add(elapsed);
        if self.since_progress_stored >= PROGRESS_INTERVAL {
            self.since_progress_stored = Duration::ZERO;
            self.progress.retry();
            self.session.hand_over_changed_progress();
        }
        self.report();
    }

    /// The versions of this game's progress that were kept beside the one that is being played.
    pub fn other_progress(&mut self) -> Vec<OtherProgress> {
        self.session.hand_over_progress();
        self.session.game().map_or(Vec::new(), |game| self.progress.of(game).other_versions())
    }

    /// Has the next run begin from one of those.
    pub fn go_back_to(&mut self, file_name: &str) {
        self.session.hand_over_progress();
        if let Some(game) = self.session.game() {
            self.progress.of(game).go_back_to(file_name);
        }
    }

    fn store_progress(&mut self) {
        self.progress.retry();
        self.session.hand_over_progress();
    }

    /// Sets up whatever depends on the scripts, if they have changed.
    fn follow_version(&mut self) {
        let version = Some(self.session.version());
        let Some(game) = self.session.game().filter(|_| self.followed.version != version) else { return };
        self.followed.version = version;
        self.records.select(game.sources());
        self.controls.bind(game, self.records.settings());
        game.name_keys(self.controls.key_names());
        if let Some(mismatch) = self.config.input.attach(game) {
            self.announce(mismatch);
        }
        if self.session.tick() == 0 && self.config.input.is_live() {
            match self.fast_forward() {
                Ok(fast_forward) => fast_forward.into_iter().for_each(|it| self.session.fast_forward(it)),
                Err(fault) => self.warn(&fault.warning()),
            }
        }
    }

    /// What `--play-to` asks of a new run.
    pub fn fast_forward(&self) -> Result<Option<FastForward>, Fault> {
        let wanted = self.session.game().zip(self.config.play_to.as_ref());
        wanted.map(|(game, (owner, phase))| FastForward::of_type(game, owner, phase)).transpose()
    }

    /// Passes on what the session, the records and the captures have to say.
    fn report(&mut self) {
        for event in self.session.take_events() {
            match event {
                Event::Failed(faults) => {
                    // A green "reloaded" above an error would say that all is well.
                    self.notices.take_back(GOOD);
                    self.log(faults);
                }
                // A player can do nothing about it, but one who writes a mod will look in the terminal.
                Event::Warning(fault) if !self.config.allowed().tools => {
                    if self.config.allowed().mods {
                        self.log(fault);
                    }
                }
                Event::Warning(fault) => self.warn(&fault),
                Event::Notice(text) => self.announce(text),
                Event::Reloaded(files) => {
                    let files = if files.is_empty() { "the files as they were".to_owned() } else { files.join(", ") };
                    let text = format!("reloaded {}", shorten(&files, 200));
                    self.log(&text);
                    self.notices.add(text, GOOD);
                }
            }
        }
        for fault in self.records.take_warnings().into_iter().chain(self.progress.take_warnings()) {
            self.warn(&fault);
        }
        for report in self.host.captures.take_reports() {
            self.announce_capture(report);
        }
    }

    /// Stores the score and the replay of the run so far, unless that has been done.
    fn keep_run(&mut self) {
        let now = Some(self.moment());
        if self.followed.kept == now {
            return;
        }
        self.followed.kept = now;
        let kept = self.records.keep_run(&self.session, &self.config.input);
        self.followed.is_new_best |= kept.is_new_best;
        if let Some(path) = kept.last_run_path
            && self.session.is_halted()
        {
            self.log(format!("note: the run up to this error is kept in {}", path.display()));
        }
        if let Err(fault) = self.records.write_recording() {
            self.warn(&fault.warning());
        }
    }

    /// Stores what a run has earned so far, and plays on. A browser's tab may go away without another frame.
    #[cfg(target_arch = "wasm32")]
    pub fn store_now(&mut self) {
        self.keep_run();
        self.store_progress();
    }

    pub fn finish(&mut self) -> Result<(), Fault> {
        self.session.keep_tools();
        self.records.keep_run(&self.session, &self.config.input);
        let recorded = self.records.finish();
        self.store_progress();
        self.report();
        for report in self.host.captures.finish() {
            self.announce_capture(report);
        }
        // Dropping the panel sends its last picture.
        self.host.panel = None;
        recorded
    }
}
