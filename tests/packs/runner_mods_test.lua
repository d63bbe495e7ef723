obstacle "post" { y = 110, hitboxes = { box(0, 0, 8, 30) }, spawn = { group_speed = 0, weight = 0.5 } }

test("a boulder scrolls and ends the run", function(t)
  local boulder = t.world:spawn("boulder", { x = 200 })
  t:step()
  assert(boulder.x == 194 and boulder.width == 24)
  t:step(30)
  assert(t.world.over)
end)

test("a shield takes one hit", function(t)
  t.world:spawn("shield", { x = 100, y = 115 })
  local first = t.world:spawn("cactus_small", { x = 160 })
  t:step(25)
  assert(not t.world.over and not first.alive and not t.world:first("dino").shielded)
  t.world:spawn("cactus_small", { x = 160 })
  t:step(25)
  assert(t.world.over)
end)

test("a trap opens when the dino is near", function(t)
  local trap = t.world:spawn("trap", { x = 300 })
  t:step(4)
  assert(trap.pose == "shut" and trap.height == 6)
  t:step(2)
  assert(trap.pose == "open" and trap.height == 30)
end)

test("every mod's obstacle joins the track, in groups if it asks for them", function(t)
  local seen, most = {}, 0
  for _ = 1, 12000 do
    t.world:first("dino").y = -500
    t:step()
    local spawned = 0
    for obstacle in t.world:each("obstacle") do
      seen[obstacle.type] = true
      spawned = spawned + (obstacle.age == 0 and 1 or 0)
    end
    most = math.max(most, spawned)
  end
  assert(seen.boulder and seen.trap and seen.post and most == 3)
end)
