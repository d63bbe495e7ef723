obstacle "post" { y = 110, hitboxes = { box(0, 0, 8, 30) }, spawn = { group_speed = 0, weight = 0.5 } }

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
