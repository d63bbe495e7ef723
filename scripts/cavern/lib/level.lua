local backdrop = require "lib.backdrop"
local heading = require "lib.heading"
local route = require "lib.route"

---@class cavern.Level
---@field title string
---@field next string The scene that its door leads to. The levels that mods add come before "ending".
---@field background? moonbox.Color
---@field pillars moonbox.Color[] The far ones, then the near.

---Declares the scene and the goal of the tilemap that has this name.
---@param name string
---@param level cavern.Level
---@return string # The scene's name, as it holds in every pack.
return function(name, level)
  local full_name
  full_name = scene(name) {
    map = name,
    background = level.background,
    timeline = { set { banner = 1 }, wait(100), tween({ banner = 0 }, 20) },
    on_enter = function(world)
      backdrop(world, level.pillars)
      for door in world:each("door") do
        door.to = level.next == "ending" and route.after(full_name) or level.next
      end
    end,
    on_draw = function(world, draw)
      draw:sprite("coin", 2, 1)
      draw:text(world.coins, 19, 5, { color = "#fff2a8" })
      draw:text(world.score, 314, 5, { align = "right" })
      if world.banner > 0 and route.is_same(full_name, world.scene) then
        heading(draw, level.title, 30, { scale = 2, alpha = world.banner })
      end
    end,
  }

  goal(level.title .. " can be crossed unhurt") {
    scene = name,
    reach = "door",
    fail = function(world)
      return world.mishaps > 0
    end,
  }
  return full_name
end
