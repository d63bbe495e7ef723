test("two shots bring a wasp down", function(t)
  local wasp = t.world:spawn("wasp", { x = 16, y = 30 })
  for _ = 1, 2 do
    assert(wasp.alive)
    t.world:spawn("shot", { x = wasp.x, y = wasp.y + 3 })
    t:step(3)
  end
  assert(not wasp.alive and t.world.score == 25)
end)
