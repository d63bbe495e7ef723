-- The score, its flash at every hundred, and the night that every seven hundred brings.
local round = require "lib.round"

local score = {}

score.NIGHT_TICKS = 721
local FLASH_TICKS = 120

sound "milestone" { wave = "square", notes = "E5 B5", ticks = 6, volume = 0.25 }

---@param world moonbox.World
---@param speed number
function score.advance(world, speed)
  local distance = world.distance + speed
  local extras = world:first("runner_extras")
  local points = round(0.025 * math.ceil(distance)) + (extras and extras.runner_bonus or 0)
  world.distance, world.score = distance, points
  world.flash, world.night = math.max(world.flash - 1, 0), math.max(world.night - 1, 0)
  if points >= world.milestone + 100 then
    world.milestone, world.flash = points // 100 * 100, FLASH_TICKS
    world:play("milestone")
    if world.milestone % 700 == 0 then
      world.night = score.NIGHT_TICKS
    end
  end
end

---@param world moonbox.World
---@param draw moonbox.Draw
function score.draw(world, draw)
  local flashing = world.flash > 0 and not world.over
  if not flashing or (world.flash - 1) % 30 < 15 then
    local shown = flashing and world.milestone or math.floor(world.score)
    draw:text(("%05d"):format(shown), 590, 10, { color = "#5a4028", scale = 2, align = "right" })
  end
  if draw.high_score > 0 then
    local best = ("HI %05d"):format(math.floor(draw.high_score))
    draw:text(best, 506, 10, { color = "#5a4028", scale = 2, align = "right", alpha = 0.6 })
  end
end

return score
