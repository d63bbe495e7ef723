//! Dragging entities, painting maps, saves of maps, and playing a boss up to a phase.

use super::{entity, on_game, open, replayed, report};
use crate::common::Dir;
use crate::common::designer::Designer;
use moonbox::collision::Vec2;
use moonbox::{Packs, Session};

const ROWS: &str = "
    ........
    .P..o.o.
    ########
";

fn game_with(source: &str) -> String {
    format!(
        "game {{ size = {{ 128, 48 }}, map = 'm' }}
         tilemap 'm' {{ {source}, legend = {{ ['#'] = {{ solid = true, color = '#888' }}, P = 'hero', o = {{ 'coin', worth = 1 }} }} }}
         player 'hero' {{ hitboxes = {{ box(0, 0, 16, 16) }} }}
         pickup 'coin' {{ state = {{ worth = 0 }}, hitboxes = {{ box(0, 0, 16, 16) }} }}
         scene 'pause' {{ on_tick = function(world) if world.tick == 30 then world:pop() end end }}"
    )
}

/// The middle of a cell in the window. The game is enlarged six times.
fn cell(designer: &Designer, column: u32, row: u32) -> Vec2 {
    let middle = Vec2::new(440.0, (designer.find("Freeze").max.y + designer.find("tick ").min.y) / 2.0);
    middle + Vec2::new(f64::from(column) - 3.5, f64::from(row) - 1.0) * (16.0 * 6.0)
}

fn places(report: &serde_json::Value) -> Vec<String> {
    let all = report["entities"].as_array().unwrap().iter();
    let mut places: Vec<String> =
        all.map(|it| format!("{} {}", it["type"].as_str().unwrap(), it["x"].as_f64().unwrap() / 16.0)).collect();
    places.sort();
    places
}

#[test]
fn an_entity_is_dragged_in_the_run_and_the_replay_has_that() {
    let script = game_with(&format!("rows = [[{ROWS}]]"));
    let (dir, mut designer) = on_game(&script);
    designer.wait(5);
    designer.drag(cell(&designer, 1, 1), Vec2::new(60.0, -96.0));
    designer.wait(5);
    assert!(designer.tick() == 5 && designer.shows("hero#1") && entity(&designer, "hero")["x"] == 26);
    designer.let_go();
    designer.wait(5);
    let hero = &replayed(&dir, designer)["entities"][0];
    assert_eq!((&hero["x"], &hero["y"], dir.read("g/game.lua")), (&26.into(), &0.into(), script));
}

#[test]
fn a_stroke_paints_the_running_map_and_writes_its_rows() {
    let in_script = game_with(&format!("rows = [[{ROWS}]]"));
    for (script, file, before) in
        [(&in_script, "g/game.lua", &in_script[..]), (&game_with("file = 'm.txt'"), "g/m.txt", ROWS)]
    {
        let before = before.replace('\n', "\r\n");
        let dir = Dir::with(&[("g/game.lua", script), (file, &before)]);
        let mut designer = open(&dir);
        designer.wait(5);
        designer.click("Map");
        designer.click("o coin");
        designer.drag(cell(&designer, 0, 0), Vec2::new(200.0, 0.0));
        assert!(report(&designer)["counts"]["coin"] == 5 && dir.read(file) == before);
        designer.let_go();
        designer.click("Erase");
        designer.click_at(cell(&designer, 6, 1));
        designer.click_at(cell(&designer, 7, 2));
        let after = before.replace("........", "ooo.....").replace("o.o.", "o...").replace("########", "#######.");
        assert_eq!(dir.read(file), after);
        assert_eq!(places(&report(&designer)), ["coin 0", "coin 1", "coin 2", "coin 4", "hero 1"]);
        designer.tap("^z ^z ^z");
        assert_eq!(dir.read(file), before);
        assert_eq!(places(&report(&designer)), ["coin 4", "coin 6", "hero 1"]);
        designer.click("P hero");
        designer.click_at(cell(&designer, 3, 0));
        assert_eq!(report(&designer)["counts"]["hero"], 2);
        designer.tap("^z");
        assert_eq!(places(&report(&designer)), ["coin 4", "coin 6", "hero 1"]);
    }
}

fn saved(dir: &Dir, session: &mut Session, script: &str) -> Vec<String> {
    dir.write("g/game.lua", script);
    session.reload();
    assert_eq!(session.faults(), None);
    places(&crate::report(session))
}

#[test]
fn a_save_adds_and_removes_the_maps_objects_and_leaves_the_rest_as_play_has_them() {
    let taking =
        "patch 'game' { on_tick = function(world) if world.tick == 3 then world:first('coin'):remove() end end }";
    let script = game_with(&format!("rows = [[{ROWS}]]")) + taking;
    let dir = Dir::with(&[("g/game.lua", &script)]);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    crate::play(&mut session, 10);
    assert_eq!(saved(&dir, &mut session, &format!("{script} -- the same")), ["coin 6", "hero 1"]);
    let moved = script.replace(".P..o.o.", "o..Po..o");
    assert_eq!(saved(&dir, &mut session, &moved), ["coin 0", "coin 7", "hero 1"]);
    assert!(crate::notices(&mut session).contains(&"objects of the map: 2 added, 1 removed".to_owned()));
    session.seek(1);
    assert_eq!(places(&crate::report(&session)), ["coin 0", "coin 4", "coin 7", "hero 1"]);

    assert_eq!(saved(&dir, &mut session, &moved.replace("worth = 1", "worth = 5").replace("Po", ".o")).len(), 4);
    assert_eq!(crate::report(&session)["entities"][1]["worth"], 5);
    assert_eq!(saved(&dir, &mut session, &moved.replace("o..Po..o", "P......P")), ["hero 1", "hero 7"]);
}

#[test]
fn under_a_pushed_scene_the_new_objects_wait_for_the_pop() {
    let pausing = "patch 'game' { on_start = function(world) world:push('pause') end }";
    let script = game_with(&format!("rows = [[{ROWS}]]")) + pausing;
    let dir = Dir::with(&[("g/game.lua", &script)]);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    crate::play(&mut session, 10);
    assert_eq!(saved(&dir, &mut session, &script.replace("o.o.", "o..o")), ["coin 4", "coin 6", "hero 1"]);
    crate::play(&mut session, 25);
    assert_eq!(places(&crate::report(&session)), ["coin 4", "coin 7", "hero 1"]);
}

const BOSS: &str = "game { size = { 200, 200 }, on_start = function(world) world:spawn('hero') end }
player 'hero' { x = 100, y = 50, hp = 1, hitboxes = { box(0, 0, 8, 8) }, on_death = function(_, world) world:game_over() end }
enemy 'boss' { x = 100, y = -40, hp = 90, damage = 1, pierce = true, edges = 'none', hitboxes = { box(0, 0, 8, 8) }, timeline = {
  move_to(100, 80, 60),
  phase('one', { move_to(60, 80, 40) }),
  phase('two', { move_to(60, 120, 40), wait_until(function(self) return self.hp < 10 end) }),
  phase('three', { wait(1000) }),
} }
collide('hero', 'boss')";

#[test]
fn a_boss_that_is_played_up_to_a_phase_has_made_its_moves() {
    let (dir, mut designer) = on_game(BOSS);
    assert_eq!(dir.sim("g --at boss:three --ticks 5 --entities")["entities"][1]["y"], -40);
    let played = dir.sim("g --play-to boss:three --ticks 5 --entities --record run.replay");
    let boss = &played["entities"][1];
    assert!(boss["phase"] == "three" && boss["x"] == 60.0 && boss["y"] == 120.0 && played["over"] == false, "{played}");
    assert_eq!(dir.sim("--replay run.replay")["hash"], played["hash"]);
    dir.run("sim g --play-to boss:tree").failed(2, &["did you mean `three`?", "--play-to"]);
    dir.run("play g --no-window --play-to bos:three").failed(2, &["did you mean `boss`?"]);

    designer.tap("f8");
    designer.click("Spawn");
    designer.click("boss");
    designer.click("boss");
    designer.click("Play up to a phase");
    designer.click("Up to two");
    let boss = entity(&designer, "boss");
    assert!(boss["phase"] == "two" && boss["x"] == 60.0, "{boss}");
    designer.click("Console");
    designer.click("Lua, where");
    designer.type_text("world:first('hero'):teleport(self.x, self.y)");
    designer.tap("enter escape f8");
    designer.wait(5);
    assert_eq!(replayed(&dir, designer)["over"], true, "the player can be hurt again");
}
