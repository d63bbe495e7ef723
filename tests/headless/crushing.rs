//! Bodies that grow, turn or change their pose where there is no room, and bodies that are buried.

use crate::common::Dir;
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;
use serde_json::Value as Json;

const COLUMNS: usize = 6;

/// The room is from 16 to 112 across, and has open space behind its walls. `THIN` makes those of entities one pixel thick.
/// `SLIP` lets the walls go for a crushed body, as a faulty engine would.
const GAME: &str = r##"
tilemap "room" { rows = ROWS, legend = {
  ["#"] = { solid = true }, W = THIN and { color = "#000" } or { solid = true }, ["="] = { solid = "top" },
  o = { solid = circle(8, 8, 7) }, a = { solid = polygon { 0, 16, 16, 0, 16, 16 } },
} }
entity "walls" { layer = "solid", edges = "none",
  hitboxes = { box(15, 15, 98, 1), box(15, BOTTOM, 98, 1), box(15, 15, 1, BOTTOM - 14), box(112, 15, 1, BOTTOM - 14) } }
local POSES = { default = { box(-3, -5, 6, 10) }, tall = { box(-5, -24, 10, 24) }, disc = { circle(0, 0, 5) },
  pill = { capsule(-9, 0, 9, 0, 3) }, wedge = { polygon { -6, 4, 8, 4, -6, -9 } }, aside = { box(20, -3, 6, 6) },
  two = { circle(0, -6, 3), box(-5, -2, 10, 7) }, rod = { segment(-10, 0, 10, 0) } }
local NAMES = { "default", "tall", "disc", "pill", "wedge", "aside", "two", "rod" }
local function pick(list) return list[math.random(#list)] end
local function change(self)
  local what = math.random(9)
  if what <= 2 then self.pose = pick(NAMES)
  elseif what <= 4 then self.scale = pick { 0, 0.3, 1, 1, 1.5, 2, 4, 12 }
  elseif what == 5 then self.scale_x, self.scale_y = pick { 1, 1, -1, 3, 0 }, pick { 1, 1, -2, 0.5, 0 }
  elseif what == 6 then self.angle = pick { 0, 45, 90, 180, math.random(360) }
  elseif what == 7 then self.motion.spin = pick { 0, 0, 3, -25 }
  elseif what == 8 then self.flip_x, self.flip_y = math.random(2) == 1, math.random(2) == 1
  else self.pose, self.scale, self.scale_x, self.scale_y, self.angle = "default", 1, 1, 1, 0 end
end
for name, gravity in pairs { walker = 0.3, flier = 0, ball = 0.2 } do
  player(name) { hitboxes = POSES, motion = { gravity = gravity, max_speed = 30 }, edges = EDGES, state = { crushed = -9 },
    on_crush = function(self, world) self.crushed, world.crushes = world.tick, world.crushes + 1 end,
    on_tick = function(self, world)
      if world.tick > 1 and math.random(12) == 1 then change(self) end
      if math.random(15) == 1 then self.vx, self.vy = math.random(-4, 4), math.random(-6, 3) end
    end }
end
collide("player", "solid", { respond = "slide", before = SLIP and function(self, _, world) return self.crushed < world.tick - 1 end })
collide("ball", "solid", { respond = "bounce" })
game { map = "room", state = { crushes = 0, escaped = 0 },
  on_start = function(world)
    if THIN then world:spawn("walls") end
    for _, kind in ipairs { "walker", "walker", "flier", "ball" } do world:spawn(kind, { x = 24, y = 24 }) end
  end,
  on_tick_end = function(world)
    for body in world:each("player") do
      if world.tick > 1 and math.random(40) == 1 then change(body) end
      -- A body with room must be in the room. A crushed one reaches into the walls, and is judged once it has room again.
      local has_room = body.crushed < world.tick and body.pose == "default" and body.scale > 0.2 and body.scale < 3
      local is_out = body.x < 16 or body.x > 112 or body.y < 16 or body.y > BOTTOM
      if world.tick % 50 == 0 then body.pose, body.scale, body.scale_x, body.scale_y, body.angle, body.motion.spin = "default", 1, 1, 1, 0, 0 end
      if world.tick % 50 == 1 and world.tick > 1 and has_room and is_out then world.escaped = world.escaped + 1 end
    end
  end }
"##;

#[derive(Clone, Debug)]
struct Case {
    cells: Vec<char>,
    has_thin_walls: bool,
    edges: &'static str,
    seed: u64,
}

fn cases() -> impl Strategy<Value = Case> {
    let cell = || prop::sample::select(Vec::from_iter("............##=oa".chars()));
    let cells = (1..5usize).prop_flat_map(move |rows| prop::collection::vec(cell(), rows * COLUMNS));
    (cells, any::<bool>(), prop::sample::select(vec!["none", "clamp"]), any::<u64>())
        .prop_map(|(cells, has_thin_walls, edges, seed)| Case { cells, has_thin_walls, edges, seed })
}

impl Case {
    fn play(&self, has_slip: bool) -> Json {
        let mut cells = self.cells.clone();
        cells[0] = '.';
        let wall = "W".repeat(COLUMNS + 2);
        let rows: String = cells.chunks(COLUMNS).map(|row| format!("W{}W\n", String::from_iter(row))).collect();
        let bottom = 16 + 16 * cells.len() / COLUMNS;
        let Self { has_thin_walls, edges, seed, .. } = self;
        let head = format!(
            "local ROWS, BOTTOM, THIN, EDGES, SLIP = [[{wall}\n{rows}{wall}]], {bottom}, {has_thin_walls}, '{edges}', {has_slip}"
        );
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", head + GAME)]), *seed).unwrap();
        (0..401).for_each(|_| game.step(0).unwrap());
        serde_json::from_str::<Json>(&game.report(false).unwrap()).unwrap()["state"].take()
    }
}

#[test]
fn no_body_gets_out_of_a_closed_room_whatever_happens_to_its_pose_scale_and_angle() {
    for_all(150, cases(), |case| {
        let state = case.play(false);
        assert!(state["escaped"] == 0 && state["crushes"] != 0, "{state}");
    });
}

#[test]
fn the_same_count_finds_bodies_that_walls_let_through() {
    for_all(3, cases(), |case| assert_ne!(case.play(true)["escaped"], 0));
}

/// The hero after some ticks among these rows. `script` runs in each of its ticks.
fn hero_after(ticks: u32, rows: &str, hero: &str, script: &str) -> Json {
    let game = format!(
        "tilemap 'm' {{ rows = {{ {rows} }}, legend = {{ ['#'] = {{ solid = true }} }} }}
        player 'hero' {{ {hero}, motion = {{ gravity = 0.3 }}, state = {{ crushes = 0 }},
          on_crush = function(self) self.crushes = self.crushes + 1 end, on_tick = function(self, world) {script} end }}
        collide('hero', 'solid', {{ respond = 'slide' }})
        game {{ map = 'm', on_start = function(world) world:spawn('hero') end }}"
    );
    Dir::with(&[("g.lua", &game)]).sim(&format!("g.lua --ticks {ticks} --entities"))["entities"][0].take()
}

fn place_and_crushes(hero: &Json) -> [f64; 3] {
    ["x", "y", "crushes"].map(|field| hero[field].as_f64().unwrap())
}

#[test]
fn a_hero_who_stands_up_in_a_tunnel_walks_on_to_its_wall() {
    let hero = "x = 30, y = 48, pose = 'low', hitboxes = { low = { box(-4, -14, 8, 14) }, default = { box(-5, -24, 10, 24) } }";
    let script = "self.vx = 1 if world.tick == 11 then self.pose = 'default' end";
    let hero = hero_after(100, "'#####...', '#####...', '#...#...', '########'", hero, script);
    assert_eq!(place_and_crushes(&hero), [59.0, 48.0, 90.0]);
}

#[test]
fn a_hero_who_grows_in_a_corridor_stays_on_its_floor() {
    let rows = "'########', '########', '#......#', '########', '........'";
    let script = "if world.tick == 21 then self.scale = 1.5 end";
    let hero = hero_after(60, rows, "x = 56, y = 40, hitboxes = { box(-4, -6, 8, 12) }", script);
    assert_eq!(place_and_crushes(&hero), [56.0, 42.0, 40.0]);
}

#[test]
fn a_hero_who_grows_in_an_open_corner_makes_room() {
    let script = "if world.tick == 5 then self.scale = 2 end";
    let hero =
        hero_after(9, "'#...', '#...', '#...', '####'", "x = 20, y = 42, hitboxes = { box(-4, -6, 8, 12) }", script);
    assert_eq!(place_and_crushes(&hero), [24.0, 36.0, 0.0]);
}

#[test]
fn a_buried_body_and_a_heap_of_them_stay_where_they_are_and_are_crushed() {
    let ground =
        "tilemap 'm' { tile = 4, rows = (('#'):rep(200) .. '\\n'):rep(200), legend = { ['#'] = { solid = true } } }";
    for (map, count, scale) in [("'m'", 1, 100), ("'m'", 1, 250), ("false", 5000, 4)] {
        let game = format!(
            "{ground} entity 'ball' {{ layer = 'solid', x = 100, y = 100, vx = 1, scale = {scale}, hitboxes = {{ circle(0, 0, 1) }},
              on_crush = function(_, world) world.score = world.score + 1 end }}
            collide('ball', 'solid', {{ respond = 'slide' }})
            game {{ map = {map}, on_start = function(world) for _ = 1, {count} do world:spawn('ball') end end }}"
        );
        let result =
            Dir::with(&[("g.lua", &game)]).run_with_time_limit("sim g.lua --ticks 3", 20_000).succeeded().json();
        assert_eq!(result["score"], 3 * count);
    }
}

#[test]
fn a_body_or_a_query_that_covers_millions_of_tiles_is_refused() {
    let ground =
        "tilemap 'm' { tile = 1, rows = (('#'):rep(2000) .. '\\n'):rep(2000), legend = { ['#'] = { solid = true } } }
        entity 'sky' { hitboxes = { box(0, 0, 2000, 2000) } } collide('sky', 'solid')";
    for (line, words) in
        [("w:spawn('sky')", "too many contacts"), ("w:query(box(0, 0, 2000, 2000), 'solid')", "at most 1000000")]
    {
        let game = format!("{ground} game {{ map = 'm', on_tick = function(w) {line} end }}");
        Dir::with(&[("g.lua", &game)]).run("sim g.lua --ticks 2").failed(1, &["g.lua:2", words]);
    }
}
