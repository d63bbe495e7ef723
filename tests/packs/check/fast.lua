-- It grows with the speed.
obstacle "riser" {
  y = 110,
  hitboxes = { box(0, 0, 12, 200) },
  spawn = { gap = 300 },
  on_spawn = function(self, world)
    self.y = world.speed > 12 and 20 or 110
  end,
}
