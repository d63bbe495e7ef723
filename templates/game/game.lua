-- Dodge the rocks. The running game takes up each change.
game {
  title = "Dodge",
  size = { 320, 180 },
  background = "#202030",
  actions = { left = { "left", "a", "pad_left" }, right = { "right", "d", "pad_right" } },

  on_start = function(world)
    world:spawn("hero")
  end,

  on_tick = function(world)
    world.score = world.tick // 60
  end,

  on_draw = function(world, draw)
    draw:text("SCORE " .. world.score, 4, 4)
  end,
}

player "hero" {
  x = 160,
  y = 168,
  color = "#60e0a0",
  edges = "clamp",
  hitboxes = { polygon { 0, -8, 7, 6, -7, 6 } },
  on_tick = function(self, world)
    self.vx = (world:held("right") and 3 or 0) - (world:held("left") and 3 or 0)
  end,
}

obstacle "rock" {
  color = "#e08060",
  hitboxes = { circle(0, 0, 8) },
  vy = 2,
  spawn = { x = range(0, 320), y = -10 },
}

spawner "sky" { layer = "obstacle", every = 15 }

sound "crash" { wave = "noise", pitch = 900, to = 100, ticks = 20 }

collide("player", "obstacle", {
  on_hit = function(_, _, world)
    world:play("crash")
    world:game_over()
  end,
})
