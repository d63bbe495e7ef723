//! `moonbox check` and `moonbox fit`.

use crate::common::{Dir, Image, repo};
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

/// `--seconds` is wall time, and no verdict here may depend on the speed of the machine.
pub const NO_HURRY: &str = "--seconds 1000000";

pub fn codes(report: &Json) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// Runs a check, and holds its verdict to what its replays do in `sim`.
#[track_caller]
pub fn check(dir: &Dir, arguments: &str) -> Json {
    let ran = dir.run(&format!("check {arguments} --json {NO_HURRY}"));
    let (report, replay) = (ran.json(), |run: &Json| dir.sim(&format!("--replay {}", run["replay"].as_str().unwrap())));
    let survival = &report["survival"];
    for run in survival["runs"].as_array().into_iter().flatten() {
        let played = replay(run);
        assert!(
            played["over"] == false && played["ticks"] == run["ticks"] && played["differs_at"].is_null(),
            "{played}"
        );
    }
    if survival["verdict"] == "impossible" {
        let played = replay(survival);
        assert!(played["over"] == (survival["ending"] == "game over"), "{played}\n{report}");
        assert!(played["ticks"] == survival["tick"] && played["seed"] == survival["seed"], "{played}");
        assert!(Image::open(&dir.path(survival["picture"].as_str().unwrap())).width > 100);
    }
    assert_eq!(
        ran.status,
        Some(codes(&report).iter().any(|code| ["impossible", "load-error", "script-error"].contains(code)).into())
    );
    report
}

/// A folder with these files and with `./runner`: the runner, but with only its small cactus and no scenery. Most of a
/// check goes into the game's own obstacles, so a test of a mod's obstacle takes a third of the time there.
pub fn with_small_runner(files: &[(&str, &str)]) -> Dir {
    let dir = Dir::with(files);
    dir.run("new game runner --from runner").succeeded();
    std::fs::remove_dir_all(dir.path("runner/obstacles")).unwrap();
    let cactus = std::fs::read_to_string(repo("scripts/runner/obstacles/cactus_small.lua")).unwrap();
    dir.write("runner/obstacles/cactus_small.lua", cactus);
    // The game reads `drift`, so some type must declare it. And the only obstacle must be allowed to repeat.
    let patches = "patch 'cactus_small' { state = { drift = 0 } } patch 'spawner:track' { max_repeat = false }";
    dir.write("runner/patches.lua", patches);
    dir.write("runner/scenery.lua", "return { start = function() end, draw_sky = function() end }");
    dir
}

fn runner_with(name: &str) -> Json {
    check(&with_small_runner(&[]), &format!("./runner --mod @tests/packs/check/{name}.lua --seeds 1"))
}

#[test]
fn the_bundled_games_and_example_mods_pass_without_a_finding() {
    let cases = [
        "runner",
        "runner --mod boulder --mod shield --mod trap",
        "runner --mod ledge --mod chasm --mod wings --mod gems --mod oasis",
        "shooter --mod spinner",
        "breakout",
        "storm",
        "storm --mod witch --seeds 1",
    ];
    for packs in cases {
        let report = check(&Dir::new(), &format!("{packs} --strict"));
        assert!(report["survival"]["verdict"] == "survivable" && codes(&report).is_empty(), "{packs}: {report}");
    }
}

#[test]
fn what_cannot_be_passed_is_found_and_named() {
    let cases = [
        ("wall", json!(["wall"]), 0),
        ("pit", json!(["pit"]), 0),
        ("late_wall", json!(["wall"]), 20_000),
        ("crowded", json!(["hurdle", "beam"]), 0),
        ("fast", json!(["riser"]), 6000),
    ];
    for (name, obstacles, after) in cases {
        let report = runner_with(name);
        let (survival, finding) = (&report["survival"], &report["findings"][0]);
        assert!(
            survival["verdict"] == "impossible"
                && survival["obstacles"] == obstacles
                && survival["tick"].as_u64().unwrap() > after,
            "{report}"
        );
        assert!(
            finding["file"].as_str().unwrap().ends_with(&format!("{name}.lua"))
                && finding["line"].is_u64()
                && finding["level"] == "error"
        );
    }
}

#[test]
fn what_only_a_duck_or_a_short_hop_passes_is_survivable() {
    for (name, action) in [("duck_only", "duck"), ("hop_only", "jump")] {
        let report = runner_with(name);
        assert!(
            report["survival"]["verdict"] == "survivable" && report["timing"][1]["earliest"]["action"] == action,
            "{report}"
        );
    }
    let held = |hold: u32| {
        format!("t:press('jump') t:step({hold}) t:release('jump') t:step(70) assert(t.world.over == {})", hold > 4)
    };
    let tests = [4, 40].map(|hold| {
        format!("test('gate {hold}', function(t) t.world:spawn('gate', {{ x = -10 }}) {} end)\n", held(hold))
    });
    Dir::with(&[("g_test.lua", &tests.concat())])
        .run("test runner --mod @tests/packs/check/hop_only.lua --mod g_test.lua --only gate")
        .passed();
}

#[test]
fn dishonest_hitboxes_are_found_with_a_picture_and_can_be_accepted() {
    for (name, code) in [("oversized", "missed-hit"), ("padded", "phantom-hit")] {
        let script = std::fs::read_to_string(repo(&format!("tests/packs/check/{name}.lua"))).unwrap();
        let dir = with_small_runner(&[("m.lua", &script)]);
        let finding = &check(&dir, "./runner --mod m.lua --seeds 1 --ticks 600")["findings"][0];
        assert!(finding["code"] == code && finding["file"] == "m.lua" && finding["level"] == "warning", "{finding}");
        assert!(Image::open(&dir.path(finding["picture"].as_str().unwrap())).width > 100);
        let strict = format!("check ./runner --mod m.lua --seeds 1 --ticks 600 --strict {NO_HURRY}");
        dir.run(&strict).failed(1, &[&format!("warning[{code}]")]);
        dir.write("m.lua", dir.read("m.lua").replace("spawn =", "accept = { 'missed-hit', 'phantom-hit' }, spawn ="));
        dir.run(&strict).succeeded();
    }
}

#[test]
fn each_other_finding() {
    let cases = [
        ("obstacle 'a' { hitboxes = { point(0, 0) }, spawn = { min_speed = 99 } }", "never-spawns", "survivable"),
        ("obstacle 'a' { hitboxes = { point(0, 0) }, spawn = { weight = 0 } }", "never-spawns", "survivable"),
        ("obstacle 'forgotten' { hitboxes = { point(0, 0) } }", "never-spawns", "survivable"),
        ("obstacle 'a' { sprite = { pixels = '#' }, spawn = {} }", "no-hitbox", "survivable"),
        (
            "obstacle 'a' { y = -99, hitboxes = { box(0, 0, 9, 9), bounds = box(0, 0, 5, 9) }, spawn = {} }",
            "clipped-hitbox",
            "survivable",
        ),
        ("obstacle 'a' { y = 130, hitboxes = { box(0, 0, 170, 10) }, spawn = {} }", "tight", "survivable"),
        (
            "obstacle 'a' { hitboxes = { point(0, 0) }, spawn = { after = 900 }, on_tick = \
                function(self) self.x = nil end }",
            "script-error",
            "unknown",
        ),
        (
            "obstacle 'a' { hitboxes = { point(0, 0) }, spawn = { weight = 1e-9 }, on_draw = function() oops() end }",
            "script-error",
            "survivable",
        ),
        ("obstacle 'a' { hp = 'x' }", "load-error", "unknown"),
    ];
    for (code, finding, verdict) in cases {
        let report = check(&with_small_runner(&[("m.lua", code)]), "./runner --mod m.lua --seeds 1 --ticks 400");
        assert!(
            codes(&report) == [finding]
                && report["findings"][0]["line"] == 1
                && report["survival"]["verdict"] == verdict,
            "{code}: {report}"
        );
    }
}

#[test]
fn a_search_that_cannot_try_everything_says_unknown() {
    let actions: String = ('a'..='n').map(|key| format!("{key} = '{key}', ")).collect();
    let dir = Dir::with(&[(
        "g.lua",
        &format!(
            "game {{ actions = {{ {actions} }}, timeline = {{ wait(9), function(world) world:game_over() end }} }}"
        ),
    )]);
    let report = check(&dir, "g.lua");
    assert!(report["survival"]["verdict"] == "unknown" && codes(&report) == ["unproven"], "{report}");
}

fn some_input_survives(game: &mut Game, ticks: u32) -> bool {
    let here = game.snapshot().unwrap();
    !game.is_over()
        && (ticks == 0
            || (0..4).any(|held| {
                game.restore(&here).and_then(|()| game.step(held)).is_ok() && some_input_survives(game, ticks - 1)
            }))
}

#[test]
fn on_small_games_the_verdict_is_that_of_trying_every_input_sequence() {
    let verdicts = std::cell::RefCell::new(std::collections::BTreeSet::new());
    for_all(60, (prop::collection::vec(0..32u8, 7), 1..7), |(walls, fuel)| {
        // Both keys together jump two lanes, and each move costs fuel, which is kept as the score.
        let game = format!(
            "local WALLS = {{ {} }}
             game {{ actions = {{ a = 'a', b = 'b' }}, state = {{ lane = 2 }}, on_tick = function(w)
               local step = (w:pressed('a') and 1 or 0) + (w:held('b') and (w:held('a') and 1 or -1) or 0)
               w.lane, w.score = (w.lane + step) % 5, w.score + math.abs(step)
               if w.score > {fuel} or (WALLS[w.tick] or 0) >> w.lane & 1 == 1 then w:game_over() end
             end }}",
            walls.iter().map(u8::to_string).collect::<Vec<_>>().join(", ")
        );
        let dir = Dir::with(&[("g.lua", &game)]);
        let expected = if some_input_survives(&mut Game::load(&Packs::new(dir.path("g.lua")), 1).unwrap(), 7) {
            "survivable"
        } else {
            "impossible"
        };
        assert_eq!(&check(&dir, "g.lua --ticks 7 --seeds 1")["survival"]["verdict"], expected);
        verdicts.borrow_mut().insert(expected);
    });
    assert_eq!(verdicts.into_inner().len(), 2);
}

#[test]
fn the_timing_window_is_the_count_of_ticks_on_which_a_press_works() {
    let game = "game { actions = { parry = 'a' }, state = { until_tick = 0 }, check = { ticks = 200 },
        on_tick = function(w) if w:pressed('parry') and w.tick > w.until_tick + 9 then \
        w.until_tick = w.tick + 3 end end }
      spawner 's' { layer = 'enemy', every = 90, start = 20 } collide('enemy', 'player')
      enemy 'blow' { hitboxes = { point(0, 0) }, spawn = {}, lifetime = 31,
        timeline = { wait(29), function(_, w) if w.tick >= w.until_tick then w:game_over() end end } }";
    let report = check(&Dir::with(&[("g.lua", &game.replace("'player')", "'player') player 'p' {}"))]), "g.lua");
    assert!(report["timing"][0]["earliest"]["window"] == 3 && codes(&report).contains(&"tight"), "{report}");
}

#[test]
fn the_autopilot_gets_past_obstacles() {
    let dir = Dir::with(&[("soon.lua", "patch 'spawner:track' { start = 1 } patch 'game' { state = { speed = 12 } }")]);
    dir.run("play runner --mod soon.lua --no-window --autopilot --seed 1 --ticks 200 --record r.replay").succeeded();
    assert!(
        dir.sim("runner --mod soon.lua --ticks 200")["over"] == true && dir.sim("--replay r.replay")["ticks"] == 200
    );
}

#[test]
fn the_autopilot_plays_the_same_run_however_slow_the_ticks_are() {
    let hashes = [0, 100_000].map(|idle_steps| {
        let code = format!(
            "patch 'spawner:track' {{ start = 1 }}
             patch 'game' {{ state = {{ speed = 12 }}, on_tick = function() for _ = 1, {idle_steps} do end end }}"
        );
        let dir = Dir::with(&[("m.lua", &code)]);
        dir.run("play runner --mod m.lua --no-window --autopilot --seed 1 --ticks 200 --record r.replay").succeeded();
        let played = dir.sim("--replay r.replay");
        assert_eq!(played["ticks"], 200);
        played["hash"].clone()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn fit_reaches_85_percent_with_six_boxes_and_its_lua_loads() {
    let cacti =
        ["small", "large"].into_iter().flat_map(|kind| [1, 2, 3].map(|size| (format!("cactus_{kind}_{size}"), None)));
    for (name, frame) in cacti.chain([("dino".to_owned(), Some([59, 47])), ("pterodactyl".to_owned(), Some([46, 40]))])
    {
        let dir = Dir::new();
        std::fs::copy(repo(&format!("assets/runner/{name}.png")), dir.path("a.png")).unwrap();
        let lua = dir
            .run(&format!("fit a.png --boxes 6 {}", frame.map_or(String::new(), |[w, h]| format!("--frame {w}x{h}"))))
            .succeeded()
            .out;
        let scores: Vec<&str> = lua.lines().filter_map(|line| line.split("union ").nth(1)).collect();
        // The engine itself says which pixels the proposed boxes cover.
        let game = format!(
            "game {{}} local SCORES = {{ {} }} local frames = {{}} for i = 1, #SCORES do frames[i] = i end
             sprite 's' {{ image = 'a.png', {} animations = {{ default = {{ frames = frames, ticks = 1 }} }} }}
             entity 'art' {{ sprite = 's', hitboxes = {{ pixels() }} }} entity 'fitted' {{ sprite = 's', {lua} }}
             test('scores', function(t) t.world:spawn('art') t.world:spawn('fitted')
               for _, score in ipairs(SCORES) do local both, either = 0, 0
                 for x = 0.5, 80 do for y = 0.5, 50 do
                   local count = #t.world:query(point(x, y), 'art') + #t.world:query(point(x, y), 'fitted')
                   both, either = both + count // 2, either + math.min(count, 1)
                 end end
                 assert(both / either >= 0.85 and math.abs(both / either - score) < 0.006) t:step()
               end end)",
            scores.join(", "),
            frame.map_or(String::new(), |[w, h]| format!("frame = {{ {w}, {h} }},"))
        );
        dir.write("g.lua", game);
        dir.run("test g.lua").passed();
    }
}

#[test]
fn a_game_that_needs_what_its_spawner_brings_is_not_blamed_for_going_without() {
    let game = "game { state = { air = 99 }, check = { ticks = 600 }, on_start = function(w) w:spawn('diver') end,
        on_tick = function(w) w.air = w.air - 1 if w.air < 0 then w:game_over() end end }
      player 'diver' { hitboxes = { circle(0, 0, 4) } } spawner 's' { layer = 'enemy', every = 50 }
      enemy 'bubble' { vy = -1, hitboxes = { point(0, 0) }, spawn = { y = 30 } }
      collide('player', 'enemy', { on_hit = function(_, _, w) w.air = 99 end })";
    let report = check(&Dir::with(&[("g.lua", game)]), "g.lua");
    assert!(report["survival"]["verdict"] == "survivable" && codes(&report).is_empty(), "{report}");
}

#[test]
fn the_floor_is_not_blamed_and_a_spawn_on_the_first_tick_is_timed() {
    let game = "game { actions = { hide = 'a' }, check = { ticks = 99 }, on_start = function(w) \
        w:spawn('hero') w:spawn('floor') end }
      player 'hero' { hitboxes = { box(0, 0, 4, 4) } } entity 'floor' { hitboxes = { box(0, 3, \
      99, 4) } } collide('hero', 'floor')
      spawner 's' { layer = 'enemy', every = 60 } enemy 'slime' { x = 30, vx = -1, hitboxes = { \
      box(0, 0, 2, 2) }, spawn = {} }
      collide('hero', 'enemy', { on_hit = function(_, _, w) if not w:held('hide') then w:game_over() end end })";
    let report = check(&Dir::with(&[("g.lua", game)]), "g.lua");
    assert!(
        report["timing"][0]["earliest"]["tick"] == 1 && report["timing"][0]["earliest"]["action"] == "hide",
        "{report}"
    );
    let report = check(&Dir::with(&[("g.lua", &game.replace("not w:held('hide')", "true"))]), "g.lua");
    assert_eq!(report["survival"]["obstacles"], json!(["slime"]));
}

#[test]
fn a_door_is_not_impossible_if_its_key_came_long_before() {
    for name in ["key", "key_of_own_layer"] {
        let mods = format!("--mod @tests/packs/check/door.lua --mod @tests/packs/check/{name}.lua");
        let report = check(&with_small_runner(&[]), &format!("./runner {mods} --seeds 1 --ticks 2600"));
        assert!(report["survival"]["verdict"] == "survivable" && codes(&report).is_empty(), "{name}: {report}");
    }
}

#[test]
fn a_rule_is_tried_in_every_form_that_it_can_take() {
    for name in ["earned_wall", "one_bad_height", "middling_speed"] {
        let report = runner_with(name);
        assert!(
            report["survival"]["obstacles"] == json!(["wall"]) && codes(&report) == ["impossible"],
            "{name}: {report}"
        );
    }
}

#[test]
fn a_game_of_constant_presses_is_timed_too() {
    let with_gap = |gap: u32| {
        let game = std::fs::read_to_string(repo("tests/packs/check/flappy.lua")).unwrap();
        check(&Dir::with(&[("g.lua", &game.replace("GAP = 40", &format!("GAP = {gap}")))]), "g.lua --seeds 1")
    };
    let (wide, narrow) = (with_gap(40), with_gap(14));
    assert!(wide["timing"][0]["earliest"]["window"].as_u64() >= Some(4) && codes(&wide).is_empty(), "{wide}");
    assert_eq!(codes(&narrow), ["tight"]);
}

#[test]
fn a_sound_hitbox_is_not_blamed_for_a_place_that_was_only_guessed() {
    let code =
        "obstacle 'base' { y = 120, hitboxes = { box(0, 0, 20, 20) } } obstacle 'heir' { extends = 'base', spawn = {} }
        obstacle 'turned' { extends = 'heir', flip_x = true, sprite = { pixels = '#', scale = 20 } }";
    let report = check(&with_small_runner(&[("m.lua", code)]), "./runner --mod m.lua --seeds 1 --ticks 400");
    assert!(codes(&report).is_empty(), "{report}");
}

#[test]
fn a_local_that_decides_a_crash_is_searched_like_all_else() {
    let code = "local n = 0 patch 'dino' { on_tick = function() n = n + 1 end }
        collide('player', 'obstacle', { before = function() return n % 7 == 0 end })";
    let report =
        Dir::with(&[("m.lua", code)]).run(&format!("check runner --mod m.lua --json {NO_HURRY}")).succeeded().json();
    assert!(report["survival"]["verdict"] == "survivable", "{report}");
}
