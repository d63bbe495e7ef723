//! Sprites and launch time, on an Xvfb of its own.

use crate::ticks::{changed_scene, race};
use crate::{Report, peer, percentile, repo};
use moonbox::Packs;
use moonbox::app::{App, Config, FrameReport, Host};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

/// A process can open one window only, so each measurement is this program again, with this word.
pub const CHILD: &str = "drawing-child";
/// With this in its environment, every second bullet glows.
const GLOW: &str = "BENCH_GLOW";
/// With this, it plays that folder in place of the storm.
const SCENE: &str = "BENCH_SCENE";
const FRAMES: usize = 41;

/// Plays the storm in a window, and prints the median time to draw a frame and its draw calls.
pub fn child() {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let glows = std::env::var_os(GLOW).is_some();
    let packs = Packs::new(std::env::var(SCENE).unwrap_or_else(|_| crate::ticks::scene("bench_storm")));
    let mut config = Config::new(if glows { packs.with_mod(crate::ticks::scene("glow")) } else { packs });
    config.shows_start_screen = false;
    let mut host = Host::in_memory();
    host.stopwatch = || START.elapsed();
    let app = App::new(config, host);
    assert_eq!(app.session().faults(), None);

    let mut times = Vec::new();
    let after_frame = move |report: FrameReport| {
        // A frame without a tick would find the world still in the cache.
        if report.ticks > 0 {
            times.push(report.drawing_time.as_secs_f64() * 1000.0);
        }
        if times.len() == FRAMES {
            println!("sprites {} {}", percentile(&times, 0.5), report.draw_calls);
        }
        times.len() < FRAMES
    };
    app.run_in_window(after_frame).unwrap();
}

pub fn run(report: &mut Report) {
    let mut server = Command::new("Xvfb")
        .args("-displayfd 1 -noreset -screen 0 1400x900x24".split(' '))
        .stdout(Stdio::piped())
        .spawn()
        .expect("Xvfb starts");
    let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let data = tempfile::tempdir().unwrap();
    let command = |program: &str, arguments: &[&str], is_idle: bool| {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env("DISPLAY", &display)
            .env("MOONBOX_DATA_DIR", data.path())
            .env("GALLIUM_NOOP", if is_idle { "1" } else { "0" });
        command
    };
    let love = repo("benches/peers/love_sprites");
    let itself = std::env::current_exe().unwrap();
    // Mesa's do-nothing driver leaves only the program's own side of the work.
    for (is_idle, case) in [(true, "frame of 100,000 sprites, CPU side"), (false, "the same, with software OpenGL")] {
        let ours = peer(&mut command(&itself.to_string_lossy(), &[CHILD], is_idle));
        let theirs = peer(&mut command("love", &[&love, &FRAMES.to_string()], is_idle));
        report.compare(case, ours.ms, "LÖVE", theirs.ms);
        if is_idle {
            report.figure("Draw calls for 100,000 sprites", ours.count.to_string());
            let glowing = peer(command(&itself.to_string_lossy(), &[CHILD], true).env(GLOW, "1"));
            report.figure("The same, where glowing and plain ones take turns", glowing.count.to_string());
        }
    }
    for job in ["sprite", "rect", "circle", "text"] {
        let folder = changed_scene("draw_calls", &[("JOB = \"rect\"", &format!("JOB = \"{job}\""))]);
        let ours = || peer(command(&itself.to_string_lossy(), &[CHILD], true).env(SCENE, folder.path()));
        let theirs =
            || peer(&mut command("love", &[&repo("benches/peers/love_calls"), &FRAMES.to_string(), job], true));
        let [ours, theirs] = race([&ours, &theirs]);
        report.compare(&format!("10,000 calls of `draw:{job}`, CPU side"), ours.ms, "LÖVE", theirs.ms).target(1.0);
    }
    let launch = |program: &str, arguments: &[&str]| {
        let once = |_| {
            let started = Instant::now();
            assert!(command(program, arguments, false).output().unwrap().status.success());
            started.elapsed().as_secs_f64() * 1000.0
        };
        percentile(&(0..11).map(once).collect::<Vec<_>>(), 0.5)
    };
    let ours = launch(env!("CARGO_BIN_EXE_moonbox"), &["play", "runner", "--ticks", "0"]);
    let theirs = launch("love", &[&love, "1"]);
    report.compare("launch, first frame of the runner, and exit", ours, "LÖVE, empty", theirs);
    server.kill().and_then(|()| server.wait()).unwrap();
}
