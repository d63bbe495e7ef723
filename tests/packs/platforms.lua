-- Dropping through floors, tilting planks, being placed on the ground, and gaps as wide as a body.

local UP = polygon { 0, 16, 16, 0, 16, 16 }
local DOWN = polygon { 0, 0, 16, 16, 0, 16 }
local legend = {
  ["#"] = { solid = true },
  ["="] = { solid = "top" },
  u = { one_way = true, solid = UP },
  d = { one_way = true, solid = DOWN },
}

local function level(name, rows)
  tilemap(name) { legend = legend, rows = rows }
  scene(name) { map = name }
end

level("empty", { ("."):rep(20), "." })
level("stairs", { "......u==d......", ".....u....d.....", "....u......d....", "...u........d...", ("="):rep(16) })
level("shelves", { "....", "====", "====", "####" })
level("maze", { "......#", "###.###", "##....#", "#####.#", "#.....#", "#####.#", "#######" })
level("pothole", { "........", "###.####", "########" })

game { first = "empty" }
player "hero" { hitboxes = { box(0, 0, 10, 14) }, motion = { gravity = 0.3, max_fall = 6 } }
player "sledge" { extends = "hero", hitboxes = { box(0, 0, 30, 4) } }
player "block" {
  hitboxes = { box(0, 0, 16, 16) },
  state = { way = { 0, 0 } },
  on_tick = function(self)
    self.vx, self.vy = self.way[1], self.way[2]
  end,
}
player "crate" { extends = "hero", hitboxes = { box(0, 0, 16, 16) } }
player "watcher" {
  extends = "hero",
  state = { ticks_in_the_air = 0 },
  on_tick = function(self)
    self.ticks_in_the_air = self.ticks_in_the_air + (self.on_floor and 0 or 1)
  end,
}
entity "plank" { layer = "solid", one_way = true, edges = "none", hitboxes = { box(0, 0, 60, 6) } }
collide("player", "solid", { respond = "slide" })

test("a drop leaves a lift, however that moves", function(t)
  for _, speed in ipairs { -2, -0.3, 0, 0.3, 1, 2.5 } do
    local lift = t.world:spawn("plank", { x = 100, y = 30 })
    local hero = t.world:spawn("hero", { x = 120, y = 16 })
    t:step(2)
    lift.vy = speed
    t:step(3)
    assert(hero.standing_on == lift)
    hero:drop()
    t:step(40)
    assert(hero.y > lift.y, speed)
    hero:remove()
    lift:remove()
  end
end)

test("after a drop, a jump lands on the same floor again", function(t)
  local plank = t.world:spawn("plank", { x = 100, y = 30 })
  local hero = t.world:spawn("hero", { x = 120, y = 16 })
  hero:drop()
  t:step(4)
  assert(hero.y > 16)
  hero.vy = -3
  t:step(40)
  assert(hero.standing_on == plank)
end)

test("one drop goes through a slope from anywhere on it, and ends on the floor below", { scene = "stairs" }, function(t)
  for _, kind in ipairs { "hero", "sledge" } do
    for x = 56, 175, 1.5 do
      local body = t.world:spawn(kind, { x = x, y = -20 })
      t:step(40)
      assert(body.on_floor and body.y + body.height < 64)
      body:drop()
      t:step(40)
      assert(body.y + body.height == 64, kind .. " at " .. x .. " is at " .. body.y)
      body:remove()
    end
  end
end)

test("a drop goes down one shelf of a stack", { scene = "shelves" }, function(t)
  local hero = t.world:spawn("hero", { x = 11, y = 2 })
  hero:drop()
  t:step(40)
  assert(hero.y == 18)
end)

test("a plank that tilts either way keeps its rider", function(t)
  for _, spin in ipairs { -1, -0.3, 0.3, 1 } do
    local plank = t.world:spawn("plank", { x = 100, y = 100 })
    local hero = t.world:spawn("hero", { x = 135, y = 86 })
    t:step(2)
    plank.motion.spin = spin
    for tick = 1, 20 do
      t:step()
      assert(hero.standing_on == plank, spin .. " in tick " .. tick)
    end
    hero:remove()
    plank:remove()
  end
end)

test("a plank that tilts upward catches what falls on it, but not what jumps through", function(t)
  for y = 60, 70, 0.37 do
    local plank = t.world:spawn("plank", { x = 100, y = 100, motion = { spin = -1 } })
    local falling = t.world:spawn("hero", { x = 135, y = y })
    local beneath = t.world:spawn("hero", { x = 135, y = 110, vy = -2 })
    t:step(20)
    assert(falling.standing_on == plank and not beneath.on_floor, y)
    for _, entity in ipairs { plank, falling, beneath } do
      entity:remove()
    end
  end
end)

test("what is placed on the floor is on it from its first tick", { scene = "shelves" }, function(t)
  local placed = t.world:spawn("watcher", { x = 5, y = 2 })
  local above = t.world:spawn("watcher", { x = 5, y = 1 })
  t:step(5)
  placed:teleport(20, 34)
  t:step(5)
  assert(placed.ticks_in_the_air == 0 and above.ticks_in_the_air > 0)
end)

local SPEEDS = { 0.7, 1, 1.7, 2, 3.3, 4, 7.9, 21 }

test("a body as wide as a gap enters it at any speed, from above and from the side", { scene = "maze" }, function(t)
  for _, speed in ipairs(SPEEDS) do
    local across = t.world:spawn("block", { x = 1, y = 0, way = { speed, speed } })
    local back = t.world:spawn("block", { x = 79, y = 0, way = { -speed, speed } })
    local down = t.world:spawn("block", { x = 80, y = 47, way = { -speed, speed } })
    t:step(200)
    assert(across.y >= 32 and back.y == 32 and back.x == 32, speed)
    assert(down.x == 16 and down.y == 64, speed .. ": " .. down.x .. ", " .. down.y)
    for _, block in ipairs { across, back, down } do
      block:remove()
    end
  end
end)

test("a body as wide as a hole falls into it at any speed, and a wider one never", { scene = "pothole" }, function(t)
  for _, speed in ipairs(SPEEDS) do
    local crate = t.world:spawn("crate", { x = 1, y = 0, vx = speed })
    local sledge = t.world:spawn("sledge", { x = 1, y = 12, vx = speed })
    t:step(math.floor(100 / speed))
    assert(sledge.y == 12, speed)
    t:step(20)
    assert(crate.x == 48 and crate.y == 16, speed)
    crate:remove()
    sledge:remove()
  end
end)
