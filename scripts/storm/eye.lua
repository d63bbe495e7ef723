-- The eye of the storm. Its flowers grow denser for a minute, and always leave gaps between their petals.
local offers = require "offers"

local HUES = { "#ff4f9a", "#ff9e4f", "#ffe36e", "#5fd4ff", "#8f7bff", "#e06bff" }

-- A type for each colour, so that no bullet needs more than its position and velocity.
for hue, color in ipairs(HUES) do
  bullet("seed" .. hue) {
    color = color,
    blend = "add",
    hitboxes = { point(0, 0) },
    skin = {
      origin = "center",
      palette = { o = color .. "48", ["#"] = color .. "c0", w = "#ffffff" },
      pixels = [[
        .ooo.
        o###o
        o#w#o
        o###o
        .ooo.
      ]],
    },
    accept = { "missed-hit" }, -- Only the white middle hits.
  }
end

bullet "comet" {
  z = 1,
  color = "#ffffff",
  hitboxes = { circle(0, 0, 3) },
  motion = { turn = 0.12, accel = 0.004, max_speed = 1.6 },
}

-- A laser that curves. All of its ribbon hits.
bullet "eye_streamer" {
  z = 1,
  color = "#5fd4ff",
  blend = "add",
  hitboxes = { circle(0, 0, 2) },
  trail = { ticks = 45, width = 3 },
  motion = { speed = 1.8, turn = 1.4 },
  timeline = tween({ motion = { turn = 0 } }, 150),
}

---@param world moonbox.World
---@return number # From 0 at the start to 1 after a minute.
local function fury(world)
  return math.min(world.tick / 3600, 1)
end

---A ring of petals, each a few nested arcs. Bullets nearer the middle of an arc are faster, so it bulges.
---@param self moonbox.Entity
---@param world moonbox.World
---@param i integer
local function flower(self, world, i)
  if offers.is_quiet(world) then
    return
  end
  local petals = 6 + i // 8 % 4
  local arcs, steps = 2 + math.floor(4 * fury(world)), 16 + math.floor(44 * fury(world))
  for arc = 1, arcs do
    local kind = "seed" .. (i + arc // 3) % #HUES + 1
    for step = 0, steps do
      local along = step / steps
      self:fire(kind, {
        count = petals,
        spread = 360,
        direction = i * 17 + along * 200 / petals,
        speed = 0.42 + 0.075 * math.sin(along * math.pi) * (2 * arc / (arcs + 1) - 0.7),
      })
    end
  end
end

entity "eye" {
  x = 320,
  y = 150,
  z = 1,
  timeline = together {
    loop { flower, wait(55) },
    { wait(600), loop { fire("comet", { count = 9, spread = 360, speed = 0.3, aim = "player" }), wait(150) } },
    { wait(300), loop { fire("eye_streamer", { count = 5, spread = 360, direction = range(0, 72) }), wait(420) } },
  },
  on_draw = function(self, world, draw)
    local pulse = math.sin(world.tick / 9)
    for ring = 1, 4 do
      draw:circle(self.x, self.y, 10 + 5 * ring + pulse, { color = "#8f7bff18", blend = "add" })
    end
    draw:circle(self.x, self.y, 11 + pulse, { color = "#8f7bff", fill = false, width = 2 })
    draw:circle(self.x, self.y, 5 - pulse)
    offers.say(draw, "The eye", "“Come closer, little moth. It’s so calm in here…”", self.age - 30)
  end,
}
