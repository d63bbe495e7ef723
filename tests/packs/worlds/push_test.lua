local build = require "lib.build"

local function closest(world)
  local least = math.huge
  for blob in world:each("blob") do
    local other = world:nearest(blob.x, blob.y, "blob", nil, blob)
    least = math.min(least, math.sqrt((other.x - blob.x) ^ 2 + (other.y - blob.y) ^ 2))
  end
  return least
end

test("two move apart, half each", function(t)
  local a = t.world:spawn("blob", { x = 100, y = 50 })
  local b = t.world:spawn("blob", { x = 104, y = 50 })
  t:step()
  assert(a.x == 98 and b.x == 106 and a.y == 50)
end)

test("one that walks into another takes it along at half speed, and none passes through", function(t)
  for _, speed in ipairs { 1, 300 } do
    local a = t.world:spawn("blob", { x = 100, y = speed, vx = speed })
    local b = t.world:spawn("blob", { x = 108, y = speed })
    t:step(10)
    assert(math.abs(b.x - (108 + 5 * speed)) < 1e-6 and math.abs(b.x - a.x - 8) < 1e-6)
  end
end)

test("many on one spot spread out in all directions", function(t)
  for _ = 1, 100 do
    t.world:spawn("blob", { x = 400, y = 200 })
  end
  t:step(200)
  assert(closest(t.world) > 7.9 and #t.world:query(circle(400, 200, 70), "blob") == 100)
end)

test("chasers settle round their target without piling up", function(t)
  for _ = 1, 400 do
    t.world:spawn("blob", { x = math.random(200, 600), y = math.random(40, 440) })
  end
  local function chase()
    local moved = 0
    local before = {}
    for blob in t.world:each("blob") do
      blob.motion = { speed = 1, direction = math.deg(math.atan(240 - blob.y, 400 - blob.x)) }
      before[blob] = { blob.x, blob.y }
    end
    t:step()
    for blob, at in pairs(before) do
      moved = moved + math.sqrt((blob.x - at[1]) ^ 2 + (blob.y - at[2]) ^ 2) / 400
    end
    return moved
  end
  for _ = 1, 500 do
    chase()
  end
  local moved, least = chase(), closest(t.world)
  assert(moved < 0.1 and least > 6.5, ("%g a tick, and %g apart"):format(moved, least))
end)

test("a crowd presses nobody into a wall", function(t)
  build(t.world, { "######", ".....#", ".....#", "######" })
  for i = 1, 20 do
    t.world:spawn("blob", { x = -6 * i, y = 22 + i })
  end
  for _ = 1, 200 do
    for blob in t.world:each("blob") do
      blob.vx = 2
      assert(#t.world:query(circle(blob.x, blob.y, 4), "solid") == 0)
    end
    t:step()
  end
end)

test("a row that is pushed from behind keeps moving", function(t)
  t.world:spawn("blob", { x = 100, y = 50, vx = 1.5 })
  t.world:spawn("blob", { x = 108, y = 50 })
  local last = t.world:spawn("blob", { x = 116, y = 50 })
  t:step(200)
  assert(math.abs(last.x - 216) < 2)
end)
