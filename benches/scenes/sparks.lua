-- 50,000 sparks in the air, as particles or as plain bullets.
local AS_PARTICLES = true

particles "spark" { count = 500, speed = range(0.2, 1.5), lifetime = 100, fade = false }
bullet "spark" { lifetime = 100, hitboxes = { box(-1, -1, 2, 2) } }

game {
  size = { 640, 360 },
  on_start = function(world)
    world:spawn("fountain")
  end,
}

entity "fountain" {
  x = 320,
  y = 180,
  on_tick = function(self, world)
    if AS_PARTICLES then
      world:burst("spark", self.x, self.y)
    else
      self:fire("spark", { count = 500, spread = 360, speed = 0.2 + 1.3 * math.random() })
    end
  end,
}
