-- What the runner offers a mod: local runner = require "runner:offers"
local offers = {}

---The line that the dino and the cacti stand on.
offers.GROUND = 140

---The layer of what the dino can land on. It lands on an entity's top edge, and passes it from below and the side.
offers.PLATFORM = "runner:platform"

---The layer of holes in the ground. Their hitbox must reach up to `PIT_TOP`, where the dino's feet are.
offers.PIT = "runner:pit"
offers.PIT_TOP = 135

---The layer of what the dino can collect. It scrolls, and a touch calls the entity's `on_hit` and removes it.
offers.PRIZE = "runner:prize"

-- All that these offers must remember is in an entity that comes with the first use of one. So the classic game's world
-- has nothing of them, and its old replays still match. The names are long so that no mod has them already.
entity "runner_extras" {
  edges = "none",
  state = {
    runner_bonus = 0,
    runner_air_jumps = 0,
    runner_air_jumps_used = 0,
    runner_quiet_until = 0,
    runner_is_on_platform = false,
  },
}

---For the runner's own files.
---@param world moonbox.World
---@return moonbox.Entity
function offers.extras(world)
  return world:first("runner_extras") or world:spawn("runner_extras")
end

---Adds to the score, which is otherwise only the distance.
---@param world moonbox.World
---@param points integer
function offers.add_points(world, points)
  local extras = offers.extras(world)
  extras.runner_bonus = extras.runner_bonus + points
end

---Lets the dino jump so many more times before it lands, from now on. A negative number takes them away again.
---@param world moonbox.World
---@param count integer
function offers.add_air_jumps(world, count)
  local extras = offers.extras(world)
  extras.runner_air_jumps = extras.runner_air_jumps + count
end

---As `world:burst`, and the particles stay with the ground.
---@param world moonbox.World
---@param name string
---@param x number
---@param y number
function offers.burst(world, name, x, y)
  world:burst(name, x, y, { vx = -math.floor(world.speed) })
end

---Lets nothing new come down the track for so many ticks.
---@param world moonbox.World
---@param ticks integer
function offers.quiet(world, ticks)
  local extras = offers.extras(world)
  extras.runner_quiet_until = math.max(extras.runner_quiet_until, world.tick + ticks)
end

---@param world moonbox.World
---@return boolean
function offers.is_quiet(world)
  local extras = world:first("runner_extras")
  return extras ~= nil and world.tick < extras.runner_quiet_until
end

return offers
