-- A second wall, and white bricks that free a ball: moonbox play breakout --mod pyramid.lua
local breakout = require "breakout:offers"

breakout.add_level [[
  .....rr.....
  ....oooo....
  ...yywwyy...
  ..gggggggg..
  .bbwbbbbwbb.
]]

patch "brick" {
  on_hit = function(self, _, world)
    if self.color == "#ffffff" then
      breakout.add_ball(world, self.x + 12, self.y + 4)
    end
  end,
}
