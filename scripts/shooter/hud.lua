-- Stars behind, scores at the top, lives at the bottom.
local colors = require "lib.colors"

---@param points integer
---@return string # Four characters at most, which is half the panel.
local function short(points)
  return points < 10000 and tostring(points) or points // 1000 .. "k"
end

---@param world moonbox.World
---@param draw moonbox.Draw
return function(world, draw)
  for i = 1, 14 do
    local depth = i % 3 + 1
    local y = (i * 29 + world.tick * 0.05 * depth) % world.height
    draw:rect(i * 13 % 32, math.floor(y), 1, 1, { color = "#8090ff", alpha = 0.09 * depth, z = -2 })
  end

  draw:text(short(world.scores[1]), 0, 0, { color = colors[1], alpha = 0.6, z = -1 })
  if world.second_joined then
    draw:text(short(world.scores[2]), 32, 0, { color = colors[2], alpha = 0.6, z = -1, align = "right" })
  elseif world.tick < 300 and world.tick % 60 < 40 and draw:key_name("fire", 2) ~= "" then
    -- The second player joins by firing.
    draw:text("2P", 32, 58, { color = colors[2], alpha = 0.4, z = -1, align = "right" })
  end
  for ship in world:each("ship") do
    for life = 0, ship.lives - 1 do
      draw:rect(ship.player == 1 and 2 * life or 31 - 2 * life, 63, 1, 1, { color = colors[ship.player] })
    end
  end
  if world.banner > 0 then
    draw:text("ROUND\n" .. world.round, 16, 22, { align = "center", alpha = world.banner / 30 })
  end
end
