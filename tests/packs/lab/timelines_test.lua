local same = require("util").same

local function mark(name)
  return function(_, world, i)
    world.log = world.log .. ("%s%d@%d "):format(name, i, world.tick)
  end
end

local cases = {
  { "only waits take time", { mark "a", wait(2), mark "b", wait(0), mark "c" }, "a1@1 b1@3 c1@3 " },
  { "loops count passes", loop(2, { loop(2, { mark "i" }), mark "o", wait(1) }), "i1@1 i2@1 o1@1 i1@2 i2@2 o2@2 " },
  { "together ends with its last branch", { together { { wait(1) }, { wait(3) } }, mark "t" }, "t1@4 " },
  { "race ends with its first", { race { { wait(2) }, loop { mark "l" } }, mark "r" }, "l1@1 l2@2 r1@3 " },
  { "a move takes its ticks", { move_to(10, 0, 4), mark "m" }, "m1@5 " },
  {
    "wait_until asks on every tick",
    {
      wait_until(function(_, world)
        return world.tick == 6
      end),
      mark "u",
    },
    "u1@6 ",
  },
}
for number, case in ipairs(cases) do
  entity("actor" .. number) { timeline = case[2] }
  test(case[1], function(t)
    t.world:spawn("actor" .. number)
    t:step(10)
    same(t.world.log, case[3])
  end)
end

entity "gun" {
  x = 100,
  y = 50,
  timeline = {
    fire("dot", { count = 3, spread = 180, direction = 90, speed = 2, x = 1, color = "#ff0000" }),
    wait(1),
    set { vx = 9 },
    move_to(20, 10, 2, "in"),
  },
}

test("a fan includes both ends, and first moves in the next tick", function(t)
  local gun = t.world:spawn("gun")
  t:step()
  local seen = ""
  for dot in t.world:each("dot") do
    seen = seen .. ("%g,%g,%g%s "):format(dot.x, dot.vx, dot.vy, dot.color)
  end
  same(seen, "101,2,0#ff0000 101,0,2#ff0000 101,-2,0#ff0000 ")
  t:step()
  same(gun.x, 80)
  t:step(5)
  assert(gun.x == 20 and gun.y == 10 and gun.vx == 0)
end)

test("aim adds the bearing of the nearest, or points down", function(t)
  local gun = t.world:spawn("dot", { x = 10, y = 10 })
  gun:fire("slug", { aim = "tile" })
  same(t.world:first("slug").motion.direction, 90)
  t.world:spawn("tile", { x = 90, y = 10 })
  t.world:spawn("tile", { x = 30, y = 30 })
  gun:fire("hopper", { aim = "tile", direction = 5 })
  same(t.world:first("hopper").motion.direction, 50)
end)

entity "glider" { timeline = { move_to(100, 50, 10) } }

test("move_to arrives and rests whatever the motion, which then goes on", function(t)
  local glider = t.world:spawn("glider", { motion = { gravity = 1, accel = 2, spin = 1, wave = { amplitude = 9 } } })
  t:step(10)
  assert(glider.x == 100 and glider.y == 50 and glider.vx == 0 and glider.vy == 0 and glider.angle == 10)
  t:step()
  assert(glider.vx == 2 and glider.vy == 1)
end)

test("a fired velocity is kept as it is, or is the middle of its fan", function(t)
  local gun, seen = t.world:spawn("tile"), ""
  gun:fire("dot", { vy = -3 })
  gun:fire("dot", { vy = -3, count = 3, spread = 180 })
  for dot in t.world:each("dot") do
    seen = seen .. ("%g,%g "):format(dot.vx, dot.vy)
  end
  same(seen, "0,-3 -3,0 0,-3 3,0 ")
end)

local function twice(_, _, i)
  return 2 * i
end
entity "sower" { timeline = loop(2, emit("dot", { motion = { speed = twice, wave = { amplitude = twice } } })) }

test("functions inside `motion` are called", function(t)
  t.world:spawn("sower")
  t:step()
  local last = t.world:query(point(0, 0), "dot")[2]
  assert(last.vx == 4 and last.motion.wave.amplitude == 4)
end)
