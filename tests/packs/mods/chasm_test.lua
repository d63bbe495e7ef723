test("a chasm swallows a dino that runs or ducks", function(t)
  t.world:spawn("chasm", { x = 160 })
  t:press("duck")
  t:step(25)
  assert(t.world.over and t.world:first("dino").y > 93)
end)

test("a jump clears a chasm", function(t)
  t.world:spawn("chasm", { x = 110 })
  t:press("jump")
  t:step(60)
  assert(not t.world.over)
end)

test("`chasm` comes by itself", function(t)
  local dino = t.world:first("dino")
  while t.world:count("chasm") == 0 do
    assert(t.world.tick < 12000)
    dino.y = -500
    t:step()
  end
end)
