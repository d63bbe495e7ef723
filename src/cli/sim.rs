//! `moonbox sim`.

use super::{Failure, Outcome, PackOptions, open_replay, save, say, tell};
use crate::fault::Fault;
use crate::limits;
use crate::render::{Gif, png};
use crate::runtime::{Game, Hud, Playback, Replay};
use crate::world::TickInput;
use clap::{Args, value_parser};
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// Ten minutes: where a game that never ends stops, if no `--ticks` is given.
const DEFAULT_TICKS: u32 = 36_000;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    /// The seed of the random numbers [default: 1]
    #[arg(long, conflicts_with = "replay")]
    seed: Option<u64>,
    /// Stop after this many ticks, if the game is not over by then [default: 36000, or the replay's length]
    #[arg(long, value_parser = value_parser!(u32).range(..=limits::REPLAY_TICKS as i64))]
    ticks: Option<u32>,
    /// Hold an action from one tick to another, both included: jump@30-45, or fire:2@1-600 for player 2
    #[arg(long, value_name = "ACTION@FROM-TO", value_parser = parse_press, conflicts_with = "replay")]
    press: Vec<Press>,
    /// Play the inputs of a recorded run
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Record the run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Also list every entity's fields
    #[arg(long)]
    entities: bool,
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

#[derive(Clone)]
struct Press {
    action: String,
    player: usize,
    ticks: RangeInclusive<u32>,
}

fn parse_press(text: &str) -> Result<Press, String> {
    let parsed = || {
        let (who, when) = text.rsplit_once('@')?;
        let (action, player) = who.rsplit_once(':').unwrap_or((who, "1"));
        let (from, to) = when.split_once('-').unwrap_or((when, when));
        let ticks = from.trim().parse().ok()?..=if to.trim().is_empty() { u32::MAX } else { to.trim().parse().ok()? };
        Some(Press { action: action.trim().to_owned(), player: player.trim().parse().ok()?, ticks })
    };
    parsed()
        .filter(|press| !press.ticks.is_empty())
        .ok_or_else(|| "expected ACTION@FROM-TO, such as jump@30-45".to_owned())
}

pub fn run(options: &Options) -> Outcome {
    let recorded = open_replay(options.replay.as_deref())?;
    if recorded.is_none() {
        options.packs.require_game()?;
    }
    let packs = options.packs.packs(recorded.as_ref())?;
    let mut game = Game::load(&packs, recorded.as_ref().map(|replay| replay.seed).or(options.seed).unwrap_or(1))?;
    game.warnings().iter().for_each(tell);
    let bit = |press: &Press| Ok((game.action(&press.action, press.player)?, press.ticks.clone()));
    let presses: Vec<_> = options.press.iter().map(bit).collect::<Result<_, _>>().map_err(Failure::Usage)?;
    if game.content.game.size.x.max(game.content.game.size.y) * f64::from(options.scale) > limits::SCREEN_SIDE as f64 {
        return Err(Failure::Usage(Fault::new(format!(
            "--scale would make the picture more than {} pixels a side",
            limits::SCREEN_SIDE
        ))));
    }
    let ticks = options.ticks.or(recorded.as_ref().map(Replay::ticks)).unwrap_or(DEFAULT_TICKS);
    let playback = recorded.map(|replay| Playback::new(replay, &game));
    playback.iter().flat_map(|playback| &playback.mismatch).for_each(tell);

    let recording = options.record.as_ref().map(|_| Replay::begin(&packs, &game));
    let mut run = Run { options, presses, playback, recording, clip: Gif::default() };
    let played = run.play(&mut game, ticks);
    // A run that failed is the one most worth keeping.
    if let Some((path, recording)) = options.record.as_ref().zip(run.recording.as_mut()) {
        played.iter().flat_map(|()| game.hash()).for_each(|hash| recording.note_hash(game.tick(), hash));
        recording.save(path)?;
    }
    played.map_err(|fault| fault.with_note(format!("in tick {}", game.tick())))?;
    if let Some(path) = &options.gif {
        save(path, run.clip.finish())?;
    }
    if let Some(path) = &options.screenshot {
        save(path, png(&game.picture(Hud::default())?.enlarged(options.scale.into())))?;
    }
    // No picture was asked for, so the result stands, but a window would have stopped here.
    if options.screenshot.is_none() && options.gif.is_none() {
        game.try_drawing().err().map(Fault::warning).iter().for_each(tell);
    }
    game.hidden_state().iter().for_each(tell);
    let mut summary = game.summary(options.entities)?;
    if let Some(playback) = run.playback {
        summary["differs_at"] = playback.divergence.map(|divergence| divergence.tick).into();
    }
    say(summary);
    Ok(())
}

struct Run<'a> {
    options: &'a Options,
    presses: Vec<(u64, RangeInclusive<u32>)>,
    playback: Option<Playback>,
    recording: Option<Replay>,
    clip: Gif,
}

impl Run<'_> {
    fn play(&mut self, game: &mut Game, ticks: u32) -> Result<(), Fault> {
        loop {
            let (tick, options) = (game.tick(), self.options);
            let is_last = tick >= ticks || game.is_over();
            if options.gif.is_some()
                && (is_last || (tick >= options.gif_from && tick.is_multiple_of(Gif::TICKS_PER_FRAME)))
            {
                let picture = game.picture(Hud::default())?.enlarged(options.scale.into());
                self.clip.add(picture).map_err(|error| Fault::new(format!("cannot make the clip: {error}")))?;
            }
            if is_last {
                return Ok(());
            }
            let pressed = self
                .presses
                .iter()
                .filter(|(_, ticks)| ticks.contains(&(tick + 1)))
                .fold(0, |held, (bit, _)| held | bit);
            let (input, tools) = self
                .playback
                .as_ref()
                .and_then(|playback| playback.at(tick + 1))
                .unwrap_or((TickInput::holding(pressed), Vec::new()));
            match &mut self.recording {
                Some(recording) => recording.record(game, input, tools)?,
                None => tools.iter().try_for_each(|tool| game.apply(tool)).and_then(|()| game.step_with(input))?,
            }
            if let Some(playback) = &mut self.playback {
                playback.compare(game)?.iter().for_each(|divergence| tell(format!("warning: {divergence}")));
            }
        }
    }
}
