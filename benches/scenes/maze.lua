-- Bodies that wander through a maze of tiles. peers/maze_bump.lua runs this very file on bump.lua.
local SIDE = 64
local BODY = box(0, 0, 10, 10)

local seed = 1
local function draw()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end

local rows = {}
for row = 1, SIDE do
  local cells = {}
  for column = 1, SIDE do
    local is_on_a_line = row % 3 == 1 or column % 3 == 1
    local is_at_the_border = row == 1 or row == SIDE or column == 1 or column == SIDE
    cells[column] = (is_at_the_border or is_on_a_line and draw() < 0.6) and "#" or "."
  end
  rows[row] = table.concat(cells)
end
tilemap "maze" { rows = rows, legend = { ["#"] = { solid = true } } }

entity "wanderer" {
  hitboxes = { BODY },
  state = { t = 0, east = 0, south = 0 },
  on_tick = function(self)
    self.t = self.t + 1
    if self.t % 50 == 0 then
      self.east, self.south = -self.south, self.east
    end
    self.vx, self.vy = self.east, self.south
  end,
}
collide("wanderer", "solid", { respond = "slide", max_slope = 0 })

game {
  map = "maze",
  on_start = function(world)
    for i = 1, 2000 do
      local x, y = 27 + 48 * math.floor(draw() * 21), 27 + 48 * math.floor(draw() * 21)
      world:spawn("wanderer", { x = x, y = y, t = i, east = 4 * draw() - 2, south = 4 * draw() - 2 })
    end
  end,
}
