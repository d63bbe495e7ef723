local function walk_until(t, direction, scene)
  t:tilt("move", 0, direction)
  for _ = 1, 200 do
    t:step()
    if t.world.scene == scene then
      return
    end
  end
  error("it never came to the " .. scene)
end

test("the blue house leads to the cellar, and the cellar back to its door", { scene = "village" }, function(t)
  t.world:first("hero"):teleport(280, 100)
  walk_until(t, -1, "cellar")
  assert(t.world.saved.room == "cellar:cellar" and t.world:count("moth") == 2)
  walk_until(t, 1, "village")
  local hero = t.world:first("hero")
  assert(hero.x == 280 and hero.y == 96)
end)
