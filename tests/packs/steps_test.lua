-- Phases, the steps for bullets, and formations: moonbox test tests/packs/steps_test.lua
local function note(text)
  return function(self, world)
    world.log = world.log .. text .. "@" .. tostring(self.phase) .. " "
  end
end

game {
  size = { 1000, 1000 },
  state = { log = "" },
  timeline = { wait(2), phase("day", wait(10)), phase("night", loop { wait(1) }) },
}

entity "boss" {
  state = { beats = 0 },
  timeline = together {
    loop {
      phase("a", { note "in", wait(5) }),
      note "between",
      phase("b", race { wait(5), loop { wait(100) } }),
      phase("c", { note "in", wait(2), set { phase = "b" }, note "never" }),
    },
    loop {
      wait(3),
      function(self)
        self.beats = self.beats + 1
      end,
    },
  },
}

test("the phase is read inside and outside the timeline", function(t)
  local boss = t.world:spawn("boss")
  assert(boss.phase == "a" and t.world.phase == nil)
  t:step(6)
  assert(boss.phase == "b" and t.world.phase == "day")
  t:step(5)
  assert(boss.phase == "c" and t.world.log == "in@a between@nil in@c ", t.world.log)
  t:step(2)
  assert(boss.phase == "b" and t.world.phase == "night")
  t:step(30)
  assert(not t.world.log:find("never"))
end)

test("a jump goes back as well as on, and the branch beside it runs on", function(t)
  local boss = t.world:spawn("boss", { phase = "c" })
  t:step(2)
  boss.phase = "a"
  t.world.phase = "night"
  t:step(2)
  assert(t.world.log == "in@c in@a " and boss.beats == 1 and t.world.phase == "night", t.world.log)
end)

entity "echo" { timeline = phase("call", { note "again", wait(3), set { phase = "call" } }) }

test("writing the current phase changes nothing, unless its own timeline does", function(t)
  local echo = t.world:spawn("echo")
  for _ = 1, 9 do
    echo.phase = "call"
    t:step()
  end
  assert(select(2, t.world.log:gsub("again", "")) == 3, t.world.log)
end)

player "target" { x = 500, y = 600 }
entity "rice" {
  x = 500,
  y = 500,
  vx = 1,
  motion = { face = true },
  timeline = {
    wait(100),
    set { motion = { speed = 0 } },
    wait(2),
    aim("player", { speed = 2 }),
    wait(2),
    aim("player", { direction = 90 }),
    wait(2),
    vanish(),
  },
}

test("a bullet stops, aims, faces its way and vanishes", function(t)
  t.world:spawn("target")
  local rice = t.world:spawn("rice")
  t:step(102)
  assert(rice.x == 600 and rice.vx == 0 and rice.angle == 0)
  t:step()
  assert(rice.motion.speed == 2 and math.abs(rice.angle - 135) < 1e-9)
  t:step(2)
  assert(rice.motion.speed == 2 and math.abs(rice.angle - 225) < 1e-9)
  t:step(2)
  assert(not rice.alive)
end)

test("with nothing to aim at, it keeps its direction", function(t)
  local rice = t.world:spawn("rice", { vx = 0, vy = -1 })
  t:step(103)
  assert(rice.vy == -2 and rice.angle == -90)
end)

entity "mote" { edges = "none", state = { size = 0 } }
entity "dice" {
  timeline = loop(range(200, 200), {
    emit("mote", { x = range(1, 3), y = range(0.0, 1), size = range(5, 6), motion = { speed = range(0, 0) } }),
    wait(range(0, 1)),
  }),
}

test("a range is drawn anew each time, and is whole if its ends are", function(t)
  t.world:spawn("dice")
  t:step(200)
  local xs, ages, has_fraction = {}, {}, false
  for mote in t.world:each("mote") do
    xs[mote.x * mote.size] = true
    ages[mote.age] = true
    has_fraction = has_fraction or mote.y % 1 > 0
  end
  local function count(set)
    local size = 0
    for _ in pairs(set) do
      size = size + 1
    end
    return size
  end
  assert(t.world:count("mote") == 200 and count(xs) == 6 and has_fraction)
  assert(count(ages) > 70 and count(ages) < 130)
end)

test("drag takes its share, and max_fall holds only a fall", function(t)
  local slowed = t.world:spawn("mote", { vx = 8, motion = { drag = 0.5 } })
  local falling = t.world:spawn("mote", { vx = 9, motion = { gravity = 2, max_fall = 3 } })
  local rising = t.world:spawn("mote", { vy = -9, motion = { max_fall = 3 } })
  t:step(3)
  assert(slowed.vx == 1 and slowed.x == 7)
  assert(falling.vy == 3 and falling.y == 8 and falling.vx == 9 and rising.vy == -9)
  slowed.vx, slowed.vy = 0, -1
  t:step(100)
  assert(slowed.vy == 0 and slowed.motion.direction == -90)
end)

enemy "drone" { x = 7, y = 20, vx = -2, hitboxes = { box(0, 0, 10, 10) } }
formation "wedge" { members = { "drone", { "drone", x = 40, y = 5 }, { "drone", x = 90, vx = -1 } } }

test("a formation is as wide as all its members, and lasts as long as they do", function(t)
  local wedge = t.world:spawn("wedge", { x = 300, y = 100 })
  assert(wedge.width == 100 and wedge.height == 25 and t.world:count("enemy") == 3)
  local drones = {}
  for drone in t.world:each("drone") do
    drones[#drones + 1] = drone
  end
  assert(drones[1].x == 300 and drones[1].y == 120 and drones[2].x == 340 and drones[2].y == 105)
  t:step(10)
  assert(wedge.x == 290)
  drones[3]:remove()
  t:step()
  assert(wedge.x == 278)
  drones[1]:remove()
  drones[2]:remove()
  t:step()
  assert(not wedge.alive)
end)
