-- moonbox test shooter
local function is_hit(t, kind, dx, dy)
  local enemy = t.world:spawn(kind, { x = 16, y = 30, vy = 0, hp = 1000 })
  local shot = t.world:spawn("shot", { x = 16 + dx, y = 30 + dy, vy = 0 })
  t:step()
  local hit = enemy.hp < 1000
  assert(enemy.hp == (hit and 960 or 1000) and shot.alive ~= hit)
  enemy:remove()
  if shot.alive then
    shot:remove()
  end
  for other in t.world:each("enemy") do
    other:remove()
  end
  return hit
end

test("each enemy is hit in its own region and nowhere else", function(t)
  t.world:first("ship").safe = 1e6
  for kind, radius in pairs { scout = 1.8, fighter = 2.8, boss = 2.8 } do
    for dx = -6, 6, 0.5 do
      for dy = -3.25, 3.25, 0.25 do
        local on_wing = kind == "boss" and dy == 0 and math.abs(dx) <= 5
        local wanted = on_wing or dx * dx + dy * dy < radius * radius
        assert(is_hit(t, kind, dx, dy) == wanted, ("%s at %g, %g"):format(kind, dx, dy))
      end
    end
  end
end)

test("no speed takes a shot through the wing", function(t)
  for _, speed in ipairs { 1.5, 40, 4000 } do
    local boss = t.world:spawn("boss", { x = 16, y = 30 })
    t.world:spawn("shot", { x = 20.5, y = 30.7, vy = -speed })
    t:step()
    assert(boss.hp == 1560)
    boss:remove()
  end
end)

test("a hit costs one life whatever its damage, and then the ship is safe for a moment", function(t)
  local ship = t.world:first("ship")
  for _ = 1, 3 do
    t.world:spawn("bolt", { x = ship.x, y = ship.y, damage = 500 })
    t:step()
  end
  assert(ship.lives == 2)
end)

test("player two joins by firing, keeps an own score, and plays on alone", function(t)
  local world = t.world
  t:press("fire", 2)
  t:step()
  world:spawn("scout", { x = 8, y = 45 })
  t:step(20)
  assert(world:count("ship") == 2 and world.scores[1] == 0 and world.scores[2] == 10)
  for ship in world:each("ship") do
    assert(not world.over)
    ship.lives, ship.safe, ship.shield = 1, 0, false
    world:spawn("bolt", { x = ship.x, y = ship.y })
    t:step()
  end
  assert(world.over)
end)

test("the boss has a second phase, and its death brings the next round", function(t)
  local world = t.world
  world:first("ship").safe = 1e6
  while not world:first("boss") do
    t:step(10)
  end
  local boss = world:first("boss")
  t:step(300)
  assert(boss.pose == "default")
  boss.hp = boss.hp / 2
  t:step(2)
  assert(boss.pose == "angry")
  boss.hp = 0
  t:step(70)
  assert(world.round == 2)
end)

test("an enemy that has damage is not spent by a shot", function(t)
  local fighter = t.world:spawn("fighter", { x = 16, y = 30, hp = 100, damage = 40 })
  t.world:spawn("shot", { x = 16, y = 31 })
  t:step()
  assert(fighter.alive and fighter.hp == 60)
end)
