local build = require "lib.build"

local BOX = { "########", "#......#", "#......#", "#..#...#", "#......#", "########" }

test("keeps its speed and stays in a room, at any speed and in any direction", function(t)
  build(t.world, BOX)
  for _, kind in ipairs { "ball", "spark" } do
    for _, speed in ipairs { 1, 8, 90, 5000 } do
      for direction = 0, 345, 15 do
        local it = t.world:spawn(kind, { x = 32, y = 32, motion = { speed = speed, direction = direction } })
        for _ = 1, 40 do
          t:step()
          assert(it.x > 16 and it.x < 112 and it.y > 16 and it.y < 80)
          assert(math.abs(it.motion.speed / speed - 1) < 1e-9, ("%s %g %g"):format(kind, speed, direction))
        end
        it:remove()
      end
    end
  end
end)

test("uses the rest of its move, and takes a seam as a flat wall", function(t)
  build(t.world, { ".", ".", "########" })
  local ball = t.world:spawn("ball", { x = 27, y = 23, vx = 10, vy = 10 })
  t:step()
  assert(ball.x == 37 and ball.y == 23 and ball.vx == 10 and ball.vy == -10)
end)

test("keeps the share of its speed that is declared", function(t)
  build(t.world, { ".", ".", "########" })
  local putty = t.world:spawn("putty", { x = 20, y = 27, vx = 5, vy = 10, motion = { gravity = 0 } })
  t:step()
  assert(putty.vx == 4 and putty.vy == -8)
end)

test("under gravity it comes to rest, or with nothing lost goes on to the same height", function(t)
  build(t.world, { ".", ".", ".", ".", ".", ".", "########" })
  local putty = t.world:spawn("putty", { x = 20, y = 0 })
  local ball = t.world:spawn("ball", { x = 60, y = 0, motion = { gravity = 0.3 } })
  t:step(2000)
  local highest = math.huge
  for _ = 1, 200 do
    t:step()
    assert(putty.y == 92 and putty.vy == 0 and putty.on_floor)
    highest = math.min(highest, ball.y)
  end
  assert(math.abs(highest) < 1, highest)
end)

test("a moving solid never runs over it", function(t)
  local ball = t.world:spawn("ball", { x = 100, y = 4, vx = 1 })
  local bat = t.world:spawn("block", { x = 0, y = 0, vx = 25 })
  t:step(10)
  assert(ball.x >= bat.x + 36)
end)

test("other pairs meet it on its bent path", function(t)
  build(t.world, { ".", ".", ".", "########" })
  local on_the_way = t.world:spawn("gem", { x = 50, y = 43 })
  t.world:spawn("gem", { x = 50, y = 4 })
  t.world:spawn("ball", { x = 10, y = 4, vx = 80, vy = 80 })
  t:step()
  assert(#t.world.log == 1 and t.world.log[1].b == on_the_way)
end)
