test("the stage comes after the boss, with its enemies, and then the next round", function(t)
  local world = t.world
  local has_come = false
  while world.round == 1 do
    assert(world.tick < 10000)
    has_come = has_come or (world:count("pincer") == 1 and world:count("scout") > 0)
    for _, layer in ipairs { "enemy", "enemy_bullet" } do
      for it in world:each(layer) do
        it:remove()
      end
    end
    t:step()
  end
  assert(has_come and world:count("pincer") == 0)
end)
