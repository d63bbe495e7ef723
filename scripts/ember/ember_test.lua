local ARMED = { sword = true, lantern = true, hearts = 5 }

local function tap(t, action)
  t:press(action)
  t:step()
  t:release(action)
  t:step()
end

local function put_hero(t, x, y, aim)
  local hero = t.world:first("hero")
  hero:teleport(x, y)
  hero.aim = aim
  return hero
end

test("the elder gives the sword to one who says yes", { scene = "village" }, function(t)
  local elder = t.world:first("elder")
  put_hero(t, elder.x + 14, elder.y, 180)
  for _ = 1, 60 do
    tap(t, t.world.scene == "answers" and "menu_select" or "use")
    if t.world.saved.sword then
      break
    end
  end
  assert(t.world.saved.sword and t.world.saved.hearts == 5)
end)

test("a bush that is cut stays cut", { scene = "village", saved = ARMED }, function(t)
  local bush = t.world:first("bush")
  put_hero(t, bush.x - 14, bush.y - 2, 0)
  tap(t, "use")
  t:step(20)
  local left = t.world:count("bush")
  assert(left < 2)
  t.world:go("village")
  t:step()
  assert(t.world:count("bush") == left)
end)

test("a thornling finds its way round the pond", { scene = "wood", saved = ARMED }, function(t)
  for foe in t.world:each("enemy") do
    foe:remove()
  end
  put_hero(t, 152, 138, 0)
  t.world:spawn("thornling", { x = 152, y = 68 })
  t:step(330)
  assert(t.world.health < 3)
end)

test("the gate opens once both braziers burn", { scene = "cave", saved = ARMED }, function(t)
  for foe in t.world:each("enemy") do
    foe:remove()
  end
  for brazier in t.world:each("brazier") do
    assert(t.world:count("gate") == 1)
    put_hero(t, brazier.x - 14, brazier.y, 0)
    tap(t, "use")
    t:step(100)
  end
  assert(t.world:count("gate") == 0 and t.world.camera.follow == "hero")
end)
