//! Whole ticks, through the ordinary Lua API.

use crate::{memory, parry, peer, percentile, repo, row};
use moonbox::{Game, Packs, Session};
use std::process::Command;
use std::time::Instant;

const TICKS: u32 = 200;
const ROUNDS: usize = 9;

/// Milliseconds a tick, and contacts.
type Run = (f64, u64);

pub fn scene(name: &str) -> String {
    repo(&format!("benches/scenes/{name}.lua"))
}

/// A scene with some of its text replaced.
fn changed(name: &str, changes: &[(&str, &str)]) -> (tempfile::TempDir, Packs) {
    let (dir, text) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(scene(name)).unwrap());
    std::fs::write(dir.path().join("game.lua"), changes.iter().fold(text, |text, (from, to)| text.replace(from, to)))
        .unwrap();
    let packs = Packs::new(dir.path());
    (dir, packs)
}

fn timed(ticks: u32, mut tick: impl FnMut()) -> f64 {
    let started = Instant::now();
    (0..ticks).for_each(|_| tick());
    started.elapsed().as_secs_f64() * 1000.0 / f64::from(ticks)
}

fn ours(packs: &Packs) -> Run {
    let mut game = Game::load(packs, 1).unwrap();
    let ms = timed(TICKS, || game.step(0).unwrap());
    (ms, serde_json::from_str::<serde_json::Value>(&game.report(false).unwrap()).unwrap()["contacts"].as_u64().unwrap())
}

fn luajit(script: &str, arguments: &[&str]) -> Run {
    peer(Command::new("luajit").arg(repo(&format!("benches/peers/{script}.lua"))).args(arguments))
}

/// Each one's best of rounds in which they take turns, so that a busy spell hits all alike.
fn race<const N: usize>(runners: [&dyn Fn() -> Run; N]) -> [Run; N] {
    let rounds: Vec<[Run; N]> = (0..ROUNDS).map(|_| runners.map(|run| run())).collect();
    std::array::from_fn(|index| {
        (percentile(&rounds.iter().map(|round| round[index].0).collect::<Vec<_>>(), 0.0), rounds[0][index].1)
    })
}

fn faster(scene: &str, ours: Run, (name, theirs): (&str, Run), target: Option<f64>) {
    let (ratio, wanted) = (
        theirs.0 / ours.0,
        target.map_or(String::new(), |times| if times == 1.0 { "ahead".to_owned() } else { format!("{times} times") }),
    );
    row(
        scene,
        format!("{:.3} ms", ours.0),
        format!("{name}: {:.3} ms, {ratio:.1} times ours", theirs.0),
        &wanted,
        target.map(|target| ratio >= target),
    );
}

fn within(scene: &str, ours: f64, (name, base): (&str, f64), most: f64) {
    row(
        scene,
        format!("{ours:.3} ms"),
        format!("{name}: {base:.3} ms; ours is {:.2} times that", ours / base),
        &format!("at most {most} times"),
        Some(ours / base <= most),
    );
}

pub fn against_peers(name: &str, over_parry: f64) {
    let (packs, ffi) = (Packs::new(scene(&format!("bench_{name}"))), format!("{name}_ffi"));
    let tree = parry::Scene::of(&Game::load(&packs, 1).unwrap(), 2048.0);
    let [ours, plain, parry, tuned] =
        race([&|| ours(&packs), &|| luajit("scenes", &[name]), &|| tree.run(TICKS), &|| luajit(&ffi, &[])]);
    assert_eq!([plain.1, parry.1, tuned.1], [ours.1; 3], "the contacts must be the same");
    faster(name, ours, ("LuaJIT, scenes.lua", plain), Some(4.0));
    faster(name, ours, ("parry2d", parry), Some(over_parry));
    faster(name, ours, ("LuaJIT, FFI", tuned), Some(1.0));
}

pub fn variants() {
    let storm = |mods: &[&str]| {
        ours(&mods.iter().map(|name| scene(name)).fold(Packs::new(scene("bench_storm")), Packs::with_mod))
    };
    let [plain, swept, turning, both] =
        race([&|| storm(&[]), &|| storm(&["swept"]), &|| storm(&["turning"]), &|| storm(&["swept", "turning"])]);
    within("storm, swept", swept.0, ("storm", plain.0), 2.0);
    within("storm, compound turning targets", turning.0, ("storm", plain.0), 2.0);
    within("storm, both at once", both.0, ("storm", plain.0), 2.0);
}

/// The peer's scripted scene on the interpreter that Moonbox has.
fn stock_lua() -> Run {
    let peer = std::fs::read_to_string(repo("benches/peers/scenes.lua")).unwrap();
    let code =
        format!("arg = {{ 'scripted' }} local ms function print(_, time) ms = tonumber(time) end {peer} return ms");
    (mlua::Lua::new().load(code).eval().unwrap(), 0)
}

pub fn scripted() {
    let packs = Packs::new(scene("bench_scripted"));
    let weave = packs.clone().with_mod(scene("declared_weave"));
    let [scripted, declared, theirs, stock] =
        race([&|| ours(&packs), &|| ours(&weave), &|| luajit("scenes", &["scripted"]), &stock_lua]);
    within("scripted", scripted.0, ("LuaJIT", theirs.0), 8.0);
    row(
        "scripted",
        format!("{:.3} ms", scripted.0),
        format!("Lua 5.4 on plain tables, no engine: {:.3} ms, {:.1} times LuaJIT", stock.0, stock.0 / theirs.0),
        "",
        None,
    );
    faster("the same weave as `motion`", declared, ("LuaJIT, scripted", theirs), Some(1.0));
}

pub fn uneven() {
    for (name, size, title) in [
        ("clusters", 2048.0, "storm in twelve heaps"),
        ("mixed", 2048.0, "crowd of radii 1 to 90"),
        ("tiny", 64.0, "20,000 bullets in 64 x 64"),
    ] {
        let (_dir, packs) = changed("uneven", &[("\"clusters\"", &format!("\"{name}\""))]);
        let tree = parry::Scene::of(&Game::load(&packs, 1).unwrap(), size);
        let [ours, parry] = race([&|| ours(&packs), &|| tree.run(TICKS)]);
        assert_eq!(ours.1, parry.1, "the contacts must be the same");
        faster(title, ours, ("parry2d", parry), None);
    }
}

pub fn scale() {
    for (name, counts) in
        [("storm", &[("100000,", "1000000,"), (" 200,", " 2000,")][..]), ("crowd", &[("20000,", "200000,")])]
    {
        let (_dir, large) = changed(&format!("bench_{name}"), &[counts, &[("2048", "6476")]].concat());
        let [small, tenfold] = race([&|| ours(&Packs::new(scene(&format!("bench_{name}")))), &|| ours(&large)]);
        within(&format!("{name} with ten times the entities"), tenfold.0, (name, small.0), 13.0);
    }
    let before = memory::bytes();
    let mut game = Game::load(&Packs::new(scene("bench_storm")), 1).unwrap();
    timed(TICKS, || game.step(0).unwrap());
    let each = (memory::bytes() - before) / 100_000;
    row("all memory of storm, for each bullet", format!("{each} bytes"), String::new(), "under 200", Some(each < 200));
}

pub fn churn() {
    let mut game = Game::load(&Packs::new(scene("churn")), 1).unwrap();
    timed(TICKS, || game.step(0).unwrap());
    let (mut times, before) = (Vec::with_capacity(3000), memory::calls());
    times.extend((0..3000).map(|_| timed(1, || game.step(0).unwrap())));
    let (calls, name) = ((memory::calls() - before) / times.len(), "2,000 spawned and removed a tick");
    within(&format!("{name}, 99th percentile"), percentile(&times, 0.99), ("median", percentile(&times, 0.5)), 2.0);
    row(name, format!("{calls} allocations a tick"), String::new(), "none for each bullet", Some(calls < 100));
}

pub fn history() {
    // In short turns, since the difference is smaller than what a busy spell makes.
    let packs = Packs::new(scene("bench_storm"));
    let (mut game, mut session, mut sums, mut most) =
        (Game::load(&packs, 1).unwrap(), Session::open(packs, 1), [0.0; 2], 0);
    for _ in 0..360 {
        sums[0] += timed(50, || game.step(0).unwrap()) / 360.0;
        sums[1] += timed(50, || assert!(session.step(0))) / 360.0;
        most = most.max(session.history_bytes());
    }
    within("storm with history, over five minutes", sums[1], ("storm", sums[0]), 1.1);
    row(
        "its history at the largest",
        format!("{} MiB", most >> 20),
        String::new(),
        "at most 128",
        Some(most <= 128 << 20),
    );
}
