-- A shoot-'em-up for a 32 x 64 LED panel, for one or two players. Positions are centres.
-- Anything in the layer `enemy` can be shot, and it and any `enemy_bullet` cost a life.
local hud = require "hud"

sound "theme" {
  wave = "triangle",
  notes = "A2 A2 E3 A2 G3 A2 E3 C3 F2 F2 C3 F2 E3 F2 C3 A2 G2 G2 D3 G2 F3 G2 D3 B2 E2 E2 B2 E2 D3 E2 G#2 B2",
  ticks = 12,
  volume = 0.3,
}

game {
  title = "Shooter",
  size = { 32, 64 },
  background = "#000000",
  look = "led",
  layers = { "player_bullet", "enemy_bullet", "effect" },
  players = {
    {
      left = { "left", "pad_left" },
      right = { "right", "pad_right" },
      up = { "up", "pad_up" },
      down = { "down", "pad_down" },
      fire = { "space", "pad_a" },
    },
    {
      left = { "a", "pad_left" },
      right = { "d", "pad_right" },
      up = { "w", "pad_up" },
      down = { "s", "pad_down" },
      fire = { "left_shift", "pad_a" },
    },
  },
  state = { round = 1, banner = 90, scores = { 0, 0 }, second_joined = false },
  timeline = require "waves",
  check = { ticks = 3600, ignore = { "effect", "score", "scores", "banner" } },

  on_start = function(world)
    world:spawn("ship", { x = 16, player = 1 })
    world:music("theme")
  end,

  on_tick = function(world)
    world.banner = math.max(world.banner - 1, 0)
    if not world.second_joined and world:pressed("fire", 2) then
      world.second_joined = true
      world:spawn("ship", { x = 8, player = 2, safe = 120 })
    end
  end,

  on_tick_end = function(world)
    if world:count("player") == 0 then
      world:game_over()
    end
  end,

  on_draw = hud,
}
