-- Breakout. The ball bounces with `stop_at` and the contact's normal; the engine knows nothing of it.
local offers = require "offers"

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
  -- It follows the pointer from when that moves until a key is pressed.
  state = { last_pointer_x = false, follows_pointer = false },
  on_tick = function(self, world)
    local step = (world:held("right") and PADDLE_SPEED or 0) - (world:held("left") and PADDLE_SPEED or 0)
    local pointer_x = world:pointer("screen")
    local has_moved = pointer_x ~= (self.last_pointer_x or world.width // 2)
    self.follows_pointer = step == 0 and (self.follows_pointer or has_moved)
    self.last_pointer_x = pointer_x
    if self.follows_pointer then
      step = math.max(-PADDLE_SPEED, math.min(pointer_x - self.x, PADDLE_SPEED))
    end
    -- It stops short of the walls, so that it can never squeeze the ball into one.
    self.vx = math.max(36, math.min(self.x + step, 284)) - self.x
  end,
}

game {
  title = "Breakout",
  size = { 320, 180 },
  background = "#14162a",
  layers = { "solid" },
  actions = {
    left = { "left", "a", "pad_left" },
    right = { "right", "d", "pad_right" },
    serve = { "space", "pad_a", "mouse_left", "touch" },
  },
  pointer = true,
  state = { lives = 3, level = 1 },
  -- The paddle is no faster by the pointer than by the keys, so `check` need try only those.
  check = { ticks = 1800, ignore = { "score", "pointer" } },

  on_start = function(world)
    world:spawn("wall")
    world:spawn("paddle")
    offers.build_level(world)
    world:spawn("ball")
  end,

  on_tick_end = function(world)
    if world:count("brick") == 0 then
      world.level = world.level + 1
      world:play("cleared")
      for ball in world:each("ball") do
        ball:remove()
      end
      offers.build_level(world)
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
