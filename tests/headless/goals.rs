//! `goal`, and what `check` says of it.

use crate::common::{Dir, Image};
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;
use serde_json::Value as Json;

const CHECK: &str = "--seeds 1 --ticks 30 --seconds 100000 --json";

/// A platformer whose hero jumps a little over three tiles high. `more` has its goals.
fn level(rows: &str, more: &str) -> Dir {
    let game = format!(
        "tilemap 'level' {{ rows = [[{rows}]], legend = {{ ['#'] = {{ solid = true, color = '#888' }},
           P = 'hero', D = 'door', k = 'key', G = 'gate', o = 'coin' }} }}
         game {{ map = 'level', actions = {{ left = 'a', right = 'd', jump = 'w' }}, camera = {{ follow = 'hero', ease = 0.1 }} }}
         player 'hero' {{ hitboxes = {{ box(3, 2, 10, 14) }}, motion = {{ gravity = 0.5 }},
           on_tick = function(self, world)
             self.vx = (world:held('right') and 2 or 0) - (world:held('left') and 2 or 0)
             if self.on_floor and world:held('jump') then self.vy = -7.5 end
           end }}
         entity 'door' {{ hitboxes = {{ box(4, 4, 8, 12) }} }}
         entity 'gate' {{ layer = 'solid', hitboxes = {{ box(0, 0, 16, 16) }} }}
         pickup 'coin' {{ hitboxes = {{ circle(8, 8, 4) }} }}
         pickup 'key' {{ hitboxes = {{ circle(8, 8, 4) }},
           on_remove = function(_, world) for gate in world:each('gate') do gate:remove() end end }}
         collide('hero', 'solid', {{ respond = 'slide' }})
         collide('hero', 'pickup', {{ on_hit = function(_, pickup) pickup:remove() end }})
         {more}"
    );
    Dir::with(&[("g.lua", &game)])
}

fn verdicts(report: &Json) -> Vec<&str> {
    report["goals"].as_array().unwrap().iter().map(|goal| goal["verdict"].as_str().unwrap()).collect()
}

#[test]
fn every_level_of_cavern_is_crossed_and_each_replay_ends_at_its_door() {
    let dir = Dir::new();
    let report = dir.run("check cavern --strict --seeds 1 --seconds 100000 --json").succeeded().json();
    assert_eq!(verdicts(&report), ["reached"; 3]);
    for (goal, scene) in report["goals"].as_array().unwrap().iter().zip(["mine", "well", "ending"]) {
        let end = dir.sim(&format!("--replay {}", goal["replay"].as_str().unwrap()));
        assert_eq!((&end["scene"], &end["state"]["mishaps"]), (&scene.into(), &0.into()));
        assert_eq!(end["differs_at"], Json::Null);
    }
}

#[test]
fn a_ledge_out_of_reach_is_reported_with_where_the_player_got_to() {
    let rows = |tall: &str| format!("#......#\n#.....D#\n#....{tall}#\n#....###\n#....###\n#P...###\n########");
    let goal = "goal 'out' { reach = 'door' }";
    let low = level(&rows(".."), "goal 'out' { reach = 'door' }").run(&format!("check g.lua {CHECK}")).succeeded();
    assert_eq!(verdicts(&low.json()), ["reached"]);

    let dir = level(&rows("##"), goal);
    let report = dir.run(&format!("check g.lua {CHECK}")).failed(1, &["cannot be reached"]).json();
    assert_eq!(verdicts(&report), ["unreachable"]);
    let picture = Image::open(&dir.path(report["goals"][0]["picture"].as_str().unwrap()));
    let is_green = |x: usize, y: usize| {
        let [red, green, _] = picture.at(x * picture.width / 128, y * picture.width / 128);
        green > 100 && green > red + 50
    };
    assert!(is_green(40, 90) && is_green(70, 40) && !is_green(40, 10) && !is_green(90, 20));
}

#[test]
fn a_key_is_fetched_from_the_other_end_of_the_level() {
    let rows = "############################################
                #k.................................####....#
                ####...............................####....#
                #......###..........#.........P.......G...D#
                ############################################";
    let report = level(rows, "goal 'out' { reach = 'door' }").run(&format!("check g.lua {CHECK}")).succeeded().json();
    assert_eq!(verdicts(&report), ["reached"]);
}

#[test]
fn every_coin_is_had_although_there_is_no_way_back_for_one() {
    let rows = "#o............................#
                ###...........................#
                #.........P...................#
                ##############................#
                #.............................#
                #.............................#
                #.............................#
                #.............................#
                #.o..o..o..o..o..o..o..o..o..o#
                ###############################";
    let dir = level(rows, "goal 'rich' { reach_each = 'coin' }");
    let report = dir.run(&format!("check g.lua {CHECK}")).succeeded().json();
    let end = dir.sim(&format!("--replay {}", report["goals"][0]["replay"].as_str().unwrap()));
    assert_eq!(end["counts"], serde_json::json!({ "hero": 1 }));
}

#[test]
fn within_and_fail_end_an_attempt() {
    let goals = "goal 'a' { reach = 'door', within = 28 } goal 'b' { reach = 'door', within = 27 }
        goal 'c' { reach = 'door', fail = function(world) return world:first('hero').x > 40 end }
        goal 'd' { reach = function(world) return world:first('hero').x > 40 end }";
    let report = level("#######\n#P...D#\n#######", goals).run(&format!("check g.lua {CHECK}")).failed(1, &[]).json();
    assert_eq!(verdicts(&report), ["reached", "unreachable", "unreachable", "reached"]);
}

#[test]
fn a_gate_that_opens_by_the_clock_is_not_taken_for_a_wall() {
    let more = "patch 'gate' { on_tick = function(self, world) if world.tick == 400 then self:remove() end end }
        goal 'late' { reach = 'door', within = 500 } goal 'early' { reach = 'door', within = 200 }";
    let report = level("#####\n#PGD#\n#####", more).run(&format!("check g.lua {CHECK}")).failed(1, &[]).json();
    assert_eq!(verdicts(&report), ["reached", "unreachable"]);
}

#[test]
fn a_goal_cannot_change_the_world() {
    let dir = level("#PD#\n####", "goal 'g' { reach = function(world) world.score = 1 end }");
    dir.run("check g.lua --seeds 1 --ticks 30").failed(1, &["a goal cannot change the world", "g.lua:"]);
}

const TINY: &str = "
tilemap 'level' { tile = 4, rows = ROWS, legend = { ['#'] = { solid = true }, P = 'hero', D = 'door' } }
game { map = 'level', actions = { right = 'd', jump = 'w' } }
player 'hero' { hitboxes = { box(0, 0, 3, 3) }, motion = { gravity = 2 },
  on_tick = function(self, world)
    self.vx = world:held('right') and 4 or -2
    if self.on_floor and world:pressed('jump') then self.vy = -6 end
  end }
entity 'door' { hitboxes = { box(1, 1, 2, 2) } }
collide('hero', 'solid', { respond = 'slide' })
collide('hero', 'door', { on_hit = function(_, _, world) world.score = 1 end })
goal 'out' { reach = 'door', within = 6 }";

fn can_score(game: &mut Game, ticks: u32) -> bool {
    let here = game.snapshot().unwrap();
    let mut tries = |held| {
        game.restore(&here).unwrap();
        game.step(held).unwrap();
        game.score() > 0.0 || can_score(game, ticks - 1)
    };
    ticks > 0 && (0..4).any(&mut tries)
}

#[test]
fn the_verdict_agrees_with_trying_every_input_on_tiny_levels() {
    let seen = std::cell::RefCell::new(std::collections::BTreeSet::new());
    for_all(24, (prop::collection::vec(prop::bool::weighted(0.3), 15), 0..15usize), |(walls, door)| {
        let mut cells: Vec<char> = walls.iter().map(|&is_wall| if is_wall { '#' } else { '.' }).collect();
        cells[if door == 10 { 4 } else { door }] = 'D';
        cells[10] = 'P';
        let rows: String = cells.chunks(5).map(|row| format!("#{}#\n", String::from_iter(row))).collect();
        let script = format!("local ROWS = [[{rows}#######]] {TINY}");
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", &script)]), 1).unwrap();
        let expected = if can_score(&mut game, 6) { "reached" } else { "unreachable" };
        assert_eq!(verdicts(&Dir::with(&[("g.lua", &script)]).run(&format!("check g.lua {CHECK}")).json()), [expected]);
        seen.borrow_mut().insert(expected);
    });
    assert_eq!(seen.borrow().len(), 2);
}

#[test]
fn a_touch_counts_although_it_pushes_a_scene() {
    let more = "scene 'cheer' {} goal 'out' { reach = 'door' }
        collide('hero', 'door', { on_hit = function(_, _, world) world:push('cheer') end })";
    let report = level("#P..D#\n######", more).run(&format!("check g.lua {CHECK}")).succeeded().json();
    assert_eq!(verdicts(&report), ["reached"]);
}

#[test]
fn via_is_taken_in_its_order_and_saved_is_what_the_run_begins_with() {
    let goals = "patch 'game' { saved = { is_strong = false } }
      goal 'round about' { via = { 'coin', 'key' }, reach = 'door' }
      goal 'strong' { saved = { is_strong = true }, reach = function(world) return world.saved.is_strong end }
      goal 'weak' { within = 5, reach = function(world) return world.saved.is_strong end }";
    let dir = level("#k..D.P....o#\n#############", goals);
    let report = dir.run(&format!("check g.lua {CHECK}")).json();
    assert_eq!(verdicts(&report), ["reached", "reached", "unreachable"]);
    let end = dir.sim(&format!("--replay {} --entities", report["goals"][0]["replay"].as_str().unwrap()));
    let left: Vec<&Json> = end["entities"].as_array().unwrap().iter().map(|entity| &entity["type"]).collect();
    assert_eq!(left, ["door", "hero"]);
}

#[test]
fn progress_leads_through_a_lock_that_chance_would_not_open() {
    let game = "local code, right = 'abbabaabbbabaaabbabaabab', 0
      game { actions = { a = 'a', b = 'b' }, on_tick = function(world)
        for _, key in ipairs { 'a', 'b' } do
          if world:pressed(key) then right = code:sub(right + 1, right + 1) == key and right + 1 or 0 end
        end
      end }
      goal 'open' { reach = function() return right == #code end, progress = function() return right end }";
    let report = Dir::with(&[("g.lua", game)]).run(&format!("check g.lua {CHECK}")).json();
    assert_eq!(verdicts(&report), ["reached"]);
}

#[test]
fn ember_can_be_finished() {
    let dir = Dir::new();
    let report = dir.run("check ember --strict --seeds 1 --seconds 100000 --json").succeeded().json();
    assert_eq!(verdicts(&report), ["reached"]);
    let end = dir.sim(&format!("--replay {}", report["goals"][0]["replay"].as_str().unwrap()));
    assert_eq!((&end["scene"], &end["differs_at"]), (&"ending".into(), &Json::Null));
}
