-- 2,000 circles in a heap, where each touches several others.
local HOOK = function() end

enemy "bat" { edges = "none", hitboxes = { circle(0, 0, 5) } }
collide("enemy", "enemy", { swept = false, on_hit = HOOK })

game {
  size = { 640, 360 },
  on_start = function(world)
    for i = 1, 2000 do
      local angle, radius = i * 2.39996, 3.2 * math.sqrt(i)
      world:spawn("bat", { x = 320 + radius * math.cos(angle), y = 180 + radius * math.sin(angle) })
    end
  end,
}
