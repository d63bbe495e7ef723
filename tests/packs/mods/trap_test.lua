test("a trap opens when the dino is near", function(t)
  local trap = t.world:spawn("trap", { x = 300 })
  t:step(4)
  assert(trap.pose == "shut" and trap.height == 6)
  t:step(2)
  assert(trap.pose == "open" and trap.height == 30)
end)

test("`trap` comes by itself", function(t)
  local dino = t.world:first("dino")
  while t.world:count("trap") == 0 do
    assert(t.world.tick < 12000)
    dino.y = -500
    t:step()
  end
end)
