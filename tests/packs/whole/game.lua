-- Scenes, menus and effects, with nothing in play until a test spawns it.
local function note(text)
  return function(world)
    world.log = world.log .. text
  end
end

game {
  actions = { jump = "space" },
  pointer = true,
  bounds = { 2000, 2000 },
  axes = { move = { keys = { "a", "d", "w", "s" } } },
  saved = { level = 1, best = {} },
  state = { log = "", ticks = 0, jumps = 0, fade = 0, hits = {} },
  on_tick = function(world)
    world.ticks = world.ticks + 1
    world.jumps = world.jumps + (world:pressed("jump") and 1 or 0)
  end,
}

scene "pause" { on_enter = note("E"), on_leave = note("L") }
scene "timed" { timeline = { wait(10), set { log = "done" }, tween({ fade = 1 }, 4) } }
scene "field" { spawners = "rain" }
scene "menu" {
  menu = {
    { "One", note("1") },
    {
      "Two",
      note("2"),
      when = function(world)
        return world.saved.level > 1
      end,
    },
    {
      function(world)
        return "Level " .. world.saved.level
      end,
      note("3"),
    },
    y = 50,
  },
}

entity "mover" { vx = 1, edges = "none", motion = { gravity = 0.1 }, hitboxes = { circle(0, 0, 4) } }
entity "fuse" { lifetime = 30, timeline = { wait(20), set { z = 1 } } }
entity "drop" { layer = "weather", spawn = { after = 5 } }
spawner "rain" {
  layer = "weather",
  every = 10,
  ready = function(world)
    return world.scene ~= nil
  end,
}

entity "floor" { layer = "solid", hitboxes = { box(0, 0, 100, 10) } }
entity "crate" { motion = { gravity = 0.5 }, hitboxes = { box(0, 0, 10, 10) } }
entity "ball" { hitboxes = { circle(0, 0, 5) } }
entity "flag" { hitboxes = { box(0, 0, 2, 10), box(2, 0, 8, 2) } }
entity "laser" { vx = 5, damage = 1, pierce = true, trail = { 10, 4 } }
entity "target" { hp = 10, hitboxes = { circle(0, 0, 3) } }
entity "fader" {
  color = "#000",
  state = { power = 0 },
  timeline = { tween({ x = 10, scale = 3, color = "#fff", power = 100, motion = { spin = 4 } }, 4), set { z = 1 } },
}

local function count_hit(_, _, world, contact)
  table.insert(world.hits, contact.began)
end

collide("mover", "mover", { on_hit = count_hit })
collide("crate", "solid", { respond = "slide" })
collide("laser", "target", { on_hit = count_hit })
