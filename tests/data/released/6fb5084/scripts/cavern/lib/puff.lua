particles "puff" { count = 14, speed = range(1, 2.6), drag = 0.12, lifetime = range(12, 22), size = { 3, 1 } }

---A ring of motes around an entity.
---@param world moonbox.World
---@param around moonbox.Entity
---@param color moonbox.Color
return function(world, around, color)
  world:burst("puff", around.x + 8, around.y + 8, { color = color })
end
