-- Lamps that wander among pillars, all on the screen.
local rows = {}
for row = 1, 22 do
  rows[row] = (row % 3 == 0 and "..#." or "...."):rep(10)
end
tilemap "hall" { rows = rows, legend = { ["#"] = { solid = true, color = "gray" } } }

game {
  size = { 640, 352 },
  map = "hall",
  ambient = "#112",
  on_start = function(world)
    for _ = 1, 50 do
      world:spawn("lamp", { x = math.random(640), y = math.random(352), motion = { direction = math.random(360) } })
    end
  end,
}

entity "lamp" { edges = "bounce", motion = { speed = 1 }, light = { radius = 68, color = "#fc8", shadows = "solid" } }
