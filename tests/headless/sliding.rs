//! Sliding among random tiles and lifts, with random input. `tests/packs/worlds` has the cases one by one.

use crate::common::Dir;
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;

const COLUMNS: usize = 12;

/// It counts the ticks on which a body is inside a solid without being crushed, and those on which one has left the
/// room. With `RESPOND` false, nothing keeps it out.
const GAME: &str = r##"
tilemap "room" { rows = ROWS, legend = {
  ["#"] = { solid = true }, ["="] = { solid = "top" }, o = { solid = circle(8, 8, 7) },
  a = { solid = polygon { 0, 16, 16, 0, 16, 16 } }, b = { solid = polygon { 0, 0, 16, 16, 0, 16 } },
  c = { solid = polygon { 0, 0, 16, 0, 16, 16 } }, d = { solid = polygon { 3, 16, 11, 0, 16, 16 } },
} }
game { map = "room", actions = { left = "a", right = "d", jump = "w", dash = "s" }, state = { inside = 0, escaped = 0 },
  on_start = function(world)
    for _, kind in ipairs { "box", "disc", "pill", "wedge", "both", "ball" } do world:spawn(kind, { x = 20, y = 18 }) end
    for _ = 1, LIFTS do
      world:spawn("lift", { x = math.random(60, 150), y = math.random(60, 120), one_way = math.random(3) == 1,
        reach = math.random(5, 30), pace = math.random(4, 40), phase_y = math.random(6) })
    end
  end,
  on_tick_end = function(world)
    for body in world:each("player") do
      for _, solid in ipairs(world:query(box(body.x - 20, body.y - 20, 50, 50), "solid")) do
        if not solid.one_way and world:touching(body, solid) and (solid.type ~= "lift" or body.crushed ~= world.tick) then
          world.inside = world.inside + 1
        end
      end
      if body.x < 14 or body.y < 14 or body.x > 208 or body.y > 144 then world.escaped = world.escaped + 1 end
    end
  end }
for name, shapes in pairs { box = { box(0, 0, 10, 14) }, disc = { circle(5, 5, 5) }, pill = { capsule(4, 4, 4, 9, 4) },
  wedge = { polygon { 0, 12, 5, 0, 10, 12 } }, both = { circle(4, 3, 3), box(0, 6, 9, 6) }, ball = { circle(3, 3, 3) } } do
  player(name) { hitboxes = shapes, motion = { gravity = 0.3, max_speed = 70 }, state = { crushed = 0 },
    on_crush = function(self, world) self.crushed = world.tick end,
    on_tick = function(self, world)
      local way = (world:held("right") and 1 or 0) - (world:held("left") and 1 or 0)
      self.vx = way * (world:held("dash") and 37 or 1.7)
      if world:pressed("jump") then self.vy = world:held("dash") and -50 or -5.3 end
      if world:pressed("dash") then self:drop() end
    end }
end
entity "lift" { layer = "solid", edges = "none", hitboxes = { box(0, 0, 24, 6) }, state = { reach = 0, pace = 0, phase_y = 0 },
  on_tick = function(self)
    self.vx = self.reach / self.pace * math.cos(self.age / self.pace)
    self.vy = self.reach / self.pace * math.cos(self.age / self.pace + self.phase_y)
  end }
collide("player", "solid", { respond = RESPOND and "slide" })
collide("ball", "solid", { respond = RESPOND and "bounce" })
"##;

#[derive(Clone, Debug)]
struct Case {
    cells: Vec<char>,
    lifts: u8,
    seed: u64,
    /// Each is held for some ticks.
    inputs: Vec<(u64, usize)>,
}

fn cases() -> impl Strategy<Value = Case> {
    let cells = prop::collection::vec(
        prop::sample::select(Vec::from_iter("..................###=oaabbcd".chars())),
        COLUMNS * 8,
    );
    let inputs = prop::collection::vec((0..16u64, 1..20usize), 30);
    (cells, 0..4u8, any::<u64>(), inputs).prop_map(|(cells, lifts, seed, inputs)| Case { cells, lifts, seed, inputs })
}

impl Case {
    fn game(&self, responds: bool) -> Game {
        let mut cells = self.cells.clone();
        cells[0] = '.';
        let wall = "#".repeat(COLUMNS + 2);
        let rows: String = cells.chunks(COLUMNS).map(|row| format!("#{}#\n", String::from_iter(row))).collect();
        let head = format!("local ROWS, LIFTS, RESPOND = [[{wall}\n{rows}{wall}]], {}, {responds}", self.lifts);
        Game::load(&Packs::from_files("g", [("game.lua", head + GAME)]), self.seed).unwrap()
    }

    fn by_tick(&self) -> impl Iterator<Item = u64> {
        self.inputs.iter().flat_map(|&(held, ticks)| std::iter::repeat_n(held, ticks))
    }

    /// How often a body was inside a solid, and how often outside the room.
    fn mishaps(&self, responds: bool) -> [u64; 2] {
        let mut game = self.game(responds);
        self.by_tick().for_each(|held| game.step(held).unwrap());
        let report: serde_json::Value = serde_json::from_str(&game.report(false).unwrap()).unwrap();
        ["inside", "escaped"].map(|field| report["state"][field].as_u64().unwrap())
    }
}

#[test]
fn a_slider_is_never_inside_a_solid() {
    for_all(150, cases(), |case| assert_eq!(case.mishaps(true), [0, 0]));
}

#[test]
fn without_a_response_the_same_count_finds_bodies_outside() {
    for_all(3, cases(), |case| assert!(case.mishaps(false)[1] > 0));
}

#[test]
fn a_rewind_on_every_tick_changes_nothing() {
    for_all(20, cases(), |case| {
        let mut straight = case.game(true);
        let mut rewound = case.game(true);
        for held in case.by_tick() {
            straight.step(held).unwrap();
            let before = rewound.snapshot().unwrap();
            rewound.step(held ^ 15).unwrap();
            rewound.step(0).unwrap();
            rewound.restore(&before).unwrap();
            rewound.step(held).unwrap();
            assert_eq!(rewound.hash().unwrap(), straight.hash().unwrap());
        }
    });
}

#[test]
fn a_pair_the_wrong_way_round_is_a_warning() {
    let game = "tilemap 'm' { rows = '#', legend = { ['#'] = { solid = true } } } game { map = 'm' } player 'hero' {}
        collide('solid', 'hero', { respond = 'slide' })";
    let warning = Dir::with(&[("g.lua", game)]).run("sim g.lua --ticks 1").succeeded().err;
    assert!(warning.contains("g.lua:2") && warning.contains(r#"collide("hero", "solid""#), "{warning}");
}
