-- The eye of the storm. Its flowers grow denser for a minute, and always leave gaps between their petals.
local HUES = { "#ff4f9a", "#ff9e4f", "#ffe36e", "#5fd4ff", "#8f7bff", "#e06bff" }

-- A type for each colour, so that no bullet needs more than its position and velocity.
for hue, color in ipairs(HUES) do
  bullet("seed" .. hue) { color = color, hitboxes = { point(0, 0) } }
end

bullet "comet" {
  z = 1,
  color = "#ffffff",
  hitboxes = { circle(0, 0, 3) },
  motion = { turn = 0.12, accel = 0.004, max_speed = 1.6 },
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
  },
  on_draw = function(self, world, draw)
    local pulse = math.sin(world.tick / 9)
    draw:circle(self.x, self.y, 11 + pulse, { color = "#8f7bff", fill = false, width = 2 })
    draw:circle(self.x, self.y, 5 - pulse)
  end,
}
