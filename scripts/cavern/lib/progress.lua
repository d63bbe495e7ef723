-- What "Continue" brings back.
local route = require "lib.route"

local progress = {}

---Call as the hero leaves for the next level, or for the ending.
---@param world moonbox.World
---@param next_scene string
function progress.pass_door(world, next_scene)
  local saved = world.saved
  saved.level = next_scene == "ending" and "cave" or next_scene
  saved.coins = world.coins
  saved.score = world.score
  saved.mishaps = world.all_counted and world.mishaps
end

---A mishap is stored at once, so that quitting does not undo it.
---@param world moonbox.World
function progress.add_mishap(world)
  world.mishaps = world.mishaps + 1
  -- A new game leaves the old one alone until its first door.
  if route.is_same(world.saved.level, world.scene) then
    world.saved.mishaps = world.all_counted and world.mishaps
  end
end

---@param world moonbox.World
function progress.continue(world)
  local saved = world.saved
  world.coins = saved.coins
  world.score = saved.score
  world.mishaps = saved.mishaps or 0
  world.all_counted = saved.mishaps ~= false
  -- The level may be that of a mod which is now switched off.
  if not pcall(world.go, world, saved.level) then
    world:go("cave")
  end
end

---@param world moonbox.World
function progress.set_record(world)
  if world.all_counted then
    world.saved.fewest_mishaps = math.min(world.saved.fewest_mishaps or world.mishaps, world.mishaps)
  end
end

return progress
