test("a gem is worth 25 points, which last", function(t)
  local gem = t.world:spawn("gem", { x = 100, y = 110 })
  t:step(20)
  assert(not gem.alive and t.world.score == 3 + 25)
end)

test("`gem` comes by itself", function(t)
  local dino = t.world:first("dino")
  while t.world:count("gem") == 0 do
    assert(t.world.tick < 70)
    dino.y = -500
    t:step()
  end
end)
