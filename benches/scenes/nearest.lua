-- In a "heap", all stand on one spot and each asks for its neighbour.
-- To "eat", the nearest is removed until none is left.
local JOB = "heap"
local COUNT = 1000

enemy "crumb" { edges = "none" }

game {
  on_tick = function(world)
    local side = JOB == "heap" and 0 or 16 * math.sqrt(COUNT)
    for _ = world:count("crumb") + 1, COUNT do
      world:spawn("crumb", { x = math.random() * side, y = math.random() * side })
    end
    for crumb in world:each("crumb") do
      if JOB == "heap" then
        world:nearest(crumb.x, crumb.y, "crumb", nil, crumb)
      end
    end
    for _ = 1, JOB == "eat" and COUNT or 0 do
      world:nearest(5, 5, "crumb"):remove()
    end
  end,
}
