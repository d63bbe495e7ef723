//! What a reload keeps, and what it takes from the new version.

use crate::common::Dir;
use crate::{play, report};
use moonbox::{Clock, Event, Packs, Session, Watch};
use serde_json::json;

const GAME: &str =
    "game { state = { pace = 1 }, on_start = function(world) world:spawn('rock') world:spawn('rock', { hp = 7 }) end,
                    on_tick = function(world) world.score = world.score + world.pace end }\n";

/// A game in a folder, ten ticks into its run.
struct Desk {
    dir: Dir,
    session: Session,
}

impl Desk {
    fn new(rock: &str) -> Self {
        let dir = Dir::with(&[("g/game.lua", GAME), ("g/rock.lua", rock)]);
        let mut session = Session::open(Packs::new(dir.path("g")), 1);
        play(&mut session, 10);
        Self { dir, session }
    }

    fn save(&mut self, file: &str, text: &str) {
        self.dir.write(&format!("g/{file}"), text);
        self.session.reload();
    }

    fn rocks(&self, field: &str) -> serde_json::Value {
        report(&self.session)["entities"].as_array().unwrap().iter().map(|entity| entity[field].clone()).collect()
    }
}

#[test]
fn untouched_fields_take_the_new_value_and_the_rest_are_kept() {
    let mut desk =
        Desk::new("entity 'rock' { hp = 5, vx = 1, hitboxes = { box(0, 0, 4, 4) }, state = { list = { 1 } } }");
    desk.save(
        "rock.lua",
        "entity 'aaa' {} entity 'rock' { hp = 50, vx = 1, hitboxes = { box(0, \
        0, 9, 4) }, state = { age2 = 'new', list = { 2 } } }",
    );
    desk.save("game.lua", &GAME.replace("pace = 1", "pace = 100"));
    play(&mut desk.session, 1);
    let fields = ["hp", "x", "width", "age2", "list"].map(|field| desk.rocks(field));
    assert_eq!(fields, [json!([50, 7]), json!([11, 11]), json!([9, 9]), json!(["new", "new"]), json!([[2], [2]])]);
    assert_eq!(report(&desk.session)["score"], 110);
}

#[test]
fn a_timeline_keeps_its_place_unless_its_structure_changes() {
    let mut desk = Desk::new("entity 'rock' { timeline = { wait(5), set { z = 1 }, wait(20), set { z = 2 } } }");
    desk.save("rock.lua", "entity 'rock' { timeline = { wait(5), set { z = 1 }, wait(6), set { z = 3 } } }");
    play(&mut desk.session, 2);
    assert_eq!(desk.rocks("z"), json!([3, 3]));
    desk.save("rock.lua", "entity 'rock' { timeline = { set { z = 4 }, wait(99) } }");
    play(&mut desk.session, 1);
    assert_eq!(desk.rocks("z"), json!([4, 4]));
}

#[test]
fn a_live_entity_runs_a_function_that_was_edited_in_another_file() {
    let mut desk = Desk::new("entity 'rock' {}");
    desk.dir.write("g/lib/step.lua", "return function(self) self.x = self.x + 1 end");
    desk.save("rock.lua", "entity 'rock' { on_tick = require 'lib.step' }");
    play(&mut desk.session, 2);
    desk.save("lib/step.lua", "return function(self) self.x = self.x + end");
    assert!(desk.session.faults().unwrap().0[0].file().unwrap().ends_with("step.lua"));
    play(&mut desk.session, 1);
    desk.save("lib/step.lua", "return function(self) self.x = self.x + 10 end");
    play(&mut desk.session, 1);
    assert_eq!((desk.rocks("x"), desk.session.faults()), (json!([13, 13]), None));
}

#[test]
fn ten_saves_of_a_spawn_rule_leave_one_rule() {
    let mut desk = Desk::new("entity 'rock' {}");
    for save in 0..10 {
        desk.save(
            "more.lua",
            &format!("spawner 's' {{ layer = 'enemy', every = 10 }} enemy 'e' {{ spawn = {{ x = {save} }} }}"),
        );
    }
    play(&mut desk.session, 30);
    assert_eq!(desk.rocks("x"), json!([0, 0, 9, 9, 9]));
}

#[test]
fn a_version_that_fails_its_trial_tick_or_draw_is_not_taken() {
    for hook in ["on_tick", "on_draw"] {
        let mut desk = Desk::new("entity 'rock' { vx = 1 }");
        desk.save("rock.lua", &format!("entity 'rock' {{ vx = 5, {hook} = function(self) return self.nope end }}"));
        play(&mut desk.session, 1);
        assert!(desk.session.faults().is_some() && desk.rocks("x") == json!([11, 11]));
    }
}

#[test]
fn an_error_waits_at_the_last_good_tick_until_the_next_good_save() {
    let rock = "entity 'rock' { on_tick = function(self, world) self.x = self.x + 1 assert(world.tick < 15) end }";
    let mut desk = Desk::new(rock);
    play(&mut desk.session, 4);
    let good = report(&desk.session);
    assert!(!desk.session.step(0) && !desk.session.step(0) && desk.session.is_halted());
    assert_eq!(report(&desk.session), good);
    desk.save("rock.lua", &rock.replace("15", "99"));
    play(&mut desk.session, 1);
    assert_eq!((desk.rocks("x"), desk.session.faults()), (json!([15, 15]), None));
}

#[test]
fn entities_whose_type_is_gone_are_removed_with_a_notice() {
    let mut desk = Desk::new("entity 'rock' {}");
    desk.save("rock.lua", "entity 'stone' {}");
    play(&mut desk.session, 1);
    assert!(desk.session.take_events().contains(&Event::Notice("removed 2 live `rock`: the type is gone".to_owned())));
    assert_eq!((desk.rocks("x"), &report(&desk.session)["score"]), (json!([]), &json!(11)));
}

#[test]
fn a_game_that_is_broken_at_launch_starts_when_it_is_fixed() {
    let dir = Dir::with(&[("g.lua", "game {")]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    session.watch(Watch::Native);
    assert!(session.game().is_none() && session.faults().is_some() && !session.step(0));
    dir.write("g.lua", "game {}");
    crate::common::eventually("it started", || {
        session.poll(Clock::TICK);
        session.step(0)
    });
    assert_eq!(session.faults(), None);
}

#[test]
fn classes_and_rules_in_state_stay_their_own_when_others_are_added() {
    let rock = "local function class(name) return { __index = { name = name } } end
        spawner 's' { layer = 'enemy', limit = 1, place = function(self, rule) self.rule = rule end }
        entity 'rock' { state = { left = setmetatable({}, class 'sword'), right = setmetatable({}, class 'shield'), says = '' },
          on_tick = function(self, world)
            self.says = self.left.name .. self.right.name .. (world.tick > 1 and world:first('bat').rule.type or '')
          end }
        enemy 'bat' { state = { rule = false }, spawn = {} }";
    let mut desk = Desk::new(rock);
    let hashes: std::collections::BTreeSet<_> =
        (0..8).map(|_| desk.dir.sim("g --ticks 3")["hash"].to_string()).collect();
    assert_eq!(hashes.len(), 1);
    desk.save("a.lua", "enemy 'ant' { state = { rule = setmetatable({}, {}) }, spawn = {} }");
    play(&mut desk.session, 1);
    assert_eq!(desk.rocks("says")[0], "swordshieldbat");
}
