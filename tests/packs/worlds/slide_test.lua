local build = require "lib.build"

local WALKERS = { "hero", "round", "pill", "stack" }

local function for_each_walker(name, body)
  for _, kind in ipairs(WALKERS) do
    test(name .. ": " .. kind, function(t)
      body(t, kind)
    end)
  end
end

local function near(a, b)
  return math.abs(a - b) < 1e-6
end

for_each_walker("lands exactly, and crosses the seams of a floor at full speed", function(t, kind)
  build(t.world, { ".", ".", ("#"):rep(60) })
  local it = t.world:spawn(kind, { x = 6, y = 0 })
  t:step(30)
  assert(it.y == 18 and it.vy == 0 and it.on_floor and it.standing_on.key == "#")
  for _, run in ipairs { 1, 2, 0.7, 16, -16, -1 } do
    it.run = run
    for _ = 1, 40 do
      local before = it.x
      t:step()
      assert(near(it.x - before, run) and near(it.y, 18) and it.on_floor and not it.on_wall)
    end
  end
end)

for_each_walker("falls along a wall that it pushes against as if there were none", function(t, kind)
  for row = 0, 29 do
    t.world:set_tile(40, 16 * row, "#")
  end
  local it = t.world:spawn(kind, { x = 22, y = 2, run = 2, motion = { gravity = 0 }, vy = 4 })
  for tick = 1, 60 do
    t:step()
    assert(it.x == 22 and near(it.y, 2 + 4 * tick) and it.on_wall == "right" and not it.on_floor)
  end
end)

for_each_walker("slides along a ceiling", function(t, kind)
  build(t.world, { ("#"):rep(60) })
  local it = t.world:spawn(kind, { x = 6, y = 30, motion = { gravity = -0.3 } })
  t:step(20)
  it.run = 2
  t:step(100)
  assert(near(it.x, 206) and it.on_ceiling and it.vy == 0)
end)

for_each_walker("keeps its speed and its feet over hills, both ways", function(t, kind)
  build(t.world, { ".", ".", "...../\\", "..../##\\...lh#\\./\\", ("#"):rep(30) })
  local it = t.world:spawn(kind, { x = 20, y = 50 })
  t:step(2)
  for _, speed in ipairs { 0.5, 1, 1.7, 4, 9 } do
    for _, run in ipairs { speed, -speed } do
      it.run = run
      for _ = 1, math.floor(330 / speed) do
        local before = it.x
        t:step()
        assert(near(it.x - before, run), ("lost speed at %g, going %g"):format(it.x, run))
        assert(it.on_floor and it.vy == 0, ("hopped at %g, going %g"):format(it.x, run))
      end
      assert(near(it.y, 50))
    end
  end
end)

for_each_walker("does not creep on a slope", function(t, kind)
  build(t.world, { ".", ".", "../", "./#", "###" })
  for x = 10, 30, 2.5 do
    local it = t.world:spawn(kind, { x = x, y = 0 })
    t:step(40)
    local y = it.y
    t:step(100)
    assert(it.x == x and it.y == y and it.on_floor)
  end
end)

for_each_walker("cannot climb or stand on a slope that is too steep", function(t, kind)
  build(t.world, { ".....S", ".....s", "....S#", "....s#", "######" })
  local it = t.world:spawn(kind, { x = 75, y = -16, run = 0 })
  t:step(40)
  assert(it.y == 50)
  it:teleport(30, 50)
  it.run = 2
  for _ = 1, 60 do
    t:step()
    assert(near(it.y, 50) and it.on_floor)
  end
  assert(it.on_wall == "right")
end)

test("runs off a ledge and does not snap to the floor below", function(t)
  build(t.world, { ".", "###", ("#"):rep(30) })
  local hero = t.world:spawn("hero", { x = 30, y = 2 })
  t:step()
  hero.run = 20
  t:step()
  assert(not hero.on_floor and hero.y == 2)
end)

test("stands in the cleft between two steep slopes", function(t)
  build(t.world, { ".", "zs", "##" })
  local hero = t.world:spawn("hero", { x = 8, y = -20 })
  t:step(60)
  assert(hero.on_floor and near(hero.x, 11) and hero.vy == 0)
end)

test("does not stick under a slanted ceiling", function(t)
  build(t.world, { ".c#", "..c", ".", ".", "###" })
  local hero = t.world:spawn("hero", { x = 24, y = 50, vy = -6 })
  t:step(8)
  assert(hero.x < 24)
  hero.run = 0
  t:step(60)
  assert(hero.on_floor)
end)

test("walks through a gap of exactly its own height", function(t)
  build(t.world, { ".", "...####", ".", "##########" })
  local crate = t.world:spawn("crate", { x = 0, y = 32, vx = 1.3 })
  t:step(100)
  assert(near(crate.x, 130) and crate.y == 32)
end)

for_each_walker("tunnels at no speed", function(t, kind)
  build(t.world, { "........#", "........#", "=========" })
  for _, speed in ipairs { 170, 1000, 1e6, 1e11 } do
    local it = t.world:spawn(kind, { x = 20, y = 0, vx = speed, vy = speed })
    t:step()
    assert(near(it.x, 118) and near(it.y, 18), speed)
  end
end)

for_each_walker("passes a plank from below and from the side, and drops through it", function(t, kind)
  build(t.world, { ".", "..==", "..==", ".", "######" })
  local it = t.world:spawn(kind, { x = 40, y = 50, vy = -7 })
  t:step(80)
  assert(it.y == 2 and it.standing_on.one_way)
  it:drop()
  t:step(30)
  assert(it.y == 18)
  it:drop()
  t:step(30)
  it:drop()
  t:step(30)
  assert(it.y == 50)
  it = t.world:spawn(kind, { x = 0, y = 20, vx = 2, motion = { gravity = 0 } })
  t:step(50)
  assert(it.x == 100)
end)

test("turning round on a one-way slope never sinks into it", function(t)
  build(t.world, { ".", "....r", "...r", "..r", "######" })
  local hero = t.world:spawn("hero", { x = 10, y = 50 })
  for tick = 1, 130 do
    hero.run = tick % 5 < 3 and 2 or -2
    t:step()
    assert(hero.on_floor and near(hero.y, math.min(50, 72 - hero.x)))
  end
end)

for_each_walker("rides a lift in every direction without a tremor", function(t, kind)
  for _, is_one_way in ipairs { false, true } do
    local lift = t.world:spawn("block", { x = 200, y = 200, one_way = is_one_way })
    local it = t.world:spawn(kind, { x = 211, y = 186 })
    t:step()
    for tick = 1, 200 do
      lift.vx, lift.vy = 7 * math.sin(tick / 3), 9 * math.cos(tick / 5)
      t:step()
      assert(near(it.x - lift.x, 11) and near(it.y - lift.y, -14) and it.standing_on == lift)
    end
    lift:remove()
  end
end)

test("a stack of crates rides a lift, with the hero on top", function(t)
  local hero = t.world:spawn("hero", { x = 203, y = 138 })
  local top = t.world:spawn("crate", { x = 200, y = 152 })
  t.world:spawn("crate", { x = 200, y = 184 })
  t.world:spawn("crate", { x = 200, y = 168 })
  local lift = t.world:spawn("block", { x = 200, y = 200 })
  t:step()
  for tick = 1, 100 do
    lift.vx, lift.vy = 2 * math.sin(tick / 7), 4 * math.cos(tick / 5)
    t:step()
    assert(near(top.y - lift.y, -48) and near(hero.y - lift.y, -62) and near(hero.x - lift.x, 3), tick)
    assert(not hero.crushed)
  end
end)

test("a fast wall shoves the hero, and crushes it against another", function(t)
  build(t.world, { "..........#", "..........#", "###########" })
  local hero = t.world:spawn("hero", { x = 60, y = 18 })
  local piston = t.world:spawn("block", { x = 0, y = 20, vx = 40 })
  t:step(2)
  assert(hero.x == 112 and not hero.crushed)
  t:step()
  assert(hero.crushed == piston and hero.x == 150 and hero.y == 18)
end)

test("a press crushes the hero without driving it into the floor, and a one-way lift does not", function(t)
  build(t.world, { "####", ".", ".", "####" })
  local hero = t.world:spawn("hero", { x = 20, y = 34 })
  local lift = t.world:spawn("block", { x = 10, y = 48, vy = -1, one_way = true })
  t:step(60)
  assert(not hero.crushed and hero.y == 34)
  lift:remove()
  local press = t.world:spawn("block", { x = 10, y = 16, vy = 1 })
  t:step(12)
  assert(hero.crushed == press and hero.y == 34 and hero.x == 20)
end)

test("what begins inside is put out by the shortest way, but never through a ceiling", function(t)
  build(t.world, { ".", "....####", ".", "########", "########" })
  local sunk = t.world:spawn("hero", { x = 20, y = 38 })
  local buried = t.world:spawn("hero", { x = 40, y = 52 })
  local cramped = t.world:spawn("hero", { x = 90, y = 34, pose = "tall" })
  t:step()
  assert(sunk.y == 34 and sunk.x == 20 and not sunk.crushed)
  assert(buried.y == 34 and buried.x == 40)
  assert(cramped.y == 34 and cramped.x == 90 and cramped.crushed)
end)

test("hooks hear of each solid that stops it, and of no corner of a seam", function(t)
  build(t.world, { "...#", "...#", "####" })
  local hero = t.world:spawn("hero", { x = 30, y = 18, run = 2 })
  t:step(10)
  local walls = 0
  for _, contact in ipairs(t.world.log) do
    assert(contact.a == hero and contact.b.layer == "solid")
    assert((contact.ny == -1 and contact.b.y == 32) or (contact.nx == -1 and contact.x == 48))
    walls = walls + (contact.nx == -1 and contact.began and 1 or 0)
  end
  assert(walls == 1)
end)

test("before lets it through a solid, also once it is inside", function(t)
  build(t.world, { ".", ".", ("#"):rep(20) })
  t.world:spawn("ghost", { x = 40, y = -32, visible = false })
  t.world:spawn("ghost", { x = 100, y = -32 })
  local hero = t.world:spawn("hero", { x = 0, y = 18, run = 1 })
  t:step(70)
  assert(hero.x == 70 and hero.y == 18 and not hero.crushed)
  t:step(70)
  assert(hero.x == 90)
end)

test("teleport takes it off its lift", function(t)
  t.world:spawn("block", { x = 0, y = 100, vx = 3 })
  local hero = t.world:spawn("hero", { x = 10, y = 86 })
  t:step(2)
  hero:teleport(200, 0)
  assert(not hero.on_floor)
  t:step()
  assert(hero.x == 200)
end)

test("edges act where the slide ends", function(t)
  t.world:set_tile(8, 470, "#")
  local hero = t.world:spawn("hero", { x = 2, y = 400, vy = 500, vx = -50, edges = "clamp" })
  local other = t.world:spawn("hero", { x = 2, y = 400, vy = 500, edges = "wrap" })
  t:step()
  assert(hero.x == 0 and hero.y == 450 and other.y == 450)
end)

test("what is buried with its middle on a seam comes out", function(t)
  build(t.world, { ".", ".", "########" })
  local hero = t.world:spawn("hero", { x = 27, y = 28 })
  t:step(5)
  assert(hero.x == 27 and hero.y == 18)
end)

test("a point climbs from one slope to the next", function(t)
  build(t.world, { ".", "..../#", ".../##", "######" })
  local dot = t.world:spawn("dot", { x = 3, y = 33, run = 1 })
  t:step(80)
  assert(near(dot.x, 83) and dot.y < 2 and dot.on_floor)
end)

test("a hill does not throw a very fast walker over a wall", function(t)
  local far = ("."):rep(50) .. "#"
  build(t.world, { far, far, far, far, far, "...../" .. ("#"):rep(45), ("#"):rep(51) })
  local hero = t.world:spawn("hero", { x = 10, y = 82 })
  t:step(2)
  hero.run = 1000
  t:step()
  assert(hero.x == 790 and hero.y == 66)
end)
