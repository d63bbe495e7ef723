local function begin(t, name)
  local witch = t.world:first("witch")
  witch.phase = name
  t.world:first("moth").safe = 1e6
  t:step(72)
  return witch
end

test("shots take the witch through her phases, and then the storm returns", function(t)
  local witch = begin(t, "petals")
  local moth = t.world:first("moth")
  local phases = {}
  t:press("shoot")
  while witch.alive do
    phases[#phases + (phases[#phases] == witch.phase and 0 or 1)] = witch.phase
    moth:teleport(witch.x, witch.y + 60)
    t:step()
  end
  assert(table.concat(phases, " ") == "petals needles starfall")
  assert(t.world.tick < 3600 and t.world:count("eye") == 1 and t.world:count("bullet") == 0)
end)

test("a needle stops, and then flies at the moth", function(t)
  begin(t, "needles")
  local needle = t.world:spawn("needle", { x = 100, y = 320, vy = -1 })
  t:step(50)
  assert(needle.motion.speed == 0 and needle.y == 275)
  t:step(70)
  assert(needle.motion.speed == 2.4 and needle.angle > -1 and needle.angle < 24)
end)

test("a star splits", function(t)
  begin(t, "starfall")
  local star = t.world:first("star")
  t:step(91)
  assert(not star.alive and t.world:count("shard") == 50)
end)

test("a bullet that passes close grazes once", function(t)
  local moth = t.world:first("moth")
  t:step()
  t.world:spawn("petal", { x = moth.x + 9, y = moth.y - 30, vy = 1 })
  t:step(60)
  assert(t.world.grazes == 1 and moth.lives == 5)
end)

test("a bomb clears the sky, three times", function(t)
  begin(t, "petals")
  for bomb = 1, 4 do
    t:release("bomb")
    t:step(36)
    t:press("bomb")
    t:step()
    assert((t.world:count("bullet") == 0) == (bomb <= 3))
  end
end)
