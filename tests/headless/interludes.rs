//! What `check` makes of pauses, restarts, titles, fades and cut-scenes.

use crate::check::{NO_HURRY, check, codes};
use crate::common::Dir;
use serde_json::Value as Json;

/// Nothing gets past the wall. `ON_HIT` and `ON_KEY` say what the game does then, and when P is pressed.
const WALLED: &str = "
game { size = { 160, 64 }, first = 'play', actions = { p = 'p' } }
player 'hero' { x = 20, y = 20, hitboxes = { box(0, 0, 8, 8) } }
obstacle 'wall' { vx = -2, hitboxes = { box(0, 0, 8, 64) }, spawn = { x = 160, y = 0 } }
spawner 'walls' { layer = 'obstacle', start = 30, every = 200 }
collide('hero', 'wall', { on_hit = function(_, _, w) ON_HIT end })
scene 'play' { on_enter = function(w) w:spawn('hero') end, on_tick = function(w) if w:pressed('p') then ON_KEY end end }
scene 'pause' { on_tick = function(w) if w:pressed('p') then w:pop() end end }
scene 'menu' { menu = { { 'Resume', function(w) w:pop() end }, { 'Restart', function(w) w:restart() end } } }
scene 'retry' { menu = { { 'Again', function(w) w:restart() end } } }
scene 'screen' { spawners = {}, on_tick = function(w) if w:pressed('p') then w:restart() end end }
scene 'title' { spawners = {}, on_tick = function(w) if w:pressed('p') then w:go('play') end end }";

fn walled(on_hit: &str, on_key: &str, more: &str) -> Json {
    let game = WALLED.replace("ON_HIT", on_hit).replace("ON_KEY", on_key) + more;
    check(&Dir::with(&[("g.lua", &game)]), "g.lua --seeds 1 --ticks 600")
}

#[test]
fn neither_a_pause_nor_a_restart_is_survival() {
    let cases = [
        ("w:game_over()", "", ""),
        ("w:game_over()", "w:push('pause')", ""),
        ("w:game_over()", "w:push('menu')", ""),
        ("w:game_over()", "w:restart()", ""),
        ("w:game_over()", "w:freeze(30)", ""),
        ("w:game_over()", "", "patch 'game' { first = 'title' }"),
        ("w:restart()", "", ""),
        ("w:push('retry')", "", ""),
        ("w:go('retry')", "", ""),
        ("w:go('screen')", "", ""),
    ];
    for (on_hit, on_key, more) in cases {
        let report = walled(on_hit, on_key, more);
        assert!(report["survival"]["verdict"] == "impossible", "{on_hit} {on_key} {more}: {report}");
        assert_eq!(report["survival"]["obstacles"][0], "wall", "{on_hit} {on_key} {more}");
    }
}

#[test]
fn what_the_search_cannot_settle_is_unknown_with_its_reason() {
    let reads_the_tick = "patch 'hero' { on_tick = function(self, w) self.alpha = w.tick % 2 end }";
    let cases = [
        ("w:go('play')", "", "", "beginning a scene again"),
        ("w:game_over()", "w:push('pause')", reads_the_tick, "world.tick"),
    ];
    for (on_hit, on_key, more, reason) in cases {
        let report = walled(on_hit, on_key, more);
        assert!(report["survival"]["reason"].as_str().is_some_and(|it| it.contains(reason)), "{report}");
        assert!(codes(&report).contains(&"unproven"), "{report}");
    }
}

#[test]
fn an_ignored_key_is_tried_before_anything_is_called_impossible() {
    let report =
        walled("if not w:held('p') then w:game_over() end", "", "patch 'game' { check = { ignore = { 'p' } } }");
    assert_eq!(report["survival"]["verdict"], "survivable", "{report}");
}

const HERO: &str = "player 'hero' { x = 20, y = 90, edges = 'clamp', hitboxes = { box(0, 0, 8, 8) },
    on_tick = function(s, w) s.vx = w.is_free and w:held('right') and 2 or 0 end }
  patch 'game' { actions = { right = 'right' }, state = { is_free = true }, check = { ticks = 100 } }
  scene 'level' { on_enter = function(w) w:spawn('hero') end }";
const WALK: &str = "goal 'walk' { reach = function(w) return w:first('hero').x > 200 end }";

/// The verdict on the game's goal, and the end of its replay.
fn goal_of(game: &str) -> (Json, Json) {
    let dir = Dir::with(&[("g.lua", &format!("{game}\n{HERO}"))]);
    let mut report = dir.run(&format!("check g.lua --seeds 1 --json {NO_HURRY}")).json();
    let goal = report["goals"][0].take();
    let replay = goal["replay"].as_str().unwrap_or_else(|| panic!("{report}"));
    (goal["verdict"].clone(), dir.sim(&format!("--replay {replay} --entities")))
}

#[test]
fn a_goal_is_found_behind_any_item_of_a_menu() {
    for wanted in [1, 2, 30] {
        let (verdict, end) = goal_of(&format!(
            "local items = {{}}
             for i = 1, 30 do items[i] = {{ 'Level ' .. i, function(w) w.choice = i w:go('level') end }} end
             game {{ first = 'title', state = {{ choice = 0 }} }} scene 'title' {{ menu = items }}
             goal 'walk' {{ reach = function(w) return w.choice == {wanted} and w:first('hero').x > 200 end }}"
        ));
        assert!(verdict == "reached" && end["state"]["choice"] == wanted, "{wanted}: {verdict} {end}");
    }
}

#[test]
fn a_goal_is_found_behind_a_fade_or_a_cut_scene() {
    let fade = |ticks: u32| {
        format!(
            "game {{ first = 'title', state = {{ wait = -1 }} }}
             scene 'title' {{ menu = {{ {{ 'Play', function(w) w.wait = {ticks} end }} }}, on_tick_end = function(w)
               if w.wait == 0 then w:go('level') end
               if w.wait >= 0 then w.wait = w.wait - 1 end
             end }}"
        )
    };
    let cut_scene = |ticks: u32| {
        format!(
            "game {{ first = 'level', timeline = {{ set {{ is_free = false }}, wait({ticks}), set {{ is_free = true }} }} }}"
        )
    };
    for game in [fade(0), fade(14), fade(400), cut_scene(600), cut_scene(3000)] {
        let (verdict, end) = goal_of(&format!("{game} {WALK}"));
        assert!(verdict == "reached" && end["entities"][0]["x"].as_f64() > Some(200.0), "{game}: {verdict}");
    }
}

#[test]
fn the_nearest_run_to_a_condition_is_one_to_watch() {
    let (verdict, end) =
        goal_of("game { first = 'level' } goal 'never' { within = 600, reach = function(w) return w.score > 0 end }");
    assert!(verdict != "reached" && end["ticks"].as_u64() > Some(60), "{verdict} {end}");
}
