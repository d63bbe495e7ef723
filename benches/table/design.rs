//! How soon design mode answers: a drag, a graph and "why?". And what it costs while it is closed.

#[path = "../../tests/common/designer.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod designer;

use crate::ticks::{race, timed};
use crate::{Report, Run, percentile};
use designer::{Designer, key};
use moonbox::app::{Host, InputEvent};
use moonbox::collision::Vec2;
use moonbox::{Clock, Packs};
use std::cell::RefCell;
use std::time::{Duration, Instant};

const GAMES: [&str; 7] = ["runner", "shooter", "storm", "breakout", "cavern", "swarm", "ember"];
const FIVE_MINUTES: u32 = 18_000;

/// A copy in memory, since a drag would write into the game's own files.
fn files_of(game: &str) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for root in ["scripts", "assets"].map(|top| format!("{}/{top}/{game}", env!("CARGO_MANIFEST_DIR"))) {
        for path in walkdir::WalkDir::new(&root).into_iter().flatten().map(walkdir::DirEntry::into_path) {
            let name = path.strip_prefix(&root).unwrap().to_string_lossy().into_owned();
            files.extend(std::fs::read(&path).ok().map(|bytes| (name, bytes)));
        }
    }
    files
}

/// Unhurt, and past any title, with the hero walking to and fro.
fn played(game: &str, ticks: u32) -> Designer {
    let mut host = Host::in_memory();
    host.stopwatch = || {
        static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
        START.elapsed()
    };
    let mut designer = Designer::new(Packs::from_files(game, files_of(game)), host);
    designer.tap("f4");
    for tick in 0..ticks {
        let keys = [key("enter", tick == 5), key("right", tick % 80 < 40), key("left", tick % 80 >= 40)];
        designer.frame(Clock::TICK, if tick % 40 <= 6 { &keys } else { &[] });
    }
    designer
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

/// The time of each frame that takes a move of the pointer, loads the scripts, and shows the game under them.
fn drag(designer: &mut Designer, from: Vec2) -> Vec<f64> {
    designer.press_at(from);
    let mut times = Vec::new();
    for step in 1..=40 {
        let version = designer.app.session().version();
        let to = from + Vec2::new(f64::from(10 + 8 * (step % 5)), 0.0);
        let ms = milliseconds(|| designer.frame(Clock::TICK, &[InputEvent::Pointer(to)]));
        times.extend((designer.app.session().version() != version).then_some(ms));
    }
    designer.let_go();
    designer.tap("^z");
    times
}

fn dragging(report: &mut Report, game: &str) {
    let mut designer = played(game, 3600);
    // A loop of the last two seconds.
    designer.tap("f2 f8");
    (0..120).for_each(|_| designer.tap("comma"));
    designer.click("Loop");
    designer.click("Tune");
    let is_a_number =
        |(text, area): &&(String, moonbox::collision::Aabb)| area.min.x > 930.0 && text.parse::<f64>().is_ok();
    let numbers: Vec<Vec2> = designer.texts().iter().filter(is_a_number).map(|(_, area)| area.center()).collect();
    let times: Vec<f64> = numbers.into_iter().rev().take(4).flat_map(|number| drag(&mut designer, number)).collect();
    assert!(times.len() >= 30, "the drags in {game} must have been taken");
    report.milliseconds(
        &format!("From a drag to its effect in a loop, {game}, 95th percentile"),
        percentile(&times, 0.95),
        50.0,
    );
}

/// Plays frames as a window would for as long as a text shows. Gives the time of all, and of the longest.
fn while_it_shows(designer: &mut Designer, button: Vec2, text: &str) -> [f64; 2] {
    designer.press_at(button);
    let mut longest = 0f64;
    let whole = milliseconds(|| {
        for frame in 0.. {
            let ms = milliseconds(|| designer.frame(Clock::TICK, &[key("mouse_left", false)]));
            longest = longest.max(ms);
            if frame > 1 && !designer.shows(text) {
                return;
            }
            std::thread::sleep(Clock::TICK.saturating_sub(Duration::from_secs_f64(ms / 1000.0)));
        }
    });
    [whole, longest]
}

fn the_past(report: &mut Report) {
    let mut designer = played("cavern", FIVE_MINUTES);
    designer.tap("f2 f8");
    designer.click("hero");
    let watch = |designer: &mut Designer, field: &str| {
        let button = designer.find_beside(field, "watch").center();
        while_it_shows(designer, button, "%")
    };
    let [whole, longest] = watch(&mut designer, "x");
    report.milliseconds("A graph of five minutes of Cavern", whole, 1000.0);
    report.milliseconds("The longest frame meanwhile", longest, 16.7);

    designer.click("Tune");
    let number = designer.find("1.7").center();
    designer.drag(number, Vec2::new(20.0, 0.0));
    designer.let_go();
    designer.click("Inspect");
    let [whole, longest] = watch(&mut designer, "y");
    report.milliseconds("The same graph after a change to the scripts", whole, 1000.0);
    report.milliseconds("The longest frame of that", longest, 16.7);

    let button = designer.find_beside("z", "why?").center();
    report.milliseconds(
        "\"Why?\" through those five minutes",
        while_it_shows(&mut designer, button, "Searching")[0],
        1000.0,
    );
    assert!(designer.shows("it began as"));
}

fn closed(report: &mut Report) {
    let mut used = played("cavern", 600);
    used.tap("f2");
    used.click("hero");
    used.click_beside("x", "watch");
    used.click("Profile");
    used.click("Close");
    let designers = [used, played("cavern", 600)].map(RefCell::new);
    let frames = |which: usize| Run { ms: timed(2000, || designers[which].borrow_mut().wait(1)), count: 0 };
    let [used, unused] = race([&|| frames(0), &|| frames(1)]);
    report
        .compare("a frame of Cavern, with the tools used and closed", used.ms, "Moonbox, never opened", unused.ms)
        .target(1.05);
    designers[0].borrow_mut().tap("f2");
    report.figure("A frame of Cavern with the tools open", format!("{:.1} ms", frames(0).ms));
}

pub fn run(report: &mut Report) {
    for game in GAMES {
        dragging(report, game);
    }
    the_past(report);
    closed(report);
}
