//! `moonbox play`: from its options to an application.

use super::SetupOptions;
use super::files::open_replay;
use super::outcome::{Failure, Outcome};
use super::pack_options::{PackOptions, is_game};
use super::setup::parse_at;
use crate::app::{App, Config, Host, InputSource};
use crate::device::{Panel, PanelAddress, Wiring};
use crate::pack::Watch;
use clap::{Args, value_parser};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args, Clone)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    #[command(flatten)]
    setup: SetupOptions,
    /// Play on quickly and unhurt until the oldest of a type is in a phase, spawning one if there is none
    #[arg(long, value_name = "TYPE:PHASE", value_parser = parse_at, conflicts_with_all = ["replay", "autopilot"])]
    play_to: Option<(String, String)>,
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
    led: Option<PanelAddress>,
    /// The panel's brightness
    #[arg(long, value_name = "PERCENT", default_value_t = 100, requires = "led")]
    #[arg(value_parser = value_parser!(u8).range(..=100))]
    led_brightness: u8,
    /// Darken the middle tones, from 1 to 4: 2.2 makes the panel's colours like a monitor's
    #[arg(long, value_name = "GAMMA", default_value_t = 1.0, requires = "led", value_parser = parse_gamma)]
    led_gamma: f64,
    /// Reverse every second row; only for a panel that does not do so itself, such as a WLED without a 2D setup
    #[arg(long, requires = "led")]
    led_serpentine: bool,
    /// Turn the picture clockwise for the panel: 0, 90, 180 or 270
    #[arg(long, value_name = "DEGREES", default_value_t = 0, requires = "led", value_parser = parse_rotation)]
    led_rotate: u16,
}

fn parse_address(text: &str) -> Result<PanelAddress, String> {
    let text = text.trim();
    let is_bare_ipv6 = text.ends_with(']') || text.parse::<std::net::Ipv6Addr>().is_ok();
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !is_bare_ipv6 => (host, port.parse().ok()),
        _ => (text, Some(PanelAddress::USUAL_PORT)),
    };
    match port {
        Some(port @ 1..) if !host.is_empty() => {
            Ok(PanelAddress { host: host.trim_matches(['[', ']']).to_owned(), port })
        }
        _ => Err("expected a host or address, and perhaps a port from 1 to 65535".to_owned()),
    }
}

fn parse_rotation(text: &str) -> Result<u16, String> {
    match text.parse() {
        Ok(degrees @ (0 | 90 | 180 | 270)) => Ok(degrees),
        _ => Err("expected 0, 90, 180 or 270".to_owned()),
    }
}

fn parse_gamma(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(gamma @ 1.0..=4.0) => Ok(gamma),
        _ => Err("expected a number from 1 to 4, such as 2.2".to_owned()),
    }
}

impl Options {
    /// Whether the word that was taken for the game stands for none.
    pub fn names_no_game(&self) -> bool {
        self.packs.game.as_deref().is_some_and(|game| !is_game(game))
    }

    fn config(&self) -> Result<Config, Failure> {
        let replay = open_replay(self.replay.as_deref())?;
        let mut config = Config::new(self.setup.added_to(self.packs.packs(replay.as_ref())?, replay.as_ref())?);
        config.input = if self.autopilot { InputSource::autopilot() } else { InputSource::replay_or_live(replay) };
        config.play_to = self.play_to.clone();
        config.seed = self.seed;
        config.shows_start_screen = !self.start && config.input.is_live();
        config.ticks = self.ticks;
        config.record = self.record.clone();
        config.is_unattended = self.no_window;
        let names_no_pack = self.packs.game.is_none() && self.packs.mods.is_empty() && config.packs.setup.is_empty();
        let is_about_a_run =
            self.no_window || self.ticks.is_some() || self.play_to.is_some() || !config.shows_start_screen;
        config.shows_shelf = names_no_pack && !is_about_a_run;
        Ok(config)
    }

    fn host(&self) -> Host {
        let wiring = Wiring {
            serpentine: self.led_serpentine,
            rotation: self.led_rotate,
            brightness: self.led_brightness,
            gamma: self.led_gamma,
        };
        Host {
            watch: if self.poll { Watch::Polling } else { Watch::Native },
            panel: self.led.clone().map(|address| Panel::open(address, wiring)),
            ..Host::native()
        }
    }
}

/// The first interrupt asks the application to quit. A second must get through even if the first was not acted on.
pub fn catch_interrupts() {
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130)
        }
    });
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

pub fn run(options: &Options) -> Outcome {
    let config = options.config()?;
    catch_interrupts();
    let mut app = App::new(config, options.host());
    // No save could mend a wrong flag, so there is nothing to wait for.
    app.check_flags()?;
    if !options.no_window {
        return Ok(app.run_in_window(|_| !is_interrupted())?);
    }
    app.run_without_window(|| !is_interrupted())?;
    let was_cut_short = options.ticks.is_some() && app.session().faults().is_some();
    if was_cut_short { Err(Failure::Reported) } else { Ok(()) }
}
