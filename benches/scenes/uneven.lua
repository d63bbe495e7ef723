-- Circles that are not spread evenly. The benchmark puts a scene's name in place of the one here.
local SCENES = {
  -- Bullets and targets in twelve heaps.
  clusters = { size = 2048, heaps = 12, kinds = { { "bullet", 100000, 2 }, { "enemy", 200, 8 } } },
  -- Each against all, from dust to boulders.
  mixed = { size = 2048, kinds = { { "enemy", 19000, 1 }, { "enemy", 980, 6 }, { "enemy", 20, 90 } } },
  -- An LED panel that is full of bullets.
  tiny = { size = 64, kinds = { { "bullet", 20000, 0.25 }, { "enemy", 20, 2 } } },
}
local scene = SCENES["clusters"]

for index, kind in ipairs(scene.kinds) do
  entity("circle" .. index) { layer = kind[1], edges = "wrap", hitboxes = { circle(0, 0, kind[3]) } }
end
collide(scene.kinds[1][1], "enemy", { swept = false })

---@param seed integer
---@return number
local function place(seed)
  if not scene.heaps then
    return math.random() * scene.size
  end
  return (seed * 0.618 % 1 * 0.8 + 0.1) * scene.size + (math.random() - math.random()) * 150
end

game {
  size = { scene.size, scene.size },
  on_start = function(world)
    local pace = scene.heaps and 0.2 or 2
    for index, kind in ipairs(scene.kinds) do
      for i = 1, kind[2] do
        local heap = i % (scene.heaps or 1)
        local vx, vy = (math.random() * 2 - 1) * pace, (math.random() * 2 - 1) * pace
        world:spawn("circle" .. index, { x = place(heap), y = place(heap * heap + 3), vx = vx, vy = vy })
      end
    end
  end,
}
