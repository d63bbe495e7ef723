//! A session with all around it that needs no window: input, sound, the LED panel, scores and recordings.

use super::Options;
use crate::check::Autopilot;
use crate::cli::{Outcome, tell};
use crate::device::{Controls, Panel, Speaker, Store, Wiring};
use crate::fault::Fault;
use crate::pack::Packs;
use crate::runtime::{Event, Hud, Playback, Replay, Session};
use crate::screens::Notices;
use crate::screens::ui::{ACCENT, GOOD, TEXT};
use std::hash::BuildHasher;
use std::time::Instant;

pub struct Stage {
    pub session: Session,
    pub controls: Controls,
    pub store: Store,
    pub notices: Notices,
    options: Options,
    speaker: Speaker,
    panel: Option<Panel>,
    playback: Option<Playback>,
    /// A recording that waits for its game to load.
    recorded: Option<Replay>,
    /// With the version and tick that its plan is for.
    autopilot: Option<(Autopilot, (u64, u32))>,
    /// The versions that the keys were bound for, and with the tick that was last shown and kept.
    bound: Option<u64>,
    shown: Option<(u64, u32)>,
    kept: Option<(u64, u32)>,
    is_record: bool,
    tick_ms: f64,
}

fn seed(options: &Options) -> u64 {
    // Short enough to read off the screen and type again.
    options.seed.unwrap_or_else(|| std::hash::RandomState::new().hash_one(0) % 1_000_000)
}

fn watched(packs: Packs, options: &Options) -> Session {
    let mut session = Session::open(packs, seed(options));
    session.watch(if options.poll { crate::Watch::Polling } else { crate::Watch::Native });
    session
}

impl Stage {
    pub fn open(options: &Options, packs: Packs, recorded: Option<Replay>) -> Self {
        let options = Options { seed: recorded.as_ref().map(|replay| replay.seed).or(options.seed), ..options.clone() };
        let wiring = Wiring {
            serpentine: options.led_serpentine,
            rotation: options.led_rotate,
            brightness: options.led_brightness,
        };
        let mut stage = Self {
            session: watched(packs, &options),
            controls: Controls::default(),
            store: Store::default(),
            notices: Notices::default(),
            speaker: Speaker::open(),
            panel: options.led.clone().map(|address| Panel::open(address, wiring)),
            playback: None,
            recorded,
            autopilot: options.autopilot.then(Default::default),
            options,
            bound: None,
            shown: None,
            kept: None,
            is_record: false,
            tick_ms: 0.0,
        };
        stage.update(false);
        stage
    }

    pub fn hud(&self) -> Hud {
        Hud { high_score: self.store.saved.high_score, tick_ms: self.tick_ms }
    }

    pub fn say(&mut self, text: String) {
        tell(&text);
        self.notices.add(text, TEXT);
    }

    pub fn warn(&mut self, fault: &Fault) {
        tell(fault);
        self.notices.add(format!("warning: {}", fault.message()), ACCENT);
    }

    pub fn switch(&mut self, packs: Packs) {
        self.keep_run();
        (self.session, self.playback, self.recorded) = (watched(packs, &self.options), None, None);
        (self.bound, self.shown, self.kept, self.is_record) = (None, None, None, false);
        self.autopilot = self.options.autopilot.then(Default::default);
    }

    pub fn restart(&mut self) {
        self.keep_run();
        self.session.restart(seed(&self.options));
        self.is_record = false;
        self.controls.latch.forget_taps();
    }

    pub fn rebind(&mut self) {
        self.bound = None;
    }

    pub fn is_done(&self) -> bool {
        self.options.ticks.zip(self.session.game()).is_some_and(|(ticks, game)| game.tick() >= ticks || game.is_over())
    }

    /// Whether the run depends on someone being at the keys.
    pub fn needs_player(&self) -> bool {
        self.session.is_running() && self.playback.is_none() && self.autopilot.is_none()
    }

    pub fn replay_has_ended(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| self.session.tick() == playback.replay.ticks())
    }

    /// Plays one tick, with the input of the replay, the autopilot or the player.
    pub fn tick(&mut self) {
        if !self.session.is_running() || self.is_done() || (self.options.no_window && self.replay_has_ended()) {
            return;
        }
        let (mut held, now, has_tools) =
            (self.controls.latch.take(), (self.session.version(), self.session.tick()), self.session.has_tools());
        if let Some((input, tools)) = self.playback.as_ref().and_then(|playback| playback.at(now.1 + 1)) {
            held = input.buttons;
            tools.into_iter().for_each(|tool| self.session.use_tool(tool));
        } else if let Some(((autopilot, planned_for), game)) = self.autopilot.as_mut().zip(self.session.game_mut()) {
            if *planned_for != now {
                *autopilot = Autopilot::default();
            }
            (held, *planned_for) = (autopilot.steer(game), (now.0, if has_tools { 0 } else { now.1 + 1 }));
        }
        let started = Instant::now();
        self.session.step(held);
        self.tick_ms += (started.elapsed().as_secs_f64() * 1000.0 - self.tick_ms) * 0.05;
        let compared =
            self.playback.as_mut().zip(self.session.game()).and_then(|(playback, game)| playback.compare(game).ok()?);
        compared.into_iter().for_each(|divergence| self.say(format!("warning: {divergence}")));
    }

    /// Call once a frame. Sound is heard only while time runs forward.
    pub fn update(&mut self, is_audible: bool) {
        self.session.poll(crate::Clock::TICK);
        if self.bound.replace(self.session.version()) != Some(self.session.version()) {
            self.take_up_game();
        }
        self.sound(is_audible);
        self.light_panel();
        if self.session.is_running() {
            self.kept = None
        } else {
            self.keep_run()
        }
        for event in self.session.take_events() {
            match event {
                Event::Failed(faults) => tell(faults),
                Event::Warning(fault) => self.warn(&fault),
                Event::Notice(text) => self.say(text),
                Event::Reloaded(files) => {
                    let text = format!("reloaded {}", crate::fault::shorten(&files.join(", "), 200));
                    tell(&text);
                    self.notices.add(text, GOOD);
                }
            }
        }
        std::mem::take(&mut self.store.troubles).iter().for_each(|fault| self.warn(fault));
    }

    fn take_up_game(&mut self) {
        let Some(game) = self.session.game() else { return };
        if !self.store.is_for(game.sources()) {
            self.store = Store::open(Store::folder().as_deref(), game.sources());
        }
        self.controls.bind(game, &self.store.saved);
        self.playback.iter_mut().for_each(|playback| playback.replay.adopt(game));
        let mismatch =
            self.recorded.take().and_then(|replay| self.playback.insert(Playback::new(replay, game)).mismatch.take());
        mismatch.into_iter().for_each(|note| self.say(note));
    }

    fn sound(&mut self, is_audible: bool) {
        if self.speaker.has_failed() {
            tell("note: there is no audio device, so the game is silent");
        }
        let (Some(game), saved, mut mixer) = (self.session.game(), &self.store.saved, self.speaker.mixer()) else {
            return;
        };
        let sounds = &game.content.sounds;
        mixer.volume = if saved.muted { 0.0 } else { (f32::from(saved.volume) / 100.0).powi(2) };
        mixer.music_paused = !is_audible || !self.session.is_running();
        mixer.set_music(game.world().globals.music.map(|sound| &sounds[sound]));
        game.take_sounds().into_iter().for_each(|sound| mixer.play(&sounds[sound]));
        if !is_audible {
            mixer.stop_effects();
        }
    }

    fn light_panel(&mut self) {
        let (Some(panel), now) = (&self.panel, Some((self.session.version(), self.session.tick()))) else { return };
        // WLED goes back to its own effects if it hears nothing, so a still picture is sent again too.
        if std::mem::replace(&mut self.shown, now) != now || panel.is_idle() {
            let hud = self.hud();
            self.session.picture(hud).into_iter().for_each(|picture| panel.show(picture));
        }
        panel.trouble().into_iter().for_each(|trouble| self.say(trouble));
    }

    fn is_fair(&self) -> bool {
        !self.session.is_assisted() && self.playback.is_none() && self.autopilot.is_none()
    }

    pub fn score_line(&self) -> String {
        let remark = match () {
            () if !self.is_fair() => "with help, so it does not count".to_owned(),
            () if self.is_record => "a new best!".to_owned(),
            () => format!("best {}", self.store.saved.high_score),
        };
        format!("score {}, {remark}", self.session.game().map_or(0.0, |game| game.score()))
    }

    /// Stores the score and the replay of the run so far.
    fn keep_run(&mut self) {
        if let Err(fault) = self.try_keep_run() {
            self.warn(&fault.warning());
        }
    }

    fn try_keep_run(&mut self) -> Result<(), Fault> {
        let now = Some((self.session.version(), self.session.tick()));
        let is_new = std::mem::replace(&mut self.kept, now) != now;
        let Some(recording) =
            is_new.then(|| self.session.recording()).flatten().filter(|recording| recording.ticks() > 0)
        else {
            return Ok(());
        };
        let score = self.session.game().map_or(0.0, |game| game.score());
        if self.is_fair() && score > self.store.saved.high_score {
            self.is_record = true;
            self.store.update(|saved| saved.high_score = saved.high_score.max(score));
        }
        // Watching the last run must not replace it.
        if let Some(folder) =
            Store::folder().filter(|folder| self.playback.is_none() && std::fs::create_dir_all(folder).is_ok())
        {
            let path = folder.join("last-run.replay");
            match recording.save(&path) {
                Ok(()) if self.session.is_halted() => {
                    tell(format!("note: the run up to this error is kept in {}", path.display()))
                }
                Ok(()) => {}
                Err(fault) => self.warn(&fault.warning()),
            }
        }
        self.options.record.iter().try_for_each(|path| recording.save(path))
    }

    pub fn finish(&mut self) -> Outcome {
        (self.panel, self.kept) = (None, None);
        Ok(self.try_keep_run()?)
    }
}
