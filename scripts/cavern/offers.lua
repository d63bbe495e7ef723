-- What Cavern offers a mod: local cavern = require "cavern:offers"
local level = require "lib.level"
local progress = require "lib.progress"
local puff = require "lib.puff"
local route = require "lib.route"

local offers = {}

---@class cavern.AddedLevel
---@field title string
---@field background? moonbox.Color
---@field pillars? moonbox.Color[] The far ones, then the near.

---Makes the tilemap of this name a level, after those that there are so far.
---@param name string
---@param looks cavern.AddedLevel
function offers.add_level(name, looks)
  route.add(level(name, {
    title = looks.title,
    next = "ending",
    background = looks.background or "#3d5560",
    pillars = looks.pillars or { "#3f5863", "#354857" },
  }))
end

---Puts the hero back at the last lantern.
---@param hero moonbox.Entity
---@param world moonbox.World
function offers.mishap(hero, world)
  puff(world, hero, "#f0524f")
  world:play("ouch")
  world.camera:shake(4, 18)
  progress.add_mishap(world)
  world.score = math.max(world.score - 20, 0)
  hero:teleport(world.home_x, world.home_y)
  hero.vx, hero.vy = 0, 0
end

return offers
