local GAP = 40

game {
  size = { 160, 120 },
  actions = { flap = "space" },
  check = { ticks = 300 },
  on_start = function(world)
    world:spawn("bird")
  end,
}

player "bird" {
  x = 30,
  y = 60,
  motion = { gravity = 0.15 },
  hitboxes = { circle(0, 0, 4) },
  on_tick = function(self, world)
    self.vy = world:pressed("flap") and -2.3 or self.vy
    if self.y < 0 or self.y > 120 then
      world:game_over()
    end
  end,
}

obstacle "pipe" {
  vx = -1.3,
  hitboxes = { box(0, -120 - GAP / 2, 16, 120), box(0, GAP / 2, 16, 120) },
  spawn = { x = 165, y = 60 },
}
spawner "pipes" { layer = "obstacle", every = 90 }

collide("player", "obstacle", {
  on_hit = function(_, _, world)
    world:game_over()
  end,
})
