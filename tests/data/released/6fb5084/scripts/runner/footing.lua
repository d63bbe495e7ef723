-- What the dino stands on: the ground, a mod's platform, or nothing at all over a mod's pit.
local offers = require "offers"

local footing = {}

local DINO_HEIGHT = 47
local HEEL = 8
local TOE = 36
local MIDDLE_OF_FEET = 18
local SUNK = 12

---The dino's `y` on the ground.
footing.GROUND = offers.GROUND - DINO_HEIGHT

---The `y` at which the dino would come to rest if it fell straight down.
---@param dino moonbox.Entity
---@param world moonbox.World
---@return number
function footing.below(dino, world)
  local rest = footing.GROUND
  for platform in world:each(offers.PLATFORM) do
    local on_top = platform.y - DINO_HEIGHT
    local is_over_it = platform.x < dino.x + TOE and dino.x + HEEL < platform.x + platform.width
    -- A platform that moves may have come up to meet it.
    if is_over_it and dino.y <= on_top + math.abs(platform.vy) + 1 then
      rest = math.min(rest, on_top)
    end
  end
  return rest
end

collide("player", offers.PIT, {
  swept = false,
  before = function(dino, pit)
    local feet = dino.x + MIDDLE_OF_FEET
    return dino.y >= footing.GROUND and pit.x <= feet and feet <= pit.x + pit.width
  end,
  on_hit = function(dino, _, world)
    dino.pose = "crashed"
    dino.y = dino.y + SUNK
    world:play("crash")
    world:game_over()
  end,
})

return footing
