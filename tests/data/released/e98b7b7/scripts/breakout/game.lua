-- Breakout. The ball bounces with `stop_at` and the contact's normal; the engine knows nothing of it.
local ROWS = { "#ef476f", "#f78c4b", "#ffd166", "#06d6a0", "#4cc9f0" }
local PADDLE_SPEED = 4

sound "cleared" { wave = "triangle", notes = "C5 E5 G5 C6 - G5 C6", ticks = 6 }

entity "wall" {
  layer = "solid",
  color = "#3a3f5c",
  edges = "none",
  hitboxes = { box(-92, -100, 100, 300), box(312, -100, 100, 300), box(-92, -84, 504, 100) },
}

entity "brick" {
  layer = "solid",
  hitboxes = { box(0, 0, 24, 8) },
  sprite = {
    palette = { ["#"] = "#ffffff", o = "#b0b0b0", ["-"] = "#404040" },
    pixels = ("#"):rep(23) .. "-\n" .. ("#" .. ("o"):rep(22) .. "-\n"):rep(6) .. ("-"):rep(24),
  },
}

player "paddle" {
  x = 160,
  y = 168,
  color = "#e8e8f0",
  hitboxes = { capsule(-18, 0, 18, 0, 3) },
  on_tick = function(self, world)
    local step = (world:held("right") and PADDLE_SPEED or 0) - (world:held("left") and PADDLE_SPEED or 0)
    -- It stops short of the walls, so that it can never squeeze the ball into one.
    self.vx = math.max(36, math.min(self.x + step, 284)) - self.x
  end,
}

---@param world moonbox.World
local function build_level(world)
  for row, color in ipairs(ROWS) do
    for column = 0, 11 do
      world:spawn("brick", { x = 16 + 24 * column, y = 28 + 8 * row, color = color })
    end
  end
end

game {
  title = "Breakout",
  size = { 320, 180 },
  background = "#14162a",
  layers = { "solid" },
  actions = {
    left = { "left", "a", "pad_left" },
    right = { "right", "d", "pad_right" },
    serve = { "space", "pad_a" },
  },
  state = { lives = 3, level = 1 },
  check = { ticks = 1800, ignore = { "score" } },

  on_start = function(world)
    world:spawn("wall")
    world:spawn("paddle")
    build_level(world)
    world:spawn("ball")
  end,

  on_tick_end = function(world)
    if world:count("brick") == 0 then
      world.level = world.level + 1
      world:play("cleared")
      for ball in world:each("ball") do
        ball:remove()
      end
      build_level(world)
      world:spawn("ball")
    end
  end,

  on_draw = function(world, draw)
    draw:text("SCORE " .. world.score, 10, 4)
    draw:text("LEVEL " .. world.level, 160, 4, { align = "center", color = "#a0a8d0" })
    for life = 1, world.lives do
      draw:circle(316 - 9 * life, 8, 3)
    end
  end,
}
