//! `moonbox sim`.

use super::SetupOptions;
use super::debugging::{DebugOptions, Questions};
use super::files::{open_replay, save, save_replay};
use super::outcome::{Failure, Outcome, log, log_all, print};
use super::pack_options::PackOptions;
use super::scripted_input::{InputOptions, ScriptedInput};
use super::setup::parse_at;
use crate::app::InputSource;
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::limits;
use crate::render::{Frame, Gif, PaintBudget, png};
use crate::runtime::{FastForward, Game, History, Hud, Replay, Tool};
use crate::world::TickInput;
use clap::{Args, value_parser};
use std::path::PathBuf;

/// Ten minutes: where a game that never ends stops, if no `--ticks` is given.
const DEFAULT_TICKS: u32 = 36_000;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    #[command(flatten)]
    setup: SetupOptions,
    /// Play on quickly and unhurt until the oldest of a type is in a phase, spawning one if there is none
    #[arg(long, value_name = "TYPE:PHASE", value_parser = parse_at, conflicts_with = "replay")]
    play_to: Option<(String, String)>,
    /// The seed of the random numbers [default: 1]
    #[arg(long, conflicts_with = "replay")]
    seed: Option<u64>,
    /// Stop after this many ticks, if the game is not over by then [default: 36000, or the replay's length]
    #[arg(long, value_parser = value_parser!(u32).range(..=limits::REPLAY_TICKS as i64))]
    ticks: Option<u32>,
    #[command(flatten)]
    input: InputOptions,
    /// Play the inputs of a recorded run
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Record the run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Also list every entity's fields
    #[arg(long)]
    entities: bool,
    /// Also say where the time went, and which callbacks were translated
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    debug: DebugOptions,
    /// Save the last tick as a picture
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Save the run as a clip
    #[arg(long, value_name = "FILE.gif")]
    gif: Option<PathBuf>,
    /// Begin the clip at this tick
    #[arg(long, value_name = "TICK", default_value_t = 0, requires = "gif")]
    gif_from: u32,
    /// Enlarge the picture and the clip
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=16))]
    scale: u8,
}

fn check_scale(game: &Game, scale: u8) -> Result<(), Fault> {
    let size = game.content.game.size;
    let most = limits::SCREEN_SIDE;
    if size.x.max(size.y) * f64::from(scale) > most as f64 {
        return Err(Fault::new(format!("--scale would make the picture more than {most} pixels a side")));
    }
    Ok(())
}

pub fn run(options: &Options) -> Outcome {
    let replay = open_replay(options.replay.as_deref())?;
    if replay.is_none() {
        options.packs.require_game()?;
    }
    let packs = options.setup.added_to(options.packs.packs(replay.as_ref())?, replay.as_ref())?;
    let seed = replay.as_ref().map(|replay| replay.seed).or(options.seed).unwrap_or(1);
    let ticks = options.ticks.or(replay.as_ref().map(Replay::ticks)).unwrap_or(DEFAULT_TICKS);
    let mut game = Game::load(&packs, seed)?;
    log_all(game.warnings());
    let input = ScriptedInput::new(&options.input, &game).map_err(Failure::Usage)?;
    if replay.is_none() {
        game.check_saved_names(&game.saved_at_start).map_err(Failure::Usage)?;
    }
    check_scale(&game, options.scale).map_err(Failure::Usage)?;
    let mut source = InputSource::replay_or_live(replay);
    log_all(source.attach(&game));

    if options.profile {
        game.start_profile();
    }
    let questions = Questions::new(&options.debug, &game)?;
    let fast_forward =
        options.play_to.as_ref().map(|(owner, phase)| FastForward::of_type(&game, owner, phase)).transpose()?;
    let is_recorded = options.record.is_some() || questions.need_the_past();
    let history = is_recorded.then(|| History::new(Replay::begin(&packs, &game), &game, limits::HISTORY_BYTES));
    let tools = Vec::new();
    let mut simulation = Simulation {
        options,
        game,
        input,
        source,
        history,
        questions,
        tools,
        clip: Gif::default(),
        frame: Frame::default(),
    };
    let played = simulation.play(fast_forward, ticks);
    // A run that failed is the one most worth keeping.
    simulation.save_recording(played.is_ok())?;
    played.map_err(|fault| fault.with_note(format!("in tick {}", simulation.game.tick())))?;
    Ok(simulation.write_results()?)
}

struct Simulation<'a> {
    options: &'a Options,
    game: Game,
    input: ScriptedInput,
    source: InputSource,
    /// Only if the run is recorded, or asked about.
    history: Option<History>,
    questions: Questions<'a>,
    /// To be used before the next tick.
    tools: Vec<Tool>,
    clip: Gif,
    /// Only the profile has a use for it.
    frame: Frame,
}

impl Simulation<'_> {
    /// The `ticks` count from where `fast_forward` has arrived.
    fn play(&mut self, mut fast_forward: Option<FastForward>, mut ticks: u32) -> Result<(), Fault> {
        if let Some(fast_forward) = &mut fast_forward {
            while let Some(tools) = fast_forward.next(&self.game)? {
                if self.questions.note(&self.game) {
                    return Ok(());
                }
                self.play_tick(TickInput::default(), tools)?;
            }
            self.tools.extend(fast_forward.last_tool());
            ticks += self.game.tick();
        }
        let mut clip_budget = PaintBudget::default();
        loop {
            let tick = self.game.tick();
            let is_last = self.questions.note(&self.game) || tick >= ticks || self.game.is_over();
            let is_in_clip = tick >= self.options.gif_from && tick.is_multiple_of(Gif::TICKS_PER_FRAME);
            if self.options.gif.is_some() && (is_in_clip || is_last) {
                let picture = self.picture(&mut clip_budget)?;
                self.clip.add(picture).map_err(|error| Fault::new(format!("cannot make the clip: {error}")))?;
            }
            if is_last {
                return Ok(());
            }
            self.step()?;
        }
    }

    fn step(&mut self) -> Result<(), Fault> {
        let pressed = self.input.next(&self.game);
        let turn = self.source.next(&mut self.game, pressed);
        let mut tools = std::mem::take(&mut self.tools);
        tools.extend(turn.tools);
        self.play_tick(turn.input, tools)?;
        if self.options.profile {
            self.game.draw_for_the_profile(&mut self.frame);
        }
        log_all(self.source.compare(&self.game)?);
        Ok(())
    }

    /// After an error, the game is in the tick that has failed.
    fn play_tick(&mut self, input: TickInput, tools: Vec<Tool>) -> Result<(), Fault> {
        if let Some(history) = &mut self.history {
            return history.record(&mut self.game, input, tools);
        }
        for tool in &tools {
            self.game.apply(tool)?;
        }
        self.game.step_with(input)
    }

    fn picture(&mut self, budget: &mut PaintBudget) -> Result<Picture, Fault> {
        Ok(self.game.picture(Hud::default(), budget)?.enlarged(self.options.scale.into()))
    }

    /// A tick that failed half way has no hash worth noting.
    fn save_recording(&mut self, has_ended_well: bool) -> Result<(), Fault> {
        let (Some(path), Some(History { replay: recording, .. })) = (&self.options.record, &mut self.history) else {
            return Ok(());
        };
        if has_ended_well && let Ok(hash) = self.game.hash() {
            recording.note_hash(self.game.tick(), hash);
        }
        save_replay(recording, path)
    }

    fn write_results(mut self) -> Result<(), Fault> {
        let options = self.options;
        let profile = options.profile.then(|| self.game.take_profile(self.game.tick()));
        if let Some(path) = &options.gif {
            save(path, std::mem::take(&mut self.clip).finish())?;
        }
        if let Some(path) = &options.screenshot {
            save(path, png(&self.picture(&mut PaintBudget::default())?))?;
        }
        // No picture was asked for, so the result stands, but a window would have stopped here.
        if options.screenshot.is_none()
            && options.gif.is_none()
            && let Err(fault) = self.game.try_drawing()
        {
            log(fault.warning());
        }
        log_all(self.game.play_warnings());
        self.game.dead_end().into_iter().for_each(log);
        let mut summary = self.game.summary(options.entities)?;
        if self.source.is_replay() {
            summary["differs_at"] = self.source.differs_at().into();
        }
        if let Some(profile) = &profile {
            summary["profile"] = self.game.profile_as_json(profile);
        }
        self.questions.answer(&mut summary, &mut self.game, self.history.as_ref())?;
        print(summary)
    }
}
