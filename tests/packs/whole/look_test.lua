local function is_at(world, x, y, name)
  return #world:query(point(x, y), name) == 1
end

test("scale acts on hitboxes, evenly or not", function(t)
  local ball = t.world:spawn("ball", { x = 100, y = 100, scale = 4 })
  assert(is_at(t.world, 119, 100, "ball") and not is_at(t.world, 121, 100, "ball") and ball.width == 40)
  ball.scale_y = 0.25
  assert(is_at(t.world, 119, 100, "ball") and is_at(t.world, 100, 104, "ball"))
  assert(not is_at(t.world, 100, 106, "ball") and not is_at(t.world, 118, 104, "ball"))
  ball.angle = 90
  assert(is_at(t.world, 100, 119, "ball") and not is_at(t.world, 106, 100, "ball"))
end)

test("flip_y mirrors about the middle, and a negative scale about the position", function(t)
  local flag = t.world:spawn("flag", { x = 100, y = 100, flip_y = true })
  assert(is_at(t.world, 108, 109, "flag") and not is_at(t.world, 108, 101, "flag"))
  flag.flip_y, flag.scale_x = false, -2
  assert(is_at(t.world, 82, 101, "flag") and not is_at(t.world, 108, 101, "flag"))
end)

test("what is scaled slides and is stood on at its real size", function(t)
  t.world:spawn("floor", { y = 100, scale_x = 3 })
  local crate = t.world:spawn("crate", { x = 250, y = 0, scale = 2 })
  t:step(40)
  assert(crate.y == 80 and crate.on_floor)
end)

test("a trail hits along its whole length, as one entity", function(t)
  local laser = t.world:spawn("laser", { y = 50 })
  t:step(20)
  local target = t.world:spawn("target", { x = 70, y = 54 })
  local behind = t.world:spawn("target", { x = 40, y = 50 })
  assert(t.world:touching(laser, target) and t.world:raycast(60, 0, 60, 99, "laser") == laser)
  t:step(3)
  assert(#t.world.hits == 3 and target.hp == 9 and behind.hp == 10)
  laser:teleport(500, 50)
  t:step()
  assert(not is_at(t.world, 300, 50, "laser") and not is_at(t.world, 110, 50, "laser"))
end)

test("an entity stays until its trail has left the world", function(t)
  local laser = t.world:spawn("laser", { x = 1990, y = 50 })
  t:step(8)
  assert(laser.alive)
  t:step(8)
  assert(not laser.alive)
end)

test("a tween takes its ticks, and ends exactly", function(t)
  local fader = t.world:spawn("fader")
  t:step(2)
  assert(fader.x == 5 and fader.scale == 2 and fader.power == 50 and fader.color:sub(1, 7) == "#808080")
  t:step(2)
  assert(fader.x == 10 and fader.motion.spin == 4 and fader.z == 0)
  t:step()
  assert(fader.z == 1)
end)
