//! Whole ticks, through the ordinary Lua API.

use crate::rust_peers::RustPeer;
use crate::{Report, Run, memory, peer, percentile, repo};
use moonbox::{Game, Packs, Session, Translating};
use std::process::Command;
use std::time::Instant;
use tempfile::TempDir;

pub const TICKS: u32 = 200;
const ROUNDS: usize = 9;

pub fn scene(name: &str) -> String {
    repo(&format!("benches/scenes/{name}.lua"))
}

/// A folder that holds a scene with some of its text replaced.
pub fn changed_scene(name: &str, changes: &[(&str, &str)]) -> TempDir {
    let mut text = std::fs::read_to_string(scene(name)).unwrap();
    for (from, to) in changes {
        text = text.replace(from, to);
    }
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("game.lua"), text).unwrap();
    dir
}

/// Gives the milliseconds of one tick.
pub fn timed(ticks: u32, mut tick: impl FnMut()) -> f64 {
    let started = Instant::now();
    for _ in 0..ticks {
        tick();
    }
    started.elapsed().as_secs_f64() * 1000.0 / f64::from(ticks)
}

pub fn ours(packs: &Packs) -> Run {
    play(Game::load(packs, 1).unwrap())
}

/// With no callback translated.
pub fn interpreted(packs: &Packs) -> Run {
    let mut game = Game::load(packs, 1).unwrap();
    game.set_translating(Translating::Never);
    play(game)
}

fn play(mut game: Game) -> Run {
    let ms = timed(TICKS, || game.step(0).unwrap());
    let summary: serde_json::Value = serde_json::from_str(&game.report(false).unwrap()).unwrap();
    Run { ms, count: summary["contacts"].as_u64().unwrap() }
}

pub fn luajit(script: &str, arguments: &[&str]) -> Run {
    peer(Command::new("luajit").arg(repo(&format!("benches/peers/{script}.lua"))).args(arguments))
}

/// Each runner's best round. The runners take turns, so that a busy spell hits all alike.
pub fn race<const N: usize>(runners: [&dyn Fn() -> Run; N]) -> [Run; N] {
    let mut best = runners.map(|run| run());
    for _ in 1..ROUNDS {
        for (best, run) in best.iter_mut().zip(runners) {
            best.ms = best.ms.min(run().ms);
        }
    }
    best
}

pub fn against_peers(report: &mut Report, name: &str) {
    let packs = Packs::new(scene(&format!("bench_{name}")));
    let ffi = format!("{name}_ffi");
    let tree = RustPeer::parry(&packs, 2048.0);
    let [ours, plain, parry, tuned] =
        race([&|| ours(&packs), &|| luajit("scenes", &[name]), &|| tree.run(), &|| luajit(&ffi, &[])]);
    assert_eq!([plain.count, parry.count, tuned.count], [ours.count; 3], "the contacts must be the same");
    report.compare(name, ours.ms, "LuaJIT, plain Lua", plain.ms);
    report.compare(name, ours.ms, "parry2d", parry.ms);
    let target = if name == "storm" { 0.5 } else { 1.0 };
    report.compare(name, ours.ms, "LuaJIT, tuned with its FFI", tuned.ms).target(target);
}

pub fn variants(report: &mut Report) {
    let storm = |mods: &[&str]| {
        let mut packs = Packs::new(scene("bench_storm"));
        for name in mods {
            packs = packs.with_mod(scene(name));
        }
        ours(&packs)
    };
    let [plain, swept, turning, both] =
        race([&|| storm(&[]), &|| storm(&["swept"]), &|| storm(&["turning"]), &|| storm(&["swept", "turning"])]);
    report.compare("storm, swept", swept.ms, "Moonbox, storm", plain.ms).target(2.0);
    report.compare("storm, turning targets of three shapes", turning.ms, "Moonbox, storm", plain.ms).target(2.0);
    report.compare("storm, swept and turning", both.ms, "Moonbox, storm", plain.ms).target(2.0);
}

/// The version of Lua that Moonbox has, as it comes.
pub fn lua54(script: &str, arguments: &[&str]) -> Run {
    peer(Command::new("lua5.4").arg(repo(&format!("benches/peers/{script}.lua"))).args(arguments))
}

pub fn scripted(report: &mut Report) {
    let packs = Packs::new(scene("bench_scripted"));
    let weave = packs.clone().with_mod(scene("declared_weave"));
    let [scripted, declared, compiled, stock] =
        race([&|| interpreted(&packs), &|| ours(&weave), &|| luajit("scenes", &["scripted"]), &|| {
            lua54("scenes", &["scripted"])
        }]);
    report.compare("scripted, interpreted", scripted.ms, "Lua 5.4 with no engine", stock.ms);
    report.compare("scripted, with `motion` for the function", declared.ms, "LuaJIT, plain Lua", compiled.ms);
}

pub fn uneven(report: &mut Report) {
    for (name, size, case) in [
        ("clusters", 2048.0, "storm in twelve heaps"),
        ("mixed", 2048.0, "crowd of radii 1 to 90"),
        ("tiny", 64.0, "20,000 bullets in 64 x 64 pixels"),
    ] {
        let dir = changed_scene("uneven", &[("\"clusters\"", &format!("\"{name}\""))]);
        let packs = Packs::new(dir.path());
        let tree = RustPeer::parry(&packs, size);
        let [ours, parry] = race([&|| ours(&packs), &|| tree.run()]);
        assert_eq!(ours.count, parry.count, "the contacts must be the same");
        report.compare(case, ours.ms, "parry2d", parry.ms);
    }
}

/// `counts` make a scene's entities ten times as many. Its area grows tenfold too, which keeps their density.
fn tenfold(report: &mut Report, name: &str, counts: &[(&str, &str)]) {
    let file = format!("bench_{name}");
    let dir = changed_scene(&file, &[counts, &[("2048", "6476")]].concat());
    let [small, large] = race([&|| ours(&Packs::new(scene(&file))), &|| ours(&Packs::new(dir.path()))]);
    report
        .compare(&format!("{name}, ten times the entities"), large.ms, &format!("Moonbox, {name}"), small.ms)
        .target(13.0);
}

pub fn scale(report: &mut Report) {
    tenfold(report, "storm", &[("100000,", "1000000,"), (" 200,", " 2000,")]);
    tenfold(report, "crowd", &[("20000,", "200000,")]);

    let before = memory::bytes();
    let mut game = Game::load(&Packs::new(scene("bench_storm")), 1).unwrap();
    timed(TICKS, || game.step(0).unwrap());
    let for_each_bullet = (memory::bytes() - before) / 100_000;
    report.figure("All the memory of storm, divided by its bullets", format!("{for_each_bullet} bytes"));
}

pub fn churn(report: &mut Report) {
    const MEASURED_TICKS: usize = 3000;
    let mut game = Game::load(&Packs::new(scene("churn")), 1).unwrap();
    timed(TICKS, || game.step(0).unwrap());
    let mut times = Vec::with_capacity(MEASURED_TICKS);
    let calls_before = memory::calls();
    for _ in 0..MEASURED_TICKS {
        times.push(timed(1, || game.step(0).unwrap()));
    }
    let calls = (memory::calls() - calls_before) / MEASURED_TICKS;
    let median = percentile(&times, 0.5);
    report.compare("churn, 99th percentile", percentile(&times, 0.99), "Moonbox, churn, median", median);
    report.figure("Allocations in a tick of churn", calls.to_string());
}

pub fn history(report: &mut Report) {
    // Five minutes of play in short turns, since the difference is smaller than what a busy spell makes.
    const TURNS: u32 = 360;
    const TICKS_PER_TURN: u32 = 50;
    let packs = Packs::new(scene("bench_storm"));
    let mut game = Game::load(&packs, 1).unwrap();
    let mut session = Session::open(packs, 1);
    let mut ms_without = 0.0;
    let mut ms_with = 0.0;
    let mut most_bytes = 0;
    for _ in 0..TURNS {
        ms_without += timed(TICKS_PER_TURN, || game.step(0).unwrap()) / f64::from(TURNS);
        ms_with += timed(TICKS_PER_TURN, || assert!(session.step(0))) / f64::from(TURNS);
        most_bytes = most_bytes.max(session.history_bytes());
    }
    report.compare("storm, keeping history for rewind", ms_with, "Moonbox, storm", ms_without);
    report.figure("History of five minutes of storm, at its largest", format!("{} MiB", most_bytes >> 20));
}
