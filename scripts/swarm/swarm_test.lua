-- moonbox test swarm

test("the ship aims at the pointer, wherever the camera is, and a stick takes over", function(t)
  local ship = t.world:first("ship")
  t:tilt("move", 1, 0)
  t:step(30)
  t:tilt("move", 0, 0)
  t:point(240, 20)
  t:step(90)
  assert(ship.x == 540 and math.abs(ship.angle + 90) < 0.1)
  t:tilt("aim", -1, 0)
  t:step(8)
  assert(ship.angle == 180 and t.world:count("shot") == 2)
end)

test("a cleared wave offers upgrades, and a click takes one", function(t)
  t:step(5)
  for chaser in t.world:each("chaser") do
    chaser:remove()
  end
  t:step(2)
  assert(t.world.scene == "upgrade")
  t:point(240, 178)
  t:press("menu_click")
  t:step(2)
  assert(t.world:first("ship").pierces and t.world.wave == 2 and t.world:count("chaser") > 0)
end)

test("the last wave has 2,000 chasers, and beating it wins", function(t)
  t.world.wave = 5
  t:step(100)
  assert(t.world:count("chaser") == 2000)
  for chaser in t.world:each("chaser") do
    chaser:remove()
  end
  t:step()
  assert(t.world.won)
end)
