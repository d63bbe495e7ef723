test("nothing comes down the track for six seconds, and then it does again", function(t)
  local world = t.world
  local function arrivals_until(tick)
    local count = 0
    while world.tick < tick do
      world:first("dino").y = -500
      t:step()
      for obstacle in world:each("obstacle") do
        count = count + (obstacle.age == 0 and 1 or 0)
      end
    end
    return count
  end
  assert(arrivals_until(1200) > 0)
  assert(arrivals_until(1400) == 0 and world:count("palm") > 0)
  assert(arrivals_until(1560) == 0)
  assert(arrivals_until(2000) > 0)
end)
