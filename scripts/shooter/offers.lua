-- What the shooter offers a mod: local shooter = require "shooter:offers"
local offers = {}

local TITLE_TICKS = 90

---The types whose timelines are the added stages, in the order of loading.
---@type string[]
local stages = {}

---Adds a stage to every round, after the boss and the stages that there are so far.
---@param name string Of a new type. It shows as the stage begins, so it has room for eight letters.
---@param steps moonbox.Step[] As in the game's timeline.
function offers.add_stage(name, steps)
  stages[#stages + 1] = entity(name) {
    edges = "none",
    timeline = { wait(TITLE_TICKS), steps, vanish() },
    on_draw = function(self, _, draw)
      if self.age < TITLE_TICKS then
        draw:text(name:upper(), 16, 24, { align = "center", alpha = (TITLE_TICKS - self.age) / 30 })
      end
    end,
  }
end

---For the shooter's own timeline. It waits until each stage has run out of steps.
---@param world moonbox.World
function offers.play_stages(world)
  for _, name in ipairs(stages) do
    local stage = world:spawn(name)
    wait_until(function()
      return not stage.alive
    end)
  end
end

---Adds to a player's score, and to the sum of both.
---@param world moonbox.World
---@param points integer
---@param player? integer The first unless given.
function offers.add_points(world, points, player)
  world.scores[player or 1] = world.scores[player or 1] + points
  world.score = world.score + points
end

---For a step's value, which then grows by a fifth in each round.
---@param speed number
---@return fun(self: any, world: moonbox.World): number
function offers.harder(speed)
  return function(_, world)
    return speed * (1 + 0.2 * (world.round - 1))
  end
end

return offers
