-- It walks until it meets a wall or the end of its floor, and then turns round.
local SPEED = 0.5

enemy "beetle" {
  z = 1,
  flip_x = true,
  sprite = { image = "beetle.png", frame = { 16, 16 }, animations = { default = { frames = { 1, 2 } } } },
  hitboxes = { box(1, 6, 14, 10) },
  motion = { gravity = 0.28 },
  on_tick = function(self, world)
    local ahead = world:tile(self.x + (self.flip_x and 1 or 15), self.y + 18)
    local is_at_the_end = self.on_floor and not (ahead and ahead.layer == "solid")
    if is_at_the_end or self.on_wall == (self.flip_x and "left" or "right") then
      self.flip_x = not self.flip_x
    end
    self.vx = self.flip_x and -SPEED or SPEED
  end,
}

-- To a beetle, a slope is a wall.
collide("beetle", "solid", { respond = "slide", max_slope = 0 })
