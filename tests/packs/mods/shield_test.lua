test("a shield takes one hit", function(t)
  t.world:spawn("shield", { x = 100, y = 115 })
  local first = t.world:spawn("cactus_small", { x = 160 })
  t:step(25)
  assert(not t.world.over and not first.alive and not t.world:first("dino").shielded)
  t.world:spawn("cactus_small", { x = 160 })
  t:step(25)
  assert(t.world.over)
end)

test("`shield` comes by itself", function(t)
  local dino = t.world:first("dino")
  while t.world:count("shield") == 0 do
    assert(t.world.tick < 40)
    dino.y = -500
    t:step()
  end
end)
