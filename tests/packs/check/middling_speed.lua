-- Too tall only for a few hundred ticks of each run.
obstacle "wall" {
  hitboxes = { box(0, 0, 20, 140) },
  spawn = { weight = 1e-6 },
  on_spawn = function(self, world)
    self.y = world.speed > 10.3 and world.speed < 10.8 and 0 or 120
  end,
}
