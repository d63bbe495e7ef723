//! Maps, responses and queries.

use crate::rust_peers::RustPeer;
use crate::ticks::{TICKS, changed_scene, luajit, ours, race, scene, timed};
use crate::{Report, Run};
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host};
use moonbox::collision::Vec2;
use moonbox::{Game, Packs, Session};
use serde_json::{Value as Json, json};
use std::time::Duration;
use tempfile::TempDir;

/// A floor in every fifth row, with a hill in every twenty columns.
fn hills(columns: usize, rows: usize) -> Vec<String> {
    let row = |row: usize| match row % 5 {
        2 => "........./\\.........",
        3 => "......../##\\........",
        4 => "####################",
        _ => "....................",
    };
    (0..rows).map(|index| row(index).repeat(columns / 20)).collect()
}

fn on_hills(rows: &[String], changes: &[(&str, &str)]) -> TempDir {
    let dir = changed_scene("sliders", changes);
    std::fs::write(dir.path().join("hills.txt"), rows.join("\n")).unwrap();
    dir
}

fn entities(game: &Game) -> Vec<Json> {
    serde_json::from_value(serde_json::from_str::<Json>(&game.report(true).unwrap()).unwrap()["entities"].take())
        .unwrap()
}

pub fn frames(packs: &Packs, count: u32) -> Run {
    let mut config = Config::new(packs.clone());
    config.shows_start_screen = false;
    let mut app = App::new(config, Host::in_memory());
    let mut output = FrameOutput::default();
    let input = FrameInput::new(Duration::ZERO, &[]).on_screen(Vec2::new(1280.0, 720.0));
    Run { ms: timed(count, || assert!(app.frame(input, &mut output))), count: 0 }
}

fn snapshots(packs: &Packs) -> Run {
    let game = Game::load(packs, 1).unwrap();
    Run { ms: timed(100 * TICKS, || _ = std::hint::black_box(game.snapshot().unwrap())), count: 0 }
}

pub fn large_map(report: &mut Report) {
    let dirs = [hills(40, 25), hills(1000, 1000)].map(|rows| on_hills(&rows, &[("= 2000", "= 50")]));
    let [small, large] = [0, 1].map(|index| Packs::new(dirs[index].path()));
    for (what, measure) in
        [("tick", ours as fn(&Packs) -> Run), ("frame", |packs| frames(packs, 10 * TICKS)), ("snapshot", snapshots)]
    {
        let [small, large] = race([&|| measure(&small), &|| measure(&large)]);
        report.compare(&format!("map of 1,000 x 1,000, a {what}"), large.ms, "Moonbox, 40 x 25", small.ms).target(1.2);
    }

    let rows = hills(1000, 1000);
    let cells: Vec<u8> = rows.concat().bytes().map(|symbol| u8::from(symbol != b'.')).collect();
    for (format, file, text) in [
        ("text", "hills.txt", rows.join("\n")),
        ("Tiled", "hills.tmx", tmx(&cells)),
        ("LDtk", "hills.ldtk", ldtk(&cells)),
    ] {
        let dir = changed_scene("sliders", &[("= 2000", "= 50"), ("hills.txt", file)]);
        std::fs::copy(crate::repo("assets/cavern/mine.png"), dir.path().join("tiles.png")).unwrap();
        std::fs::write(dir.path().join(file), &text).unwrap();
        let mut session = Session::open(Packs::new(dir.path()), 1);
        let mut reload = |number: usize| {
            std::fs::write(dir.path().join(file), format!("{text}{}", "\n".repeat(number))).unwrap();
            let version = session.version();
            let ms = timed(1, || session.reload());
            assert!(session.version() > version, "{:?}", session.faults());
            ms
        };
        let median = crate::percentile(&(1..10).map(&mut reload).collect::<Vec<_>>(), 0.5);
        report.figure(&format!("Reloading a map of 1,000 x 1,000, {format}"), format!("{median:.0} ms"));
    }
}

fn tmx(cells: &[u8]) -> String {
    let csv: Vec<String> = cells.iter().map(u8::to_string).collect();
    format!(
        r#"<map width="1000" height="1000" tilewidth="16" tileheight="16">
           <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>
           <layer name="Ground" width="1000" height="1000"><data encoding="csv">{}</data></layer></map>"#,
        csv.join(",")
    )
}

fn ldtk(cells: &[u8]) -> String {
    let layer = json!({
        "__identifier": "Ground", "__type": "IntGrid", "__cWid": 1000, "__cHei": 1000, "__gridSize": 16,
        "intGridCsv": cells,
    });
    let level = json!({ "identifier": "Hills", "pxWid": 16000, "pxHei": 16000, "layerInstances": [layer] });
    json!({ "defs": {}, "levels": [level] }).to_string()
}

pub fn sliding(report: &mut Report) {
    let walls = (0..25).map(|row| if row % 5 == 4 { "#".repeat(200) } else { "#...".repeat(50) }).collect();
    let empty = (0..25).map(|_| ".".repeat(200)).collect();
    let between_walls =
        [("math.random(16, 600)", "64 * math.random(0, 40) + 30"), ("local PRESSES = false", "local PRESSES = true")];
    let flying = [("gravity = 0.3", "gravity = 0"), ("y = 80 * (i % 5)", "y = 80 * (i % 5) + 8")];
    let cases = [
        ("sliding over hills", hills(200, 25), &[][..]),
        ("pressing against walls", walls, &between_walls),
        ("in the air, between floors", hills(200, 25), &flying),
        ("in the air, on an empty map", empty, &[]),
    ];
    for (case, rows, changes) in cases {
        let dir = on_hills(&rows, changes);
        against_rapier(report, case, &Packs::new(dir.path()), &rows);
    }
    against_rapier(report, "on lifts", &Packs::new(scene("lifts")), &[".".repeat(200)]);
}

fn against_rapier(report: &mut Report, case: &str, packs: &Packs, rows: &[String]) {
    let peer = RustPeer::rapier(packs, rows);
    let [ours, theirs] = race([&|| ours(packs), &|| peer.run()]);
    assert!(
        theirs.count > 1500 || case.starts_with("in the air"),
        "only {} of the peer's walkers are on the ground",
        theirs.count
    );
    report.compare(&format!("2,000 bodies {case}"), ours.ms, "rapier2d's character controller", theirs.ms).target(0.2);
}

/// bump.lua is no package of any system, so `BENCH_BUMP` must name the file.
pub fn maze(report: &mut Report) {
    let Ok(bump) = std::env::var("BENCH_BUMP") else {
        return eprintln!("the maze is left out, since BENCH_BUMP is not set");
    };
    let [ours, theirs] =
        race([&|| ours(&Packs::new(scene("maze"))), &|| luajit("maze_bump", &[&scene("maze"), &bump])]);
    report.compare("2,000 bodies that wander through a maze", ours.ms, "bump.lua on LuaJIT", theirs.ms).target(0.05);
}

fn positions(game: &Game) -> Vec<Vec2> {
    let position = |entity: &Json| Vec2::new(entity["x"].as_f64().unwrap(), entity["y"].as_f64().unwrap());
    entities(game).iter().skip(1).map(position).collect()
}

/// Both games play one tick at a time from the same settled crowd, since without `push` it would soon be a heap.
pub fn pushing(report: &mut Report) {
    let mut pushed = Game::load(&Packs::new(scene("chasers")), 1).unwrap();
    timed(900, || pushed.step(0).unwrap());
    let settled = pushed.snapshot().unwrap();
    let before = positions(&pushed);
    pushed.step(0).unwrap();
    let after = positions(&pushed);
    let moved = before.iter().zip(&after).map(|(&a, &b)| (a - b).length()).sum::<f64>() / after.len() as f64;
    let distances =
        after.iter().enumerate().flat_map(|(index, &a)| after[..index].iter().map(move |&b| (a - b).length()));
    let closest = distances.fold(f64::INFINITY, f64::min);

    let plain = changed_scene("chasers", &[("respond = \"push\"", "")]);
    let from_the_crowd = |packs: Packs| {
        let mut game = Game::load(&packs, 1).unwrap();
        game.restore(&settled).unwrap();
        let start = game.snapshot().unwrap();
        let tick = |_| {
            game.restore(&start).unwrap();
            timed(1, || game.step(0).unwrap())
        };
        Run { ms: (0..TICKS).map(tick).sum::<f64>() / f64::from(TICKS), count: 0 }
    };
    let [pushing, finding] =
        race([&|| from_the_crowd(Packs::new(scene("chasers"))), &|| from_the_crowd(Packs::new(plain.path()))]);
    report
        .compare("2,000 chasers that push", pushing.ms, "Moonbox, only finding their contacts", finding.ms)
        .target(3.0);
    report.figure(
        "Settled chasers, 8 pixels wide and with a speed of 1",
        format!("move {moved:.2} a tick; the closest are {closest:.1} apart"),
    );
}

pub fn queries(report: &mut Report) {
    let large = changed_scene("queries", &[("2000, 1000", "20000, 3162")]);
    let [small, large] = race([&|| ours(&Packs::new(scene("queries"))), &|| ours(&Packs::new(large.path()))]);
    report
        .compare("queries, ten times the entities and questions", large.ms, "Moonbox, queries", small.ms)
        .target(15.0);
}

pub fn seeking(report: &mut Report) {
    let homing =
        changed_scene("seekers", &[("seek = { target = \"prey\" }", "homing = { layer = \"prey\", turn = 180 }")]);
    let [seeking, homing] = race([&|| ours(&Packs::new(scene("seekers"))), &|| ours(&Packs::new(homing.path()))]);
    report
        .compare("2,000 seekers on 256 x 256 tiles", seeking.ms, "Moonbox, homing and sliding", homing.ms)
        .target(2.0);
}
