test("a boulder scrolls and ends the run", function(t)
  local boulder = t.world:spawn("boulder", { x = 200 })
  t:step()
  assert(boulder.x == 194 and boulder.width == 24)
  t:step(30)
  assert(t.world.over)
end)

test("`boulder` comes by itself", function(t)
  local dino = t.world:first("dino")
  while t.world:count("boulder") == 0 do
    assert(t.world.tick < 12000)
    dino.y = -500
    t:step()
  end
end)
