-- What Storm offers a mod: local storm = require "storm:offers"
local offers = {}

local bonus = 0
local quiet_until = 0

---Adds to the score, which is otherwise only the time.
---@param points integer
function offers.add_points(points)
  bonus = bonus + points
end

---@param world moonbox.World
---@return integer
function offers.score(world)
  return world.tick // 6 + bonus
end

---Has the eye send no flowers for so many ticks.
---@param world moonbox.World
---@param ticks integer
function offers.quiet(world, ticks)
  quiet_until = math.max(quiet_until, world.tick + ticks)
end

---@param world moonbox.World
---@return boolean
function offers.is_quiet(world)
  return world.tick < quiet_until
end

---Removes the bullets in a circle.
---@param world moonbox.World
---@param x number
---@param y number
---@param radius number
function offers.clear(world, x, y, radius)
  for _, bullet in ipairs(world:query(circle(x, y, radius), "bullet")) do
    bullet:remove()
  end
end

offers.say = require "lib.say"

return offers
