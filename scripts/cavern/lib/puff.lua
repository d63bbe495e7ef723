entity "mote" { z = 3, lifetime = 16, edges = "none", hitboxes = { box(0, 0, 2, 2) }, motion = { drag = 0.12 } }

---A ring of motes around an entity.
---@param world moonbox.World
---@param around moonbox.Entity
---@param color moonbox.Color
return function(world, around, color)
  for direction = 0, 315, 45 do
    local motion = { speed = 2.2, direction = direction }
    world:spawn("mote", { x = around.x + 7, y = around.y + 7, color = color, motion = motion })
  end
end
