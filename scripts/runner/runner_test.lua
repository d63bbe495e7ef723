-- moonbox test runner
test("running into a cactus ends the run", function(t)
  t.world:spawn("cactus_small", { x = 200 })
  t:step(40)
  assert(t.world.over)
  assert(t.world:first("dino").pose == "crashed")
end)

test("a jump clears a group of three", function(t)
  local group = t.world:spawn("cactus_small", { x = 150, size = 3 })
  assert(group.width == 51)
  t:press("jump")
  t:step(40)
  assert(not t.world.over)
end)

test("ducking passes under a pterodactyl at 75, but not at 100", function(t)
  t.world:spawn("pterodactyl", { x = 150, y = 75 })
  t:press("duck")
  t:step(40)
  assert(not t.world.over)
  t.world:spawn("pterodactyl", { x = 150, y = 100 })
  t:step(40)
  assert(t.world.over)
end)

test("a speed drop lands ducking", function(t)
  t:press("jump")
  t:step(8)
  t:press("duck")
  t:step(10)
  assert(t.world:first("dino").pose == "ducking")
end)

test("speed, score and night keep to the classic schedule", function(t)
  local world = t.world
  local function run_to(tick)
    while world.tick < tick do
      for obstacle in world:each("obstacle") do
        obstacle:remove()
      end
      t:step()
    end
  end
  for _, row in ipairs { { 999, 7, 162 }, { 2499, 8.5, 453 } } do
    run_to(row[1])
    assert(math.abs(world.speed - row[2]) < 1e-9 and world.score == row[3])
  end
  run_to(3589)
  assert(world.night == 0)
  run_to(3590)
  assert(world.night == 721 and world.flash > 0)
  run_to(7000)
  assert(world.score == 1663)
  run_to(7100)
  assert(math.abs(world.speed - 13.001) < 1e-9)
end)
