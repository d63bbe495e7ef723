//! The same seed and inputs give the same game, whatever is done to time.

use crate::common::Dir;
use crate::{for_all, play, report};
use moonbox::internal::Latch;
use moonbox::{Clock, Game, Packs, Session};
use proptest::prelude::*;
use std::time::Duration;

const SETS: [(&str, &[&str]); 8] = [
    ("runner", &[]),
    ("runner", &["boulder"]),
    ("runner", &["shield"]),
    ("runner", &["trap"]),
    ("shooter", &[]),
    ("shooter", &["spinner"]),
    ("breakout", &[]),
    ("storm", &[]),
];

fn all_packs() -> impl Iterator<Item = Packs> {
    SETS.iter().map(|(game, mods)| mods.iter().fold(Packs::new(game), Packs::with_mod))
}

fn inputs() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec((0..1024u64, 1..30usize), 40)
        .prop_map(|runs| runs.into_iter().flat_map(|(held, ticks)| vec![held; ticks]).collect())
}

/// Whether going back to each of these shares of the run and playing on gives the hashes of the first time.
fn rewinds_exactly(packs: Packs, seed: u64, inputs: &[u64], shares: &[f64]) -> bool {
    let mut session = Session::open(packs, seed);
    let hash = |session: &Session| session.game().unwrap().hash().unwrap();
    let mut hashes = vec![hash(&session)];
    for &held in inputs {
        if session.step(held) {
            hashes.push(hash(&session));
        }
    }
    assert_eq!(session.faults(), None);
    shares.iter().map(|share| (share * hashes.len() as f64) as usize).all(|tick| {
        session.seek(tick as u32);
        hash(&session) == hashes[tick]
            && (tick..hashes.len() - 1).all(|at| session.step(inputs[at]) && hash(&session) == hashes[at + 1])
    })
}

#[test]
fn rewinding_to_any_tick_gives_the_same_hashes() {
    let cases = (any::<u64>(), inputs(), prop::collection::vec(0.0..1.0, 4));
    for_all(6, cases, |(seed, inputs, shares)| {
        for packs in all_packs() {
            assert!(rewinds_exactly(packs.clone(), seed, &inputs, &shares), "{packs:?}");
        }
    });
}

#[test]
fn restoring_into_another_game_on_every_tick_changes_nothing() {
    let cases = (any::<u64>(), inputs());
    for_all(6, cases, |(seed, inputs)| {
        for packs in all_packs() {
            let [mut plain, mut a, mut b] = [seed, seed, 0].map(|seed| Game::load(&packs, seed).unwrap());
            for &held in &inputs {
                plain.step(held).unwrap();
                a.step(held).unwrap();
                b.restore(&a.snapshot().unwrap()).unwrap();
                b.restore(&b.snapshot().unwrap()).unwrap();
                std::mem::swap(&mut a, &mut b);
            }
            assert_eq!(a.report(true), plain.report(true));
        }
    });
}

#[test]
fn a_script_with_state_of_its_own_fails_that_test_and_is_named() {
    let dir = Dir::with(&[(
        "g.lua",
        "local count = 0\ngame { on_tick = function(world) count = count + 1 world.score = count end }",
    )]);
    assert!(!rewinds_exactly(Packs::new(dir.path("g.lua")), 1, &[0; 100], &[0.5]));
    dir.run("sim g.lua --ticks 5").failed(0, &["warning: `count` changed", "g.lua:1"]);
}

#[test]
fn shared_and_cyclic_tables_survive_a_restore() {
    let game = "local Class = { __index = { twice = function(self) return 2 * self.n end } }
      entity 'a' { state = { t = false } }
      game { state = { t = {} }, on_start = function(w)
        w.t = setmetatable({ n = 1, friend = w:spawn('a') }, Class) w.t.me = w.t w.t.friend.t = w.t
      end, on_tick = function(w) assert(w.t.me == w.t and w.t.friend.t == w.t) w.t.n = \
      w.t:twice() w.score = w:first('a').t.n end }";
    let dir = Dir::with(&[("g.lua", game)]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut session, 9);
    session.seek(3);
    dir.write("g.lua", game.replace("2 *", "10 *"));
    session.reload();
    play(&mut session, 1);
    assert_eq!(report(&session)["score"], 80);
}

#[test]
fn the_frame_rate_changes_nothing() {
    let hash_at = |rate: u32| {
        let (mut game, mut clock, mut latch) =
            (Game::load(&Packs::new("runner"), 3).unwrap(), Clock::default(), Latch::default());
        for frame in 0..4 * rate {
            // Changes fall on half seconds, which every rate has a frame for.
            latch.update(u64::from(frame * 2 / rate % 3 == 1) * game.action("jump", 1).unwrap());
            (0..clock.advance(Duration::from_secs_f64(1.0 / f64::from(rate)), 1.0))
                .for_each(|_| game.step(latch.take()).unwrap());
        }
        (game.tick(), format!("{:016x}", game.hash().unwrap()))
    };
    let other_process =
        Dir::new().sim("runner --seed 3 --ticks 240 --press jump@31-60 --press jump@121-150 --press jump@211-240");
    for rate in [30, 60, 144] {
        assert_eq!(hash_at(rate), (240, other_process["hash"].as_str().unwrap().to_owned()), "at {rate}");
    }
}

#[test]
fn a_stall_brings_no_burst_and_no_tap_is_lost() {
    assert_eq!(Clock::default().advance(Duration::from_secs(5), 1.0), 1);
    let mut latch = Latch::default();
    [1, 0].into_iter().for_each(|down| latch.update(down));
    assert_eq!([latch.take(), latch.take()], [1, 0]);
    latch.update(1);
    latch.take();
    [0, 1].into_iter().for_each(|down| latch.update(down));
    assert_eq!([latch.take(), latch.take()], [0, 1]);
}

#[test]
fn pairs_and_sort_give_one_hash_in_20_processes() {
    let game = "entity 'a' { state = { name = '' } }
      game { on_start = function(world)
        local set, list = {}, {}
        for i = 1, 300 do set['key' .. i] = i % 3 end
        for name, rank in pairs(set) do list[#list + 1] = { name = name, rank = rank } end
        table.sort(list, function(a, b) return a.rank < b.rank end)
        for _, item in ipairs(list) do world:spawn('a', { name = item.name .. next(set) .. \
        tostring(item), x = math.random(99) }) end
      end }";
    let dir = Dir::with(&[("g.lua", game)]);
    let hashes: std::collections::HashSet<_> =
        (0..20).map(|_| dir.sim("g.lua --ticks 2")["hash"].to_string()).collect();
    assert_eq!(hashes.len(), 1);
    assert!(!hashes.contains(&dir.sim("g.lua --ticks 2 --seed 2")["hash"].to_string()));
}

#[test]
fn input_does_not_change_what_spawns() {
    let obstacles = |presses: &str| {
        let report = Dir::new().sim(&format!("shooter --ticks 330 --entities {presses}"));
        report["entities"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|entity| entity["age"] == 10)
            .map(|entity| entity["x"].clone())
            .collect::<Vec<_>>()
    };
    assert!(!obstacles("").is_empty());
    assert_eq!(obstacles(""), obstacles("--press fire@1-300"));
}

#[test]
fn history_holds_ten_minutes_and_stays_inside_its_cap() {
    let dir = Dir::with(&[("safe.lua", "collide('player', 'obstacle', { before = function() return false end })")]);
    for cap in [128 << 20, 1 << 20] {
        let mut session = Session::open(Packs::new("runner").with_mod(dir.path("safe.lua")), 1);
        session.cap_history(cap);
        play(&mut session, 5);
        let early = report(&session);
        play(&mut session, 36_000);
        assert!(session.history_bytes() <= cap);
        session.reload();
        session.seek(5);
        assert_eq!(report(&session), early);
    }
}

#[test]
fn a_replay_is_small_plays_alike_and_names_the_first_tick_that_differs() {
    let dir = Dir::new();
    let recorded = dir.sim("runner --mod boulder --seed 9 --press jump@100-130 --press duck@150-160 --record r.replay");
    let replayed = dir.sim("--replay r.replay");
    assert!(recorded["over"] == true && replayed["hash"] == recorded["hash"] && replayed["differs_at"].is_null());
    assert!(std::fs::metadata(dir.path("r.replay")).unwrap().len() < 500);
    dir.write("m.lua", "patch 'game' { on_tick = function(world) if world.tick == 77 then world.speed = 7 end end }");
    let changed = dir.run("sim --replay r.replay --mod m.lua").failed(0, &["packs have changed", "at tick 77"]);
    assert_eq!(changed.json()["differs_at"], 77);
}

#[test]
fn a_cut_off_foreign_or_newer_replay_gets_a_clear_message() {
    let dir = Dir::new();
    dir.sim("runner --ticks 20 --record r.replay");
    let whole = std::fs::read(dir.path("r.replay")).unwrap();
    let cut = (0..whole.len()).step_by(7).map(|length| (&whole[..length], "cut off"));
    for (bytes, cause) in cut.chain([
        (&b"\x89PNG and so on, and so on"[..], "not a Moonbox replay"),
        (b"moonbox replay 2\n...", "version 2"),
    ]) {
        dir.write("bad.replay", bytes);
        dir.run("sim runner --replay bad.replay").failed(1, &["bad.replay", cause]);
    }
}

#[test]
fn a_replay_of_format_1_plays_to_its_recorded_hashes() {
    let played = Dir::new().sim("@tests/data/format-1/game.lua --replay @tests/data/format-1/run.replay");
    assert!(played["ticks"] == 300 && played["differs_at"].is_null() && played["score"] == 41, "{played}");
}
