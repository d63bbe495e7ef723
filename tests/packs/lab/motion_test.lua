local same = require("util").same

entity "tile" {
  hitboxes = { box(0, 0, 10, 10) },
  on_remove = function(_, world, reason)
    world.log = world.log .. reason .. world.tick .. " "
  end,
}

test("motion acts before the position moves", function(t)
  local function after(ticks, fields)
    local dot = t.world:spawn("dot", fields)
    t:step(ticks)
    return dot
  end
  same(after(3, { motion = { gravity = 1 } }).y, 6)
  same(after(4, { motion = { direction = 90, accel = 1, max_speed = 2 } }).y, 7)
  same(after(1, { motion = { speed = 2, direction = 0, turn = 90 } }).y, 2)
  same(after(3, { motion = { spin = 5 } }).angle, 15)
  same(after(10, { vx = 1, motion = { wave = { amplitude = 7, period = 40 } } }).y, 7)
  t.world:spawn("tile", { x = 0, y = 90 })
  same(after(1, { vx = 1, motion = { homing = { layer = "tile", turn = 30 } } }).motion.direction, 30)
end)

test("speed and direction are views of the velocity", function(t)
  local dot = t.world:spawn("dot", { vx = 3, vy = 4 })
  same(dot.motion.speed, 5)
  dot.motion.direction = 180
  assert(dot.vx == -5 and dot.vy == 0)
  dot.motion.speed = 0
  dot.motion.speed = 2
  same(dot.vx, -2)
end)

test("each edge rule", function(t)
  local function tile(edges)
    return t.world:spawn("tile", { x = 188, y = 50, vx = 7, edges = edges })
  end
  local wrap, bounce, clamp, none = tile("wrap"), tile("bounce"), tile("clamp"), tile("none")
  local entering = t.world:spawn("tile", { x = 300, vx = -1 })
  tile("remove")
  t:step(2)
  assert(wrap.x == 2 and bounce.x == 178 and bounce.vx == -7 and clamp.x == 190 and none.x == 202 and entering.alive)
  same(t.world.log, "edge2 ")
end)

test("a child follows its parent, and goes with it", function(t)
  local parent, child = t.world:spawn("tile", { vx = 2, lifetime = 3 }), t.world:spawn("tile")
  child:attach(parent, 5, 1)
  t:step(2)
  assert(child.x == 9 and child.y == 1)
  t:step()
  same(t.world.log, "lifetime3 parent3 ")
end)

test("a bounce stays inside at any speed", function(t)
  local tile = t.world:spawn("tile", { x = 100, y = 40, vx = 300, vy = -500, edges = "bounce" })
  t:step()
  assert(tile.x == 20 and tile.vx == 300 and tile.y == 80 and tile.vy == -500)
end)

entity "drifter" { extends = "tile", edges = "none", x = 100, y = 40, vx = 30 }

test("an edge rule does not depend on those of other entities", function(t)
  local function last_tick(other_edges)
    local drifter, first = t.world:spawn("drifter"), t.world.tick
    t.world:spawn("drifter", { edges = other_edges })
    t:step(5)
    drifter.edges = "remove"
    while drifter.alive do
      t:step()
    end
    return t.world.tick - first
  end
  same(last_tick("none"), last_tick("wrap"))
end)
