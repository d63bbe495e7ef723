-- A crowd that finds its way through a map of 256 x 256 to one who runs about.
local rows = {}
for row = 1, 256 do
  local cells = {}
  for column = 1, 256 do
    local is_a_wall = (row % 16 == 1 and column % 16 > 3) or (column % 16 == 8 and row % 16 < 10)
    cells[column] = is_a_wall and "#" or "."
  end
  rows[row] = table.concat(cells)
end
tilemap "halls" { rows = rows, legend = { ["#"] = { solid = true } } }

game {
  map = "halls",
  on_start = function(world)
    world:spawn("prey", { x = 2000, y = 2000 })
    while world:count("seeker") < 2000 do
      local x, y = 16 * math.random(255) + 8, 16 * math.random(255) + 8
      if not world:tile(x, y) then
        world:spawn("seeker", { x = x, y = y })
      end
    end
  end,
}

player "prey" { hitboxes = { circle(0, 0, 5) }, motion = { speed = 1.5, turn = 1 } }
enemy "seeker" { hitboxes = { circle(0, 0, 5) }, motion = { speed = 1, seek = { target = "prey" } } }

collide("prey", "solid", { respond = "bounce" })
collide("seeker", "solid", { respond = "slide", max_slope = 0 })
