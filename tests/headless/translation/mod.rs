//! Translated callbacks give exactly the interpreter's results.

mod firing;
mod generator;
mod loops;
mod operators;
mod profile;
mod together;

use crate::common::{Dir, Ran, repo};
use crate::for_all;
use moonbox::{Game, Packs, Translating};
use proptest::prelude::*;
use serde_json::Value as Json;
use std::cell::Cell;

fn packs_of(text: &str) -> Packs {
    Packs::from_files("g", [("game.lua", text)])
}

fn load(packs: &Packs, mode: Translating) -> Game {
    let mut game = Game::load(packs, 5).unwrap_or_else(|faults| panic!("{faults}"));
    game.set_translating(mode);
    game
}

fn on_ticks(game: &mut Game) -> Vec<Json> {
    serde_json::from_str(&game.translation_report()).unwrap()
}

/// What a run with translation came to, if it was the same as one without.
#[derive(Debug)]
struct Agreement {
    error: Option<String>,
    /// The share of the turns that took no Lua, for each type.
    shares: Vec<f64>,
}

/// Plays two games side by side, and compares them after every tick, even one that fails half way.
fn compare(
    mut interpreted: Game,
    mut translated: Game,
    inputs: impl Iterator<Item = u64>,
) -> Result<Agreement, String> {
    let mut error = None;
    for held in inputs {
        let [expected, found] = [&mut interpreted, &mut translated].map(|game| {
            let error = game.step(held).err().map(|fault| fault.to_string());
            (error, game.hash().map_err(|fault| fault.to_string()))
        });
        if expected != found {
            return Err(format!("in tick {}: {expected:?} in Lua, but {found:?} translated", interpreted.tick()));
        }
        error = found.0;
        if error.is_some() || translated.is_over() {
            break;
        }
    }
    assert!(on_ticks(&mut interpreted).iter().all(|on_tick| on_tick["share"] == 0.0));
    let shares = on_ticks(&mut translated).iter().map(|on_tick| on_tick["share"].as_f64().unwrap()).collect();
    Ok(Agreement { error, shares })
}

/// `translated` is the same text, except where the comparison itself is tested.
fn compare_texts(interpreted: &str, translated: &str, mode: Translating, ticks: u64) -> Result<Agreement, String> {
    compare(
        load(&packs_of(interpreted), Translating::Never),
        load(&packs_of(translated), mode),
        (0..ticks).map(|it| it / 2 % 2),
    )
}

#[track_caller]
fn agree(text: &str, ticks: u64) -> Agreement {
    compare_texts(text, text, Translating::Always, ticks).unwrap_or_else(|difference| panic!("{difference}\n{text}"))
}

#[test]
fn generated_callbacks_give_the_same_hashes_and_errors() {
    let [games, errors, types, mostly_translated] = [(); 4].map(|()| Cell::new(0));
    for_all(400, any::<u64>().no_shrink(), |seed| {
        let text = generator::game(seed);
        let mode = if seed % 4 == 0 { Translating::WhereItPays } else { Translating::Always };
        let agreed = compare_texts(&text, &text, mode, 12).unwrap_or_else(|difference| panic!("{difference}\n{text}"));
        games.update(|count| count + 1);
        errors.update(|count| count + usize::from(agreed.error.is_some()));
        types.update(|count| count + agreed.shares.len());
        mostly_translated.update(|count| count + agreed.shares.iter().filter(|&&share| share > 0.5).count());
    });
    // Otherwise the test would hold Lua only to itself, or end at once.
    assert!(mostly_translated.get() * 6 > types.get(), "{mostly_translated:?} of {types:?}");
    assert!(errors.get() * 20 > games.get() && errors.get() * 2 < games.get(), "{errors:?} of {games:?}");
}

/// Each slip is one that a translation could make, and is here made in the text that is translated.
#[test]
fn the_comparison_finds_a_slip() {
    for (right, wrong) in [
        (" // ", " / "),
        (" <= ", " < "),
        ("-0.0", "0.0"),
        ("(3)", "(3.0)"),
        ("math.floor", "math.ceil"),
        ("math.random()", "0.5"),
        ("leader.x", "leader.y"),
        ("'idle'", "'Idle'"),
    ] {
        let is_found = |seed| {
            let text = generator::game(seed);
            // The games are set up alike, and only their callbacks differ.
            let (callbacks, setup) = text.split_once(generator::SETUP_BEGINS).unwrap();
            let slipped = format!("{}{}{setup}", callbacks.replace(right, wrong), generator::SETUP_BEGINS);
            compare_texts(&text, &slipped, Translating::Always, 12).is_err()
        };
        assert!((0..100).any(is_found), "`{wrong}` for `{right}`");
    }
}

#[test]
fn the_bundled_games_and_mods_give_the_same_hashes() {
    let mut setups = Vec::from(["runner", "shooter", "storm", "breakout", "cavern", "swarm", "ember"].map(Packs::new));
    setups.push(Packs::new("runner").with_mod("boulder").with_mod("shield").with_mod("trap"));
    setups.push(Packs::new("shooter").with_mod("spinner"));
    setups.push(Packs::new("storm").with_mod("witch"));
    let mut translated_types = 0;
    for packs in &setups {
        let inputs = (0..2000u64).map(|tick| (tick / 7 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40);
        let agreed = compare(load(packs, Translating::Never), load(packs, Translating::Always), inputs).unwrap();
        assert_eq!(agreed.error, None);
        translated_types += agreed.shares.iter().filter(|&&share| share > 0.0).count();
    }
    assert!(translated_types >= 5, "{translated_types}");
}

#[test]
fn the_callbacks_of_the_benchmark_are_translated_and_agree() {
    let scene = std::fs::read_to_string(repo("benches/scenes/everyday.lua")).unwrap().replace("10000", "700");
    for job in ["weave", "circle", "flee", "guard", "bounce", "wander", "home"] {
        let text = scene.replace("JOB = \"weave\"", &format!("JOB = \"{job}\""));
        let agreed = compare_texts(&text, &text, Translating::WhereItPays, 120).unwrap();
        assert!(agreed.error.is_none() && agreed.shares[0] > 0.95, "{job}: {agreed:?}");
    }
}

#[test]
fn a_row_sees_what_earlier_turns_have_done_and_nothing_of_later_ones() {
    let agreed = agree(
        "local bonus = 0
        local tuning = { step = 1 }
        entity 'dot' { state = { sum = 0, mood = 'calm' }, on_tick = function(self, world)
          self.x = self.x + 1
          self.sum = self.sum + bonus + tuning.step + world.score + world.chosen.x + world:count('dot') + math.random(9)
          if self.mood == 'cross' then self.y = self.y + 1 end
          if self.id % 50 == 0 then world.score = world.score + 1 end
        end }
        entity 'meddler' { on_tick = function(self, world)
          local later = world:nearest(self.id + world.tick + 9, 0, 'dot')
          local deed = (self.id + world.tick) % 7
          if deed == 0 then bonus = bonus + 1
          elseif deed == 1 then tuning.step = tuning.step + 0.5
          elseif deed == 2 then later.mood = 'cross'
          elseif deed == 3 and later ~= world.chosen then later:remove()
          elseif deed == 4 then world.chosen = later
          elseif deed == 5 then later.sum = 0
          else math.random() end
        end }
        game { size = { 2000, 99 }, state = { chosen = false }, on_start = function(world)
          for i = 1, 600 do
            local it = world:spawn(i % 41 == 0 and 'meddler' or 'dot', { x = i })
            if i == 100 then world.chosen = it end
          end
        end }",
        30,
    );
    assert!(agreed.error.is_none() && agreed.shares[0] > 0.9, "{agreed:?}");
}

#[test]
fn a_search_sees_what_a_volley_of_several_types_has_done() {
    let text = "entity 'a' { timeline = { set { y = 1 } } }
        entity 'b' { timeline = { set { x = 300 } } }
        entity 'h' { state = { seen = 0 }, on_tick = function(self, w) self.seen = w:nearest(0, 0, 'b').id end }
        game { on_start = function(w) for i = 1, 8 do
          for _, k in ipairs { 'a', 'b', 'a', 'b', 'h' } do w:spawn(k, { x = i }) end
        end end }";
    let agreed = agree(text, 2);
    assert!(agreed.error.is_none() && agreed.shares[0] > 0.9, "{agreed:?}");
}

#[test]
fn strings_in_state_stay_right_through_snapshots_and_in_another_game() {
    let text = |first: &str| {
        format!(
            "entity 'dot' {{ state = {{ mode = 'a' }}, on_tick = function(self)
              if self.mode == '{first}' then self.y = 1 end
              self.x = self.x + (self.mode == 'a' and 1 or self.mode == 'b' and 10 or 100)
              self.mode = self.mode == 'a' and 'b' or self.mode == 'b' and 'c' or 'a'
            end }}
            game {{ on_start = function(world) for _ = 1, 9 do world:spawn('dot') end end }}"
        )
    };
    let hash_after_moving_to = |second: &str, mode| {
        let mut game = load(&packs_of(&text("a")), mode);
        game.step(0).unwrap();
        let snapshot = game.snapshot().unwrap();
        game.step(0).unwrap();
        game.restore(&snapshot).unwrap();
        (0..3).for_each(|_| game.step(0).unwrap());
        // This game numbers the same strings in another order.
        let mut other = load(&packs_of(&text(second)), mode);
        other.step(0).unwrap();
        other.restore(&game.snapshot().unwrap()).unwrap();
        (0..3).for_each(|_| other.step(0).unwrap());
        other.hash().unwrap()
    };
    assert_eq!(hash_after_moving_to("c", Translating::Always), hash_after_moving_to("c", Translating::Never));
}

#[test]
fn those_under_a_pushed_scene_take_no_turns() {
    let agreed = agree(
        "entity 'dot' { on_tick = function(self) self.x = self.x + math.random() end }
        local function add(world) for _ = 1, 70 do world:spawn('dot') end end
        scene 'pause' { on_enter = add, on_tick = function(world) if world.tick == 6 then world:pop() end end }
        game { on_start = add, on_tick = function(world) if world.tick == 3 then world:push('pause') end end }",
        9,
    );
    assert!(agreed.error.is_none() && agreed.shares[0] > 0.5, "{agreed:?}");
}

#[test]
fn the_time_limit_stops_translated_turns_at_a_line() {
    let sines = "x = math.sin(x + self.y)\n".repeat(200);
    // The crowd gathers first, since no single tick could spawn it in time.
    let game = format!(
        "entity 'dot' {{ edges = 'none', on_tick = function(self, world)
          if world.tick <= 100 then return end
          local x = self.x {sines} self.x = x
        end }}
        game {{ on_tick = function(world) for i = 1, 4000 do world:spawn('dot', {{ y = i }}) end end }}"
    );
    let dir = Dir::with(&[("g.lua", &game)]);
    dir.run_with_time_limit("sim g.lua --ticks 101", 400).failed(1, &["script stopped", "g.lua:", "in tick 101"]);
}

#[test]
fn check_says_the_same_with_and_without() {
    let dir = Dir::with(&[(
        "g.lua",
        "player 'me' { x = 20, y = 90, hitboxes = { box(0, 0, 8, 8) }, edges = 'clamp',
          on_tick = function(self, world) self.vy = world:held('up') and -2 or 2 end }
        obstacle 'gate' { x = 200, y = 90, vx = -4, hitboxes = { box(0, 0, 8, 30) }, spawn = { weight = 1 },
          on_tick = function(self) if self.x < 150 then self.y = 80 + self.age % 9 end end }
        spawner 'gates' { layer = 'obstacle', every = 60 }
        collide('player', 'obstacle', { on_hit = function(_, _, world) world:game_over() end })
        game { size = { 200, 100 }, actions = { up = 'up' }, on_start = function(world) world:spawn('me') end }",
    )]);
    let [with, without] = ["MOONBOX_TEST_TRANSLATE_ALL", "MOONBOX_NO_TRANSLATION"].map(|variable| {
        let mut command = dir.command("check g.lua --json --seeds 1 --ticks 200 --seconds 100000");
        Ran::of(command.env(variable, "1")).succeeded().json()
    });
    assert_eq!(with["survival"]["verdict"], "survivable");
    assert_eq!(with, without);
}
