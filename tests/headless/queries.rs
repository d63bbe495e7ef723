//! Questions that the index answers, against a look at every entity.

use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;

/// Between any two questions it may move, turn, add or remove something. `probe` is an entity of the shape that is
/// asked about, so that `touching`, which uses no index, gives the answer to expect.
const GAME: &str = r#"
enemy "dot" { edges = "wrap", hitboxes = { circle(0, 0, 3) } }
enemy "bar" { edges = "wrap", hitboxes = { default = { box(5, -2, 30, 4) }, big = { box(-40, -40, 80, 80) } } }
entity "probe" { edges = "none", hitboxes = { default = { circle(0, 0, 25) }, ray = { segment(0, 0, 300, 70) } } }
local function spot() return math.random(0, 40) * 10 end
local function add(world)
  world:spawn(math.random(4) == 1 and "bar" or "dot", { x = spot(), y = spot(), vx = math.random(-1, 1) * 10 })
end
local function meddle(world, all)
  local it, what = all[math.random(#all)], math.random(40)
  if what == 1 then it.x = spot()
  elseif what == 2 then it:teleport(spot(), spot())
  elseif what == 3 then it:remove()
  elseif what == 4 then add(world)
  elseif what == 5 then it.angle, it.flip_x = math.random(360), math.random(2) == 1
  elseif what == 6 and it.type == "bar" then it.pose = "big"
  end
end
local function ask(world, probe)
  local x, y = spot(), spot()
  probe:teleport(x, y)
  local all, overlapped, crossed, nearest, least = {}, {}, {}, nil, 90 * 90
  for it in world:each("enemy") do
    all[#all + 1] = it
    probe.pose = "default"
    if world:touching(probe, it) then overlapped[#overlapped + 1] = it end
    probe.pose = "ray"
    if world:touching(probe, it) then crossed[it] = true end
    local squared = (it.x - x) * (it.x - x) + (it.y - y) * (it.y - y)
    if squared < least or (squared == least and not nearest) then nearest, least = it, squared end
  end
  local found = world:query(circle(x, y, 25), "enemy")
  assert(#found == #overlapped)
  for i, it in ipairs(found) do assert(it == overlapped[i]) end
  assert(world:nearest(x, y, "enemy", 90) == nearest)
  local hit, contact = world:raycast(x, y, x + 300, y + 70, "enemy")
  assert(hit == nil and next(crossed) == nil or crossed[hit])
  if hit and contact.time > 0.01 then
    local share = contact.time - 0.001
    assert(#world:query(segment(x, y, x + 300 * share, y + 70 * share), "enemy") == 0)
  end
  world.score = world.score + #found
  return all
end
game { size = { 400, 400 },
  on_start = function(world) world:spawn("probe") for _ = 1, COUNT do add(world) end end,
  on_tick = function(world)
    for _ = 1, 40 do meddle(world, ask(world, world:first("probe"))) end
  end }
"#;

#[test]
fn indexed_queries_equal_a_plain_scan() {
    for_all(8, (any::<u64>(), 60..300), |(seed, count)| {
        let script = format!("local COUNT = {count} {GAME}");
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", script)]), seed).unwrap();
        let start = game.snapshot().unwrap();
        for tick in 0..8 {
            game.step(0).unwrap();
            if tick == 4 {
                game.restore(&start).unwrap();
            }
        }
        assert!(game.score() > 0.0);
    });
}
