//! `moonbox play`: its options and its frame loops.

mod app;
mod capture;
mod stage;

use super::{Failure, Outcome, PackOptions, open_replay, tell};
use crate::device::{Pads, Panel, Window};
use crate::render::Frame;
use crate::runtime::Clock;
use app::App;
use clap::{Args, value_parser};
use stage::Stage;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a finished game stays on an LED panel before the next begins.
const INTERLUDE: Duration = Duration::from_secs(3);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args, Clone)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    /// The seed of every run [default: a new one each time]
    #[arg(long, conflicts_with = "replay")]
    seed: Option<u64>,
    /// Skip the start screen
    #[arg(long)]
    start: bool,
    /// Run in real time without a display
    #[arg(long)]
    no_window: bool,
    /// Quit after this many ticks, or at game over
    #[arg(long)]
    ticks: Option<u32>,
    /// Record the last run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play a recorded run
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Let the search of `moonbox check` play
    #[arg(long, conflicts_with = "replay")]
    autopilot: bool,
    /// Look for saves by polling, for drives that report no changes
    #[arg(long)]
    poll: bool,
    /// Stream the game's pixels to an LED panel by DDP [default port: 4048]
    #[arg(long, value_name = "HOST[:PORT]", value_parser = parse_address)]
    led: Option<(String, u16)>,
    /// The panel's brightness
    #[arg(long, value_name = "PERCENT", default_value_t = 100, requires = "led")]
    #[arg(value_parser = value_parser!(u8).range(..=100))]
    led_brightness: u8,
    /// Every second row of the panel is wired backward
    #[arg(long, requires = "led")]
    led_serpentine: bool,
    /// Turn the picture clockwise for the panel: 0, 90, 180 or 270
    #[arg(long, value_name = "DEGREES", default_value_t = 0, requires = "led", value_parser = parse_rotation)]
    led_rotate: u16,
}

fn parse_address(text: &str) -> Result<(String, u16), String> {
    let text = text.trim();
    let has_port = !text.ends_with(']') && text.parse::<std::net::Ipv6Addr>().is_err();
    let (host, port) = text
        .rsplit_once(':')
        .filter(|_| has_port)
        .map_or((text, Some(Panel::PORT)), |(host, port)| (host, port.parse().ok()));
    let address =
        port.filter(|&port| port > 0 && !host.is_empty()).map(|port| (host.trim_matches(['[', ']']).to_owned(), port));
    address.ok_or_else(|| "expected a host or address, and perhaps a port from 1 to 65535".to_owned())
}

fn parse_rotation(text: &str) -> Result<u16, String> {
    text.parse()
        .ok()
        .filter(|degrees| [0, 90, 180, 270].contains(degrees))
        .ok_or_else(|| "expected 0, 90, 180 or 270".to_owned())
}

pub fn run(options: &Options) -> Outcome {
    let recorded = open_replay(options.replay.as_deref())?;
    let packs = options.packs.packs(recorded.as_ref())?;
    // A second interrupt must get through even if the first could not be acted on.
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130)
        }
    });
    let stage = Stage::open(options, packs, recorded);
    if options.no_window {
        return run_without_window(stage, options);
    }
    let (sender, outcome) = std::sync::mpsc::channel();
    let mut app = App::new(stage, options.start || options.autopilot || options.replay.is_some());
    Window::run(move |window| {
        let goes_on = app.frame(window, INTERRUPTED.load(Relaxed));
        if !goes_on {
            _ = sender.send(app.stage.finish());
        }
        goes_on
    })?;
    outcome.try_recv().unwrap_or(Ok(()))
}

fn run_without_window(mut stage: Stage, options: &Options) -> Outcome {
    let is_one_run = options.ticks.is_some() || options.record.is_some() || options.replay.is_some();
    let (mut clock, mut pads, mut last, mut last_played) =
        (Clock::default(), Pads::open(), Instant::now(), Instant::now());
    let mut frame = Frame::default();
    while !INTERRUPTED.load(Relaxed) && !stage.is_done() && !stage.replay_has_ended() {
        let mut inputs = Vec::new();
        pads.poll(&mut inputs);
        inputs.into_iter().for_each(|input| stage.controls.feed(input));
        let now = Instant::now();
        (0..clock.advance(now - std::mem::replace(&mut last, now), 1.0)).for_each(|_| stage.tick());
        // Nobody sees the frame, but a mistake in `on_draw` must show as it does in a window.
        if options.led.is_none() {
            stage.session.draw(&mut frame, 1.0, stage.hud());
        }
        stage.update(true);
        match stage.session.game().is_some_and(|game| game.is_over()) {
            true if is_one_run => break,
            true if now - last_played > INTERLUDE => {
                tell(format!("game over: {}", stage.score_line()));
                stage.restart();
            }
            true => {}
            // Nobody is there to mend it if the run was to end by itself.
            false if options.ticks.is_some() && !stage.session.is_running() => break,
            false => last_played = now,
        }
        std::thread::sleep(Clock::TICK.mul_f64(1.0 - clock.blend()).saturating_sub(now.elapsed()));
    }
    stage.finish()?;
    if stage.session.faults().is_some() && options.ticks.is_some() { Err(Failure::Reported) } else { Ok(()) }
}
