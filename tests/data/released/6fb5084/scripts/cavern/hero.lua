local RUN, JUMP = 1.7, -5.5
-- A jump still counts this many ticks after leaving a ledge, and when pressed this many before landing.
local GRACE = 6

player "hero" {
  z = 2,
  sprite = "hero",
  hitboxes = { box(3, 2, 10, 14) },
  motion = { gravity = 0.28, max_fall = 5 },
  state = { grounded = 0, eager = 0, jumping = false },
  on_tick = function(self, world)
    local way = (world:held("right") and 1 or 0) - (world:held("left") and 1 or 0)
    self.vx = self.vx + math.max(-0.34, math.min(way * RUN - self.vx, 0.34))
    self.grounded = self.on_floor and GRACE or math.max(self.grounded - 1, 0)
    self.eager = world:pressed("jump") and GRACE or math.max(self.eager - 1, 0)
    if self.grounded > 0 and self.eager > 0 then
      self.vy, self.grounded, self.eager, self.jumping = JUMP, 0, 0, true
      world:play("jump")
    elseif self.jumping and (self.vy >= 0 or not world:held("jump")) then
      self.vy, self.jumping = math.max(self.vy, JUMP / 3), false
    elseif world:pressed("down") then
      self:drop()
    end
    self.flip_x = way < 0 or (way == 0 and self.flip_x)
    self.pose = not self.on_floor and "leap" or way ~= 0 and "run" or "default"
  end,
}

collide("hero", "solid", { respond = "slide" })
