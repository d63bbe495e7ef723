-- moonbox test cavern

local IN_THE_CAVE = { scene = "cave" }

---Puts the hero at rest somewhere.
local function hero_at(t, x, y)
  local hero = t.world:first("hero")
  hero:teleport(x, y)
  hero.vx, hero.vy = 0, 0
  return hero
end

local function height_of_jump(t, held_ticks)
  local hero = hero_at(t, 32, 160)
  t:step(2)
  t:press("jump")
  local highest = hero.y
  for tick = 1, 60 do
    t:step()
    highest = math.min(highest, hero.y)
    if tick == held_ticks then
      t:release("jump")
    end
  end
  return 160 - highest
end

test("a held jump clears three tiles, and a tap much less", IN_THE_CAVE, function(t)
  assert(height_of_jump(t, 2) < 20)
  local height = height_of_jump(t, 50)
  assert(height > 48 and height < 64)
end)

test("the hero runs over the hill and collects what lies on the way", IN_THE_CAVE, function(t)
  t:press("right")
  t:step(125)
  assert(t.world:first("hero").y == 128 and t.world.coins == 3 and t.world.camera.x > 0)
end)

test("a beetle is stomped from above, and hurts from the side", IN_THE_CAVE, function(t)
  local beetle = t.world:first("beetle")
  hero_at(t, beetle.x - 6, beetle.y - 20)
  t:step(20)
  assert(not beetle.alive and t.world.mishaps == 0)
  beetle = t.world:first("beetle")
  hero_at(t, beetle.x - 20, beetle.y)
  t:step(30)
  assert(beetle.alive and t.world.mishaps == 1)
end)

test("spikes send the hero back to the last lantern", IN_THE_CAVE, function(t)
  local lantern = t.world:first("lantern")
  hero_at(t, lantern.x, lantern.y)
  t:step()
  local hero = hero_at(t, 800, 170)
  t:step(30)
  assert(t.world.mishaps == 1 and hero.x == lantern.x and lantern.pose == "lit")
end)

test("each door leads on, and the last to the ending", IN_THE_CAVE, function(t)
  for _, name in ipairs { "cave", "mine", "well" } do
    assert(t.world.scene == name and t.world.saved.level == name)
    local door = t.world:first("door")
    hero_at(t, door.x, door.y)
    t:step()
  end
  t:step(300)
  assert(t.world.won and t.world.saved.fewest_mishaps == 0)
end)

test("the title offers to continue only once a level is done", function(t)
  t:press("menu_select")
  t:step()
  assert(t.world.scene == "cave")
end)

test("the title continues where the player was", { saved = { level = "well" } }, function(t)
  t:press("menu_select")
  t:step()
  assert(t.world.scene == "well")
end)

local function leave_level(t)
  local door = t.world:first("door")
  hero_at(t, door.x, door.y)
  t:step()
end

local IN_THE_MINE = { level = "mine", coins = 4, score = 130, mishaps = 2 }

test("the coins, the score and the mishaps go on after Continue", { saved = IN_THE_MINE }, function(t)
  local world = t.world
  t:press("menu_select")
  t:step()
  assert(world.coins == 4 and world.score == 130 and world.mishaps == 2)
  local beetle = world:spawn("beetle")
  beetle:teleport(world:first("hero").x + 4, world:first("hero").y)
  t:step()
  beetle:remove()
  assert(world.saved.mishaps == 3)
  leave_level(t)
  assert(world.saved.level == "well" and world.saved.coins == 4 and world.saved.score == 210)
  leave_level(t)
  assert(world.saved.fewest_mishaps == 3)
end)

test("a run whose earlier mishaps are not known sets no record", { saved = { level = "well" } }, function(t)
  t:press("menu_select")
  t:step()
  leave_level(t)
  assert(t.world.scene == "ending" and t.world.saved.fewest_mishaps == false)
end)

test("a level that is gone leads to the first", { saved = { level = "volcano" } }, function(t)
  t:press("menu_select")
  t:step()
  assert(t.world.scene == "cave")
end)
