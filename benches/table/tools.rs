//! What recording, history, rewinding, pictures and `check` cost in games that are large in some way.

use crate::ticks::{changed_scene, race, scene, timed};
use crate::{Report, Run};
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent};
use moonbox::collision::Vec2;
use moonbox::{Clock, Packs, Session};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Runs `moonbox` in a folder, and gives its milliseconds and what it printed.
fn command(folder: &Path, arguments: &[&str]) -> (f64, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moonbox"));
    command.current_dir(folder).args(arguments);
    let started = Instant::now();
    let output = command.output().unwrap();
    (started.elapsed().as_secs_f64() * 1000.0, String::from_utf8(output.stdout).unwrap())
}

/// Gives the milliseconds of a `check` that must find the game survivable.
fn check(folder: &Path, packs: &[&str]) -> f64 {
    let (ms, printed) = command(folder, &[&["check", "--json"], packs].concat());
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(report["survival"]["verdict"], "survivable", "{}", report["survival"]);
    ms
}

/// The application without a window.
pub struct Player {
    pub app: App,
    output: FrameOutput,
}

impl Player {
    pub fn new(packs: Packs, host: Host) -> Self {
        let mut config = Config::new(packs);
        config.shows_start_screen = false;
        config.seed = Some(1);
        Self { app: App::new(config, host), output: FrameOutput::default() }
    }

    /// Gives how long the frame took.
    pub fn frame(&mut self, elapsed: Duration, events: &[InputEvent]) -> Duration {
        let started = Instant::now();
        assert!(self.app.frame(FrameInput::new(elapsed, events).on_screen(Vec2::new(1280.0, 720.0)), &mut self.output));
        started.elapsed()
    }
}

pub fn large_state(report: &mut Report) {
    const TICKS: u32 = 18_000;
    let folders = ["SIDE = 200", "SIDE = 2"].map(|side| changed_scene("grid", &[("SIDE = 200", side)]));
    let deadly = ["SIDE = 200", "SIDE = 2"]
        .map(|side| changed_scene("grid", &[("SIDE = 200", side), ("is_deadly = false", "is_deadly = true")]));
    let mut row = |case: &str, measure: &dyn Fn(usize) -> f64| {
        let run = |which| Run { ms: measure(which), count: 0 };
        let [large, small] = race([&|| run(0), &|| run(1)]);
        let case = format!("40,000 cells in `state`: {case}");
        report.compare(&case, large.ms, "Moonbox, 4 cells", small.ms).target(2.0);
    };
    row("recording five minutes", &|which| {
        command(folders[which].path(), &["sim", "game.lua", "--ticks", &TICKS.to_string(), "--record", "a.replay"]).0
    });
    row("playing them with history", &|which| {
        let mut session = Session::open(Packs::new(folders[which].path()), 1);
        timed(TICKS, || assert!(session.step(0))) * f64::from(TICKS)
    });
    row("the same, with `on_draw`", &|which| {
        let mut player = Player::new(Packs::new(folders[which].path()), Host::in_memory());
        timed(TICKS, || _ = player.frame(Clock::TICK, &[])) * f64::from(TICKS)
    });
    row("`check`", &|which| check(deadly[which].path(), &["game.lua"]));
}

fn key(name: &'static str, down: bool) -> [InputEvent; 1] {
    [InputEvent::Button { name, pad: 0, down }]
}

/// Plays frames as a window would, and gives the milliseconds of the longest.
fn longest_frame(player: &mut Player, first_events: &[InputEvent], time: Duration) -> f64 {
    let started = Instant::now();
    let mut last = player.frame(Duration::ZERO, first_events);
    let mut longest = last;
    while started.elapsed() < time {
        std::thread::sleep(Clock::TICK.saturating_sub(last));
        last = player.frame(last.max(Clock::TICK), &[]);
        longest = longest.max(last);
    }
    longest.as_secs_f64() * 1000.0
}

pub fn stalls(report: &mut Report) {
    const REWINDING: Duration = Duration::from_secs(20);
    let folder = tempfile::tempdir().unwrap();
    let mut host = Host::in_memory();
    host.stopwatch = || {
        static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
        START.elapsed()
    };
    let mut player = Player::new(Packs::new(scene("heavy")), host.saving_pictures_in(folder.path()));
    let tick_ms = timed(3000, || _ = player.frame(Clock::TICK, &[]));
    let game = format!("a game of {tick_ms:.0} ms a frame");

    let before = player.app.session().tick();
    let longest = longest_frame(&mut player, &key("backspace", true), REWINDING);
    let played_ms = f64::from(before - player.app.session().tick()) * Clock::TICK.as_secs_f64() * 1000.0;
    let case = format!("rewinding {game}");
    report.compare(&case, REWINDING.as_secs_f64() * 1000.0, "playing those ticks", played_ms).target(1.0);
    report.milliseconds("The longest frame of that rewind", longest, 100.0);
    // The last stretch of the way is played after the key is let go.
    longest_frame(&mut player, &key("backspace", false), Duration::from_secs(8));

    for name in ["f12", "f9"] {
        let longest = longest_frame(&mut player, &key(name, true), Duration::from_secs(2));
        report.milliseconds(&format!("The longest frame of that game after {}", name.to_uppercase()), longest, 50.0);
    }
    player.app.finish().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "both pictures must have been saved");
}

pub fn checks(report: &mut Report) {
    let folder = tempfile::tempdir().unwrap();
    report.milliseconds("`check runner`", check(folder.path(), &["runner"]), 60_000.0);
    for (name, case) in [("obstacles", "30 obstacles more"), ("scenery", "2,000 specks of scenery")] {
        let ms = check(folder.path(), &["runner", "--mod", &scene(name)]);
        report.milliseconds(&format!("The same with {case}"), ms, 60_000.0);
    }
}
