//! Pushed scenes, menus, hit stop, winning and restarting. `tests/packs/whole` has the cases one by one.

use crate::common::{Dir, Image};
use crate::{for_all, play, report};
use moonbox::{Game, Packs, Session};
use proptest::prelude::*;

/// Each key does something to the flow. Bullets, timelines, a spawner and trails are in play meanwhile.
const BUSY: &str = "
game { actions = { a = 'a', b = 'b', c = 'c', d = 'd' }, first = 'field', state = { waves = 0 },
  timeline = loop { wait(7), function(world) world.waves = world.waves + 1 end } }
local function keys(world)
  if world:pressed('a') and world.scene == 'field' then world:push('pause') end
  if world:pressed('b') then world:freeze(3) end
  if world:pressed('c') and RESTARTS then world:restart() end
  if world:pressed('d') and RESTARTS then world:go('field') end
end
scene 'field' { on_tick = keys }
scene 'pause' { on_tick = keys, on_enter = function(world) world:spawn('bee', { x = 160, y = 90 }) end,
  timeline = { wait(5), function(world) world:pop() end } }
particles 'dust' {}
enemy 'bee' { spawn = { x = range(100, 200), y = 90 }, lifetime = 50, trail = { 5, 2 }, hitboxes = circle(0, 0, 9),
  state = { stings = 0 }, motion = { speed = 1, turn = 3, wave = { amplitude = 4 } },
  timeline = loop { wait(4), tween({ scale = 2 }, 3), set { scale = 1 } },
  on_hit = function(self, _, world, contact)
    self.stings = self.stings + (contact.began and 1 or 0)
    world:burst('dust', self.x, self.y)
  end }
spawner 'hive' { layer = 'enemy', every = 6 }
collide('bee', 'bee')";

fn busy(restarts: bool) -> Game {
    Game::load(&Packs::from_files("g", [("game.lua", format!("local RESTARTS = {restarts} {BUSY}"))]), 1).unwrap()
}

fn inputs() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![12 => Just(0), 1 => 0..16u64], 150)
}

#[test]
fn a_rewind_on_every_tick_changes_nothing() {
    for_all(20, inputs(), |inputs| {
        let (mut straight, mut rewound) = (busy(true), busy(true));
        for held in inputs {
            straight.step(held).unwrap();
            let before = rewound.snapshot().unwrap();
            rewound.step(held ^ 15).unwrap();
            rewound.restore(&before).unwrap();
            rewound.step(held).unwrap();
            assert_eq!(rewound.hash().unwrap(), straight.hash().unwrap());
        }
    });
}

/// The entities but for their ids, once the game's timeline has made so many rounds.
fn after_waves(inputs: &[u64], waves: u64) -> serde_json::Value {
    let mut game = busy(false);
    for held in inputs.iter().copied().chain(std::iter::repeat(0)) {
        game.step(held).unwrap();
        let mut report: serde_json::Value = serde_json::from_str(&game.report(true).unwrap()).unwrap();
        if report["state"]["waves"] == waves && report["scene"] == "field" {
            report["entities"].as_array_mut().unwrap().iter_mut().for_each(|entity| entity["id"] = 0.into());
            return report["entities"].take();
        }
    }
    unreachable!()
}

#[test]
fn pauses_and_hit_stops_change_nothing_of_the_play() {
    let unbroken = after_waves(&[], 25);
    assert!(unbroken.as_array().unwrap().iter().any(|bee| bee["stings"] != 0));
    for_all(8, inputs(), |inputs| assert_eq!(after_waves(&inputs, 25), unbroken));
}

#[test]
fn a_save_keeps_the_pushed_scene_and_one_that_is_gone_is_left() {
    let game = |scenes: &str| {
        format!("{scenes} entity 'a' {{ vx = 1 }} game {{ on_start = function(w) w:spawn('a') w:push('pause') end }}")
    };
    let dir = Dir::with(&[("g/game.lua", &game("scene 'pause' {}"))]);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    play(&mut session, 3);
    for (scenes, scene, x) in [("scene 'new' {} scene 'pause' {}", Some("pause"), 0), ("", None, 2)] {
        dir.write("g/game.lua", game(scenes));
        session.reload();
        play(&mut session, 2);
        let now = report(&session);
        assert_eq!((now["scene"].as_str(), &now["entities"][0]["x"]), (scene, &x.into()));
    }
}

#[test]
fn a_pushed_scene_is_drawn_over_all_that_is_under_it() {
    let game = "game { size = { 3, 1 }, on_start = function(w) w:spawn('a', { z = 9 }) w:push('pause') end,
        on_draw = function(_, draw) draw:rect(2, 0, 1, 1, { color = '#0f0' }) end }
      entity 'a' { hitboxes = box(0, 0, 2, 1) }
      scene 'pause' { background = '#00000080', on_enter = function(w) w:spawn('a', { x = -1, color = '#f00' }) end }";
    let dir = Dir::with(&[("g.lua", game)]);
    dir.sim("g.lua --ticks 1 --screenshot s.png");
    assert_eq!(Image::open(&dir.path("s.png")).pixels, [[255, 0, 0], [127, 127, 127], [0, 127, 0]]);
}

const TITLED: &str = "
game { first = 'title', actions = { jump = 'space' } }
scene 'title' { menu = { { 'Play', function(world) world:go('field') end } } }
scene 'field' { on_enter = function(world) world:spawn('hero') end, timeline = { wait(100), function(w) ENDING end } }
player 'hero' { on_tick = function(self, world) if self.age == 30 and not world:held('jump') then world:game_over() end end }";

#[test]
fn check_starts_past_the_title_and_counts_a_win_as_survival() {
    let check = "check g.lua --seeds 1 --ticks 300 --seconds 100000 --json";
    let dir = Dir::with(&[("g.lua", &TITLED.replace("ENDING", "w:win('Yes')"))]);
    let report = dir.run(&format!("{check} --strict")).succeeded().json();
    let replayed = dir.sim(&format!("--replay {}", report["survival"]["replay"].as_str().unwrap()));
    assert!(replayed["won"] == true && replayed["over"] == true && replayed["scene"] == "field");
    assert_eq!(replayed["ending"], "Yes");

    let dir = Dir::with(&[("g.lua", &TITLED.replace("ENDING", "w:game_over()"))]);
    assert_eq!(dir.run(check).failed(1, &[]).json()["survival"]["verdict"], "impossible");
}

#[test]
fn mistakes_in_scenes_are_named() {
    for (script, words) in [
        ("scene 's' { menu = { 'Play' } }", "a text and a function"),
        ("scene 's' { menu = { { 'Play', print, wen = print } } }", "did you mean `when`"),
        ("scene 's' { spawners = { 'rain' } }", "unknown spawner `rain`"),
        ("scene 's' { timeline = phase('a', wait(1)) }", "cannot have phases"),
        ("scene 's' { on_enter = function(w) w:pop() end }", "no scene is pushed"),
        ("scene 's' { on_tick = function(w) w:push('s') end }", "at most 16 scenes"),
        ("scene 's' { timeline = tween({ scoer = 1 }, 5) }", "did you mean `score`"),
        ("scene 's' {} entity 'a' { timeline = tween({ visible = 1 }, 5) }", "cannot be tweened"),
        ("tilemap 'm' { rows = '.' } scene 's' { map = 'm', on_tick = function(w) w:push('s') end }", "has a map"),
    ] {
        let dir = Dir::with(&[("g.lua", &format!("game {{ first = 's' }}\n{script}"))]);
        dir.run("sim g.lua --ticks 30").failed(1, &["g.lua:2", words]);
    }
}

#[test]
fn check_chooses_every_item_and_lists_the_scenes_that_it_never_played() {
    let game = "game { first = 'title' } scene 'field' {} scene 'attic' {}
        scene 'title' { menu = { { 'Play', function(w) w:go('field') end }, { 'More', function(w) w:push('more') end } } }
        scene 'more' { menu = { { 'Back', function(w) w:pop() end }, { 'Title', function(w) w:go('TARGET') end } } }";
    let check = "check g.lua --seeds 1 --ticks 30 --seconds 100000 --json";
    let report = Dir::with(&[("g.lua", &game.replace("TARGET", "title"))]).run(check).succeeded().json();
    assert_eq!(report["skipped"][0], "No run got to these scenes: `attic`. Try --scene, or a goal.");
    Dir::with(&[("g.lua", &game.replace("TARGET", "titel"))]).run(check).failed(1, &["script-error", "titel"]);
}

#[test]
fn a_pushed_scene_that_nothing_can_leave_gets_a_warning() {
    for (fields, is_stuck) in [("", true), ("timeline = { wait(99) }", false)] {
        let game = format!("game {{ on_tick = function(w) w:push('pause') end }} scene 'pause' {{ {fields} }}");
        let dir = Dir::with(&[("g.lua", &game)]);
        let said = dir.run("sim g.lua --ticks 5").succeeded().err;
        assert_eq!(said.contains("nothing can leave this pushed scene"), is_stuck, "{said}");
    }
}

#[test]
fn the_key_that_chooses_an_item_does_nothing_else_until_it_is_let_go() {
    let game = "game { first = 'title', actions = { putt = 'space' }, state = { log = '' } }
        scene 'title' { menu = { { 'Play', function(w) w:go('green') end } } }
        scene 'green' { on_tick = function(w) w.log = w.log .. (w:held('putt') and 'H' or w:released('putt') and 'r' or '.') end }";
    let end =
        Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 7 --press menu_select@1-3 --press putt@1-3 --press putt@6");
    assert_eq!(end["state"]["log"], "....Hr");
}

#[test]
fn another_key_that_goes_down_with_the_choosing_one_counts() {
    let game = "game { first = 'title', actions = { walk = 'right' }, state = { steps = 0 } }
        scene 'title' { menu = { { 'Play', function(w) w:go('green') end } } }
        scene 'green' { on_tick = function(w) if w:held('walk') then w.steps = w.steps + 1 end end }";
    let end = Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 7 --press menu_select@1-3 --press walk@1-7");
    assert_eq!(end["state"]["steps"], 6);
}
