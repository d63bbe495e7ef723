-- 10,000 entities that each do one thing on every tick, as a step or in a callback.
local WAY = "set"
-- With more than one, types take turns.
local TYPES = 1

local ways = {
  nothing = {},
  empty_callback = { on_tick = function() end },
  set = { timeline = loop { set { vx = 1, vy = 0.5, heat = 3 } } },
  set_callback = {
    on_tick = function(self)
      self.vx = 1
      self.vy = 0.5
      self.heat = 3
    end,
  },
  aim = { timeline = loop { aim("ship", { speed = 0.5 }) } },
  aim_callback = {
    on_tick = function(self, world)
      local ship = world:nearest(self.x, self.y, "ship")
      self.motion.direction = math.deg(math.atan(ship.y - self.y, ship.x - self.x))
      self.motion.speed = 0.5
    end,
  },
  tween = { timeline = { tween({ alpha = 0, angle = 90 }, 1000, "out") } },
  tween_callback = {
    on_tick = function(self)
      local time = math.min(self.age / 1000, 1)
      local share = time * (2 - time)
      self.alpha = 1 - share
      self.angle = 90 * share
    end,
  },
}

for number = 1, TYPES do
  enemy("dot" .. number) {
    edges = "none",
    state = { heat = 0 },
    timeline = ways[WAY].timeline,
    on_tick = ways[WAY].on_tick,
  }
end
player "ship" { x = 320, y = 300 }

game {
  on_start = function(world)
    world:spawn("ship")
    for i = 1, 10000 do
      world:spawn("dot" .. i % TYPES + 1, { x = i % 640, y = i % 100 })
    end
  end,
}
