//! The same seed and inputs give the same game, whatever is done to time.

use crate::common::Dir;
use crate::{for_all, play, report};
use moonbox::{Game, Packs, Session};
use proptest::prelude::*;

/// Long enough for the shooter's boss to have fought for a while, and for the runner's birds to have come.
const TICKS: usize = 2400;

/// Bundled packs, and a type that a run of them must get as far as.
struct Set {
    game: &'static str,
    mods: &'static [&'static str],
    must_meet: &'static str,
}

const SETS: [Set; 8] = [
    Set { game: "runner", mods: &[], must_meet: "cactus_large" },
    Set { game: "runner", mods: &["boulder"], must_meet: "boulder" },
    Set { game: "runner", mods: &["shield"], must_meet: "shield" },
    Set { game: "runner", mods: &["trap"], must_meet: "trap" },
    Set { game: "shooter", mods: &[], must_meet: "boss" },
    Set { game: "shooter", mods: &["spinner"], must_meet: "boss" },
    Set { game: "breakout", mods: &[], must_meet: "ball" },
    Set { game: "storm", mods: &[], must_meet: "" },
];

impl Set {
    fn packs(&self) -> Packs {
        self.mods.iter().fold(Packs::new(self.game), Packs::with_mod)
    }

    /// With a patch that lets a player who presses at random last.
    fn lasting_packs(&self) -> Packs {
        let patch = match self.game {
            "runner" => "collide('player', 'obstacle', { before = function() return false end })",
            "shooter" => "patch 'ship' { state = { lives = 999 } }",
            "breakout" => "patch 'game' { state = { lives = 999 } }",
            _ => return self.packs(),
        };
        self.packs().with_mod_files("lasting", [("lasting.lua", patch)])
    }
}

/// What is held in each tick.
fn inputs() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec((0..1024u64, 1..30usize), 160).prop_map(|runs| {
        let ticks = runs.into_iter().flat_map(|(held, ticks)| vec![held; ticks]);
        ticks.cycle().take(TICKS).collect()
    })
}

fn has_live(game: &Game, type_name: &str) -> bool {
    let report: serde_json::Value = serde_json::from_str(&game.report(false).unwrap()).unwrap();
    report["counts"][type_name].as_u64().is_some_and(|count| count > 0)
}

/// A run that has been played once, with the hash of each tick.
struct Played<'a> {
    session: Session,
    inputs: &'a [u64],
    hashes: Vec<u64>,
}

impl<'a> Played<'a> {
    fn new(packs: Packs, seed: u64, inputs: &'a [u64]) -> Self {
        let mut played = Self { session: Session::open(packs, seed), inputs, hashes: Vec::new() };
        played.hashes.push(played.hash());
        for &held in inputs {
            if played.session.step(held) {
                played.hashes.push(played.hash());
            }
        }
        assert_eq!(played.session.faults(), None);
        played
    }

    fn hash(&self) -> u64 {
        self.session.game().unwrap().hash().unwrap()
    }

    fn ticks(&self) -> usize {
        self.hashes.len() - 1
    }

    /// Whether going back to a tick and playing on gives the hashes of the first time.
    fn rewinds_exactly_to(&mut self, tick: usize) -> bool {
        self.session.seek(tick as u32);
        self.hash() == self.hashes[tick]
            && (tick..self.ticks()).all(|at| self.session.step(self.inputs[at]) && self.hash() == self.hashes[at + 1])
    }

    /// The last tick, of every tenth, in which an entity of this type is alive.
    fn last_meeting(&mut self, type_name: &str) -> Option<usize> {
        (0..self.ticks()).step_by(10).rev().find(|&tick| {
            self.session.seek(tick as u32);
            has_live(self.session.game().unwrap(), type_name)
        })
    }
}

#[test]
fn rewinding_to_any_tick_gives_the_same_hashes() {
    let cases = (any::<u64>(), inputs(), prop::collection::vec(0.0..1.0, 3));
    for_all(3, cases, |(seed, inputs, shares)| {
        for set in SETS {
            // Without the patch, a run ends in a crash that is rewound too.
            for packs in [set.packs(), set.lasting_packs()] {
                let mut played = Played::new(packs.clone(), seed, &inputs);
                for share in &shares {
                    let tick = (share * played.ticks() as f64) as usize;
                    assert!(played.rewinds_exactly_to(tick), "{packs:?} at tick {tick}");
                }
            }
        }
    });
}

#[test]
fn rewinding_into_the_boss_fight_and_late_obstacles_gives_the_same_hashes() {
    let inputs: Vec<u64> = (0..TICKS as u64).map(|tick| tick / 20 * 0x9e37 % 1024).collect();
    for set in SETS.iter().filter(|set| !set.must_meet.is_empty()) {
        let mut played = Played::new(set.lasting_packs(), 1, &inputs);
        assert_eq!(played.ticks(), TICKS, "{} did not last", set.game);
        let tick = played.last_meeting(set.must_meet).unwrap_or_else(|| panic!("no {} came", set.must_meet));
        assert!(played.rewinds_exactly_to(tick.saturating_sub(101)), "{}", set.must_meet);
    }
}

#[test]
fn restoring_into_another_game_on_every_tick_changes_nothing() {
    for_all(3, (any::<u64>(), inputs()), |(seed, inputs)| {
        for set in SETS {
            for (packs, must_last) in [(set.packs(), false), (set.lasting_packs(), set.game != "storm")] {
                let mut plain = Game::load(&packs, seed).unwrap();
                let mut playing = Game::load(&packs, seed).unwrap();
                let mut spare = Game::load(&packs, 0).unwrap();
                let mut has_met_boss = false;
                for &held in &inputs {
                    if plain.is_over() {
                        break;
                    }
                    plain.step(held).unwrap();
                    playing.step(held).unwrap();
                    spare.restore(&playing.snapshot().unwrap()).unwrap();
                    spare.restore(&spare.snapshot().unwrap()).unwrap();
                    std::mem::swap(&mut playing, &mut spare);
                    has_met_boss |= plain.tick().is_multiple_of(30) && has_live(&plain, "boss");
                }
                assert_eq!(playing.report(true), plain.report(true));
                if must_last {
                    assert_eq!(plain.tick() as usize, TICKS, "{packs:?}");
                    assert!(has_met_boss || set.game != "shooter", "{packs:?}");
                }
            }
        }
    });
}

#[test]
fn a_script_that_counts_in_a_local_passes_that_test_too() {
    let dir = Dir::with(&[(
        "g.lua",
        "local count = 0\ngame { on_tick = function(world) count = count + 1 world.score = count end }",
    )]);
    assert!(Played::new(Packs::new(dir.path("g.lua")), 1, &[0; 100]).rewinds_exactly_to(50));
    assert_eq!(dir.run("sim g.lua --ticks 5").succeeded().err, "");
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

/// The tick's own verdict on such a state is the only one that counts.
#[test]
fn history_does_not_judge_a_state_that_cannot_be_copied() {
    let game = "game { state = { t = {} }, on_tick = function(world)
        world.t.f = world.tick >= 20 and world.tick < 70 and print or nil
        world.score = world.tick
      end }";
    let packs = Packs::from_files("g", [("game.lua", game)]);
    let mut plain = Game::load(&packs, 1).unwrap();
    let mut session = Session::open(packs, 1);
    for _ in 0..100 {
        let goes_well = plain.step(0).is_ok();
        assert_eq!(session.step(0), goes_well, "in tick {}", plain.tick());
        if !goes_well {
            break;
        }
    }
    for tick in [session.tick() / 2, session.tick(), 5] {
        session.seek(tick);
        assert_eq!(session.game().unwrap().score(), f64::from(tick));
    }
}

#[test]
fn a_large_world_goes_back_to_its_last_good_tick() {
    let game = "entity 'dust' { edges = 'wrap' }
      game { on_start = function(world) for i = 1, 30000 do world:spawn('dust', { x = i % 99, vx = i % 7 }) end end,
        on_tick = function(world) world.score = world.tick assert(world.tick < 100) end }";
    let mut session = Session::open(Packs::from_files("g", [("game.lua", game)]), 1);
    play(&mut session, 99);
    let good = report(&session);
    assert!(!session.step(0));
    assert_eq!(report(&session)["hash"], good["hash"]);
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
