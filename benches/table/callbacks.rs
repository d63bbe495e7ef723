//! Everyday callbacks, translated and interpreted, against the same text in LuaJIT and in Lua 5.4.

use crate::ticks::{TICKS, changed_scene, lua54, luajit, race, timed};
use crate::{Report, Run};
use moonbox::{Game, Packs, Translating};
use std::path::Path;

/// Each with its target, which is lower for plain arithmetic.
const JOBS: [(&str, &str, f64); 10] = [
    ("weave", "weave", 1.0),
    ("circle", "circle", 1.0),
    ("flee", "flee the player", 0.5),
    ("guard", "guard, with two states and helpers", 0.5),
    ("bounce", "bounce, with a rare branch", 1.0),
    ("wander", "wander at random", 1.0),
    ("home", "home in by angles", 1.0),
    ("loop", "loop over four wells", 1.0),
    ("look", "look ahead with `raycast`", 1.0),
    ("fire", "`fire` on most turns", 1.0),
];

/// Its count is the sum of all positions.
fn ours(folder: &Path, mode: Translating) -> Run {
    let mut game = Game::load(&Packs::new(folder), 1).unwrap();
    game.set_translating(mode);
    let ms = timed(TICKS, || game.step(0).unwrap());
    let report: serde_json::Value = serde_json::from_str(&game.report(true).unwrap()).unwrap();
    let dots = report["entities"].as_array().unwrap().iter().filter(|entity| entity["type"] == "dot");
    let sum: f64 = dots.map(|dot| dot["x"].as_f64().unwrap() + dot["y"].as_f64().unwrap()).sum();
    Run { ms, count: sum as u64 }
}

pub fn everyday(report: &mut Report) {
    for (job, doing, target) in JOBS {
        let folder = changed_scene("everyday", &[("JOB = \"weave\"", &format!("JOB = \"{job}\""))]);
        let file = folder.path().join("game.lua");
        let [translated, interpreted, peer, stock] = race([
            &|| ours(folder.path(), Translating::WhereItPays),
            &|| ours(folder.path(), Translating::Never),
            &|| luajit("everyday", &[file.to_str().unwrap()]),
            &|| lua54("everyday", &[file.to_str().unwrap()]),
        ]);
        assert_eq!(translated.count, interpreted.count);
        // LuaJIT has random numbers of its own, and rounds its sines in its own way.
        assert!(translated.count.abs_diff(peer.count) < peer.count / 200, "{job} must come out alike");
        report
            .compare(&format!("10,000 callbacks that {doing}"), translated.ms, "LuaJIT, plain Lua", peer.ms)
            .target(target);
        report.compare("the same, interpreted", interpreted.ms, "Lua 5.4, plain tables", stock.ms).target(1.25);
    }
}

const TABLE_JOBS: [(&str, &str); 6] = [
    ("walk", "`pairs` over 2,000 keys"),
    ("walk_small", "`pairs` over four keys"),
    ("walk_new", "`pairs` over a new table of four keys"),
    ("first_key", "`pairs` that stops at the first of 2,000 keys"),
    ("stack", "`table.insert` and `table.remove` at the end"),
    ("queue", "the same at the front"),
];

pub fn tables(report: &mut Report) {
    for (job, case) in TABLE_JOBS {
        let folder = changed_scene("tables", &[("JOB = \"walk\"", &format!("JOB = \"{job}\""))]);
        let file = folder.path().join("game.lua");
        let [ours, stock] =
            race([&|| ours(folder.path(), Translating::Never), &|| lua54("everyday", &[file.to_str().unwrap()])]);
        assert_eq!(ours.count, stock.count);
        report.compare(case, ours.ms, "Lua 5.4", stock.ms).target(1.5);
    }
}

/// A callback is translated in the first tick that needs it, so that tick counts as part of the load.
pub fn loading(report: &mut Report) {
    let folder = changed_scene("everyday", &[("JOB = \"weave\"", "JOB = \"guard\""), ("10000", "8")]);
    let load = |mode| {
        let load_and_tick = || {
            let mut game = Game::load(&Packs::new(folder.path()), 1).unwrap();
            game.set_translating(mode);
            game.step(0).unwrap();
        };
        Run { ms: timed(100, load_and_tick), count: 0 }
    };
    let [with, without] = race([&|| load(Translating::WhereItPays), &|| load(Translating::Never)]);
    report.compare("loading 8 guards, with the first tick", with.ms, "Moonbox, interpreted", without.ms).target(1.1);
}
