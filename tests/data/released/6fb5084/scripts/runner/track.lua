-- Decides which obstacle comes next, how large its group is, and how much room follows it.
local offers = require "offers"
local round = require "lib.round"

spawner "track" {
  layer = "obstacle",
  start = 181,
  max_repeat = 2,
  rule = {
    min_speed = 0, -- It comes from this speed on,
    group_speed = math.huge, -- and in groups of up to three from this one.
    gap = 120,
    drift = 0, -- It is this much faster or slower than the ground. Needs a `drift` in its state.
  },

  ready = function(world, last)
    local has_room = not last or last.x + world.clearance < world.width
    return has_room and not offers.is_quiet(world)
  end,

  allow = function(rule, world)
    return world.speed >= rule.min_speed
  end,

  place = function(self, rule, world)
    local unit = self.width
    local size = world.speed >= rule.group_speed and math.random(3) or 1
    if not rule.x then
      self.x = world.width + unit
    end
    if rule.drift ~= 0 then
      self.drift = math.random(2) == 1 and rule.drift or -rule.drift
    end
    -- A type with a `size` is a whole group by itself. Any other is repeated.
    if self.size then
      self.size = size
    else
      for i = 1, size - 1 do
        world:spawn(self.type, { x = self.x + i * unit, y = self.y })
      end
    end
    local least = round(unit * size * world.speed + 0.6 * rule.gap)
    world.clearance = unit * size + math.random(least, round(1.5 * least))
  end,
}
