local BANNER_TICKS = 120

-- Two rows of pillars, which the camera moves less than the ground.
entity "pillars" {
  edges = "none",
  state = { frame = 1, tint = "#fff" },
  on_draw = function(self, _, draw)
    for y = 0, 512, 256 do
      for x = 0, 1024, 256 do
        draw:sprite("pillars", x, y, { frame = self.frame, color = self.tint, z = -1 })
      end
    end
  end,
}

---@class cavern.Level
---@field title string
---@field next? string The level that its door leads to. Without one, the door ends the game.
---@field background? moonbox.Color
---@field pillars moonbox.Color[] The far ones, then the near.

---Declares the scene and the goal of the tilemap that has this name.
---@param name string
---@param level cavern.Level
return function(name, level)
  scene(name) {
    map = name,
    background = level.background,
    on_enter = function(world)
      world.entered = world.tick
      world:spawn("pillars", { parallax = 0.25, frame = 1, tint = level.pillars[1] })
      world:spawn("pillars", { parallax = 0.5, frame = 2, tint = level.pillars[2] })
      for door in world:each("door") do
        door.to = level.next or false
      end
    end,
    on_draw = function(world, draw)
      local alpha = math.min((BANNER_TICKS - (world.tick - world.entered)) / 20, 1)
      if alpha > 0 then
        draw:text(level.title, 161, 31, { align = "center", scale = 2, color = "#14101f", alpha = alpha })
        draw:text(level.title, 160, 30, { align = "center", scale = 2, alpha = alpha })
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
end
