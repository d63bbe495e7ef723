-- Ground, mesas, clouds and the night sky. None of it collides.
local score = require "score"

local scenery = {}

local TILE = 600
local TILES = 3

---@param self moonbox.Entity
---@param step number
---@return boolean recycled
local function scroll(self, step)
  local x = self.x - step
  if x > -TILE then
    self.x = x
    return false
  end
  self:teleport(x + TILES * TILE, self.y)
  return true
end

entity "ground" {
  layer = "scenery",
  y = 127,
  z = -1,
  edges = "none",
  sprite = {
    image = "ground.png",
    frame = { TILE, 23 },
    animations = { flat = { frames = { 1 } }, bumpy = { frames = { 2 } } },
  },
  on_tick = function(self, world)
    if scroll(self, math.floor(world.speed)) then
      self.pose = math.random(2) == 1 and "flat" or "bumpy"
    end
  end,
}

entity "cloud" {
  layer = "scenery",
  z = -2,
  vx = -1,
  sprite = { image = "cloud.png" },
  state = { gap = 0 },
  spawn = { x = 600, y = range(30, 71) },
}

spawner "sky" {
  layer = "scenery",
  limit = 6,
  ready = function(world, last)
    return not last or (last.x < world.width - last.gap and math.random(2) == 1)
  end,
  place = function(self)
    self.gap = math.random(100, 400)
  end,
}

-- Night inverts every colour, so what should shine is drawn dark.
sprite "mesas" { image = "mesas.png" }
sprite "moon" { image = "moon.png", frame = { 40, 40 } }
sprite "star" {
  palette = { ["#"] = "#101030" },
  pixels = [[
    ..#..
    ..#..
    #####
    ..#..
    ..#..
  ]],
}

---@param world moonbox.World
function scenery.start(world)
  for tile = 0, TILES - 1 do
    world:spawn("ground", { x = tile * TILE })
  end
  world:spawn("cloud", { x = 260, y = 40 })
end

---The far background follows from the tick and the distance, so it needs no state.
---@param world moonbox.World
---@param draw moonbox.Draw
function scenery.draw_sky(world, draw)
  for x = -(world.distance / 16 % TILE), world.width, TILE do
    draw:sprite("mesas", x, 86, { z = -3 })
  end
  if world.night == 0 then
    return
  end
  local nights = world.milestone // 700
  local alpha = 0.035 * math.min(world.night, score.NIGHT_TICKS - world.night)
  local drifted = nights * score.NIGHT_TICKS - world.night
  draw:sprite("moon", (590 - drifted * 0.25) % 640 - 40, 30, { z = -4, alpha = alpha, frame = nights % 7 + 1 })
  for i = 1, 6 do
    draw:sprite("star", (i * 107 - drifted * 0.3) % 620 - 20, (i * 41 + nights * 17) % 70, { z = -5, alpha = alpha })
  end
  draw:invert()
end

return scenery
