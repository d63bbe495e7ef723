-- A game, and tests of its tasks.

local log = {}
local function note(world, text)
  log[#log + 1] = text .. "@" .. world.tick
end
local function logged(wanted)
  assert(table.concat(log, " ") == wanted, table.concat(log, " "))
end
local function beat(world, name, ticks)
  while true do
    wait(ticks)
    note(world, name)
  end
end
local function fails(saying, ...)
  local ok, message = pcall(...)
  assert(not ok and tostring(message):find(saying, 1, true), tostring(message))
end

game { first = "level", state = { level = 0 } }
scene "level" {}
scene "pause" { on_tick = function() end }
entity "dot" { edges = "none", state = { n = 0 } }
entity "keeper" { persistent = true }

entity "by_steps" {
  edges = "none",
  timeline = loop {
    move_to(90, 30, 7, "out"),
    wait(2.5),
    tween({ alpha = 0.2, color = "#f00" }, 4, "in"),
    move_to(0, 0, 0),
  },
}
entity "by_function" {
  edges = "none",
  timeline = function(self)
    while true do
      wait(self:move_to(90, 30, 7, "out"))
      wait(2.5)
      wait(self:tween({ alpha = 0.2, color = "#f00" }, 4, "in"))
      wait(self:move_to(0, 0, 0))
    end
  end,
}
test("a function takes the time that the same steps take", function(t)
  local steps, task = t.world:spawn("by_steps"), t.world:spawn("by_function")
  for _ = 1, 40 do
    t:step()
    assert(steps.x == task.x and steps.y == task.y and steps.alpha == task.alpha and steps.color == task.color)
  end
  assert(task.x > 0 and task.alpha == 0.2)
end)

test("a task runs at once up to its first wait, with its arguments", function(t)
  local task = t.world:start(function(first, second)
    note(t.world, first)
    wait(0)
    wait(3)
    note(t.world, second)
  end, "a", "b")
  t:step(2)
  assert(not task.done)
  t:step()
  assert(task.done)
  logged("a@0 b@3")
end)

test("after gives its function the owner and the world", function(t)
  local dot = t.world:spawn("dot")
  dot:after(2, function(self, world)
    note(world, self.type)
    wait(1)
    note(world, "waited")
  end)
  t:step(9)
  logged("dot@2 waited@3")
end)

test("a task waits for another, or for a condition", function(t)
  local world = t.world
  local first = world:after(4, function() end)
  world:start(function()
    wait(first)
    note(world, "first")
    wait(first)
    wait_until(function(owner)
      return owner.tick >= 7
    end)
    note(world, "until")
  end)
  t:step(9)
  logged("first@4 until@7")
end)

test("tasks go on in their owners' turns, the world's first", function(t)
  local world = t.world
  local old, young = world:spawn("dot"), world:spawn("dot")
  young:start(beat, world, "young", 1)
  old:start(beat, world, "old", 1)
  world:start(beat, world, "world", 1)
  old:start(beat, world, "second", 1)
  t:step()
  logged("world@1 old@1 second@1 young@1")
end)

test("a task ends when it is stopped, or with its owner", function(t)
  local world = t.world
  local dot = world:spawn("dot")
  local stopped, owned = world:start(beat, world, "stopped", 2), dot:start(beat, world, "owned", 2)
  t:step(3)
  stopped:stop()
  dot:remove()
  assert(stopped.done and owned.done)
  t:step(9)
  logged("stopped@2 owned@2")
end)

test("stopping a task ends the move that it waits for", function(t)
  local dot = t.world:spawn("dot")
  local task = dot:start(function()
    wait(dot:move_to(100, 0, 10))
  end)
  t:step(2)
  task:stop()
  t:step(9)
  assert(dot.x == 30, dot.x)
end)

test("a newer move or tween takes over", function(t)
  local dot = t.world:spawn("dot")
  local move, both = dot:move_to(100, 0, 50), dot:tween({ n = 50, z = 50 }, 50)
  t:step(3)
  dot:move_to(0, 8, 2)
  dot:tween({ n = -1 }, 0)
  t:step(6)
  assert(move.done and not both.done and dot.x == 0 and dot.y == 8 and dot.n == -1 and dot.z == 10)
end)

entity "glider" {
  edges = "none",
  state = { n = 0 },
  timeline = { wait(5), together { move_to(100, 0, 10), tween({ n = 100, z = 10 }, 10) } },
}
test("a step takes over from an earlier method, and a later method from a step", function(t)
  local first, second = t.world:spawn("glider"), t.world:spawn("glider")
  first:move_to(0, 500, 50)
  first:tween({ n = -5 }, 50)
  t:step(8)
  second:move_to(7, 7, 2)
  second:tween({ n = 1 }, 2)
  t:step(20)
  assert(first.x == 100 and first.y == 0 and first.n == 100)
  assert(second.x == 7 and second.y == 7 and second.n == 1 and second.z == 10)
end)

test("tasks stand still under a pushed scene and in a hit stop", function(t)
  local world = t.world
  world:start(beat, world, "world", 4)
  world:spawn("dot"):start(beat, world, "dot", 4)
  world:push("pause")
  t:step(1)
  world:start(beat, world, "pause", 6)
  t:step(9)
  world:pop()
  t:step(4)
  world:freeze(10)
  t:step(14)
  logged("pause@7 world@14 dot@14 world@28 dot@28")
end)

test("the world's tasks end with their scene, and those of what persists go on", function(t)
  local world = t.world
  world:start(beat, world, "world", 3)
  world:spawn("keeper"):start(beat, world, "keeper", 3)
  world:go("level")
  t:step(6)
  logged("keeper@3 keeper@6")
end)

entity "boss" {
  timeline = {
    phase("calm", function(_, world)
      beat(world, "calm", 2)
    end),
    phase("rage", function(self, world)
      note(world, "rage")
      wait(2)
      self.phase = "rest"
      wait(1)
      note(world, "never")
    end),
    phase("rest", {
      race {
        wait(3),
        function(_, world)
          beat(world, "racer", 2)
        end,
      },
      wait(99),
    }),
  },
}
test("a jump and the end of a race stop the function that waits", function(t)
  local boss = t.world:spawn("boss")
  t:step(4)
  boss.phase = "rage"
  t:step(20)
  logged("calm@3 rage@5 racer@10")
end)

local function noting(text)
  return function(_, world)
    note(world, text)
  end
end
entity "conductor" {
  timeline = together {
    {
      wait(2),
      set { phase = "two" },
      noting("set"),
      wait(2),
      function(self, world)
        self.phase = "three"
        wait(2)
        note(world, "waited")
      end,
    },
    {
      phase("one", wait(99)),
      phase("two", { noting("two"), wait(99) }),
      phase("three", { noting("three"), wait(99) }),
    },
  },
}
test("a branch that sends another to a phase goes on", function(t)
  t.world:spawn("conductor")
  t:step(20)
  logged("set@4 two@4 three@7 waited@8")
end)

test("a task can wait inside pcall, and use coroutines of its own", function(t)
  local world = t.world
  world:start(function()
    local numbers = coroutine.wrap(function()
      coroutine.yield(2)
      fails("works only in a task", wait, 1)
      coroutine.yield(3)
    end)
    fails("late", function()
      wait(numbers())
      error("late")
    end)
    fails("inside this callback", string.gsub, "1", "1", wait)
    wait(numbers())
    note(world, "done")
  end)
  t:step(9)
  logged("done@5")
end)

test("mistakes say what to do", function(t)
  local dot = t.world:spawn("dot")
  fails("works only in a task", wait, 1)
  fails("a function", dot.start, dot, 3)
  fails("ticks", dot.after, dot, -1, print)
  fails("unknown ease", dot.move_to, dot, 1, 2, 3, "bounce")
  fails("unknown field `alhpa`", dot.tween, dot, { alhpa = 0 }, 3)
  fails("stpo", function()
    dot:after(1, print):stpo()
  end)
end)
