test("brutes come with the first wave, which lasts until they are gone", function(t)
  local world = t.world
  t:step(5)
  assert(world:count("brute") == 2)
  for chaser in world:each("chaser") do
    chaser:remove()
  end
  t:step(10)
  assert(world.scene ~= "upgrade")
  for brute in world:each("brute") do
    brute:remove()
  end
  t:step(10)
  assert(world.scene == "upgrade")
end)
