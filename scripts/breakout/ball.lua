-- The ball waits on the paddle, flies, bounces, and costs a life when it leaves.
local offers = require "offers"

local TOP_SPEED = 6

sound "bounce" { wave = "square", pitch = 330, ticks = 4, volume = 0.25 }
sound "brick" { wave = "square", pitch = 660, to = 880, ticks = 5, volume = 0.25 }
sound "lost" { wave = "saw", pitch = 260, to = 60, ticks = 30 }

entity "ball" {
  z = 1,
  hitboxes = { circle(0, 0, 3) },

  on_spawn = function(self, world)
    if self.vy == 0 then
      self:attach(world:first("paddle"), 0, -7)
    end
  end,

  timeline = {
    wait_until(function(self, world)
      return self.vy ~= 0 or self.age >= 120 or world:pressed("serve")
    end),
    function(self, world)
      if self.vy == 0 then
        self:detach()
        self.motion = { speed = math.min(1.8 + 0.4 * world.level, TOP_SPEED), direction = math.random(-120, -60) }
      end
    end,
  },

  on_remove = function(self, world, reason)
    if reason == "edge" and not offers.is_spare(self) then
      world.lives = world.lives - 1
      world:play("lost")
      if world.lives == 0 then
        world:game_over()
      else
        world:spawn("ball")
      end
    end
  end,
}

collide("ball", "solid", {
  on_hit = function(ball, solid, world, contact)
    ball:stop_at(contact)
    local inward = math.min(ball.vx * contact.nx + ball.vy * contact.ny, 0)
    local vx, vy = ball.vx - 2 * inward * contact.nx, ball.vy - 2 * inward * contact.ny
    -- A corner can send it off level, and then it would never come down.
    ball.vx, ball.vy = vx, math.abs(vy) >= 0.4 and vy or (contact.ny < 0 and -0.4 or 0.4)
    if solid.type == "brick" then
      solid:remove()
      world.score = world.score + 10
    end
    world:play(solid.type == "brick" and "brick" or "bounce")
  end,
})

collide("ball", "player", {
  before = function(ball)
    return ball.vy > 0
  end,
  on_hit = function(ball, paddle, world, contact)
    ball:stop_at(contact)
    -- The further from the middle it lands, the flatter it leaves.
    local aside = math.max(-1, math.min((ball.x - paddle.x) / 21, 1))
    ball.motion = { speed = math.min(ball.motion.speed + 0.05, TOP_SPEED), direction = -90 + 60 * aside }
    world:play("bounce")
  end,
})
