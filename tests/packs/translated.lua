-- Many entities whose callback is translated, with every kind of arithmetic.
entity "dot" {
  edges = "wrap",
  state = { count = 0, mode = "even", value = 0.5 },
  on_tick = function(self, world)
    local beacon = world:first("beacon")
    self.count = (self.count * 31 + self.id ~ world.tick >> 1) % 1009
    self.mode = self.count % 2 == 0 and "even" or "odd"
    self.value = math.abs(self.value - self.x) ^ 0.7 % 2.5 + math.sin(self.y) // 0.25 - math.random()
    if self.mode == "even" then
      self.motion.direction = math.deg(math.atan(beacon.y - self.y, beacon.x - self.x))
      self.motion.speed = math.sqrt(self.count) / 9
    elseif self.count == 7 then
      beacon:teleport(self.x, math.floor(self.y))
    end
  end,
}

entity "beacon" { edges = "wrap", vx = 1.5 }

game {
  on_start = function(world)
    world:spawn("beacon")
    for i = 1, 300 do
      world:spawn("dot", { x = i, y = i % 90 })
    end
  end,
}
