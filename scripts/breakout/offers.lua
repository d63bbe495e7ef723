-- What Breakout offers a mod: local breakout = require "breakout:offers"
local offers = {}

local COLORS = { r = "#ef476f", o = "#f78c4b", y = "#ffd166", g = "#06d6a0", b = "#4cc9f0", w = "#ffffff" }
local COLUMNS = 12

---The walls of bricks, which come in turn.
---@type string[]
local levels = {}

---The ids of the balls that cost no life.
---@type table<integer, true>
local spare_balls = {}

---Adds a wall of bricks, after those that there are so far.
---@param rows string Up to twelve letters a row: r, o, y, g, b or w for a brick of that colour, and `.` for none.
function offers.add_level(rows)
  for row in rows:gmatch("%S+") do
    if #row > COLUMNS or row:find("[^roygbw.]") then
      error(("a row has up to %d of r, o, y, g, b, w and `.`, and this one is %s"):format(COLUMNS, row), 2)
    end
  end
  levels[#levels + 1] = rows
end

---For Breakout's own files.
---@param world moonbox.World
function offers.build_level(world)
  local y = 36
  for row in levels[(world.level - 1) % #levels + 1]:gmatch("%S+") do
    for place, letter in row:gmatch("()(%a)") do
      world:spawn("brick", { x = 24 * place - 8, y = y, color = COLORS[letter] })
    end
    y = y + 8
  end
end

---Sends one more ball upward. Losing it costs no life.
---@param world moonbox.World
---@param x number
---@param y number
function offers.add_ball(world, x, y)
  local ball = world:spawn("ball", { x = x, y = y, color = "#4cc9f0", vx = math.random(-15, 15) / 10, vy = -2 })
  spare_balls[ball.id] = true
end

---@param ball moonbox.Entity
---@return boolean
function offers.is_spare(ball)
  return spare_balls[ball.id] == true
end

offers.add_level [[
  rrrrrrrrrrrr
  oooooooooooo
  yyyyyyyyyyyy
  gggggggggggg
  bbbbbbbbbbbb
]]

return offers
