local function scatter(world, kind, count, speed)
  local list = {}
  for i = 1, count do
    local spread = ({ 400, 400, 400, 12, 1e6 })[i % 5 + 1]
    local velocity = { speed = math.random() * (i % 50 == 0 and 40 or 1) * speed, direction = math.random() * 360 }
    list[i] = world:spawn(kind, { x = math.random() * spread, y = math.random() * spread, motion = velocity })
  end
  return list
end

local function compare(t, firsts, seconds, should_meet)
  local count = 0
  for i, a in ipairs(firsts) do
    for _, b in ipairs(seconds) do
      local met = t.world.met[math.min(a.id, b.id) * 100000 + math.max(a.id, b.id)] or false
      assert(met == (a ~= b and should_meet(a, b)), ("%s and %s"):format(a, b))
      count = count + (met and 1 or 0)
    end
    if i % 50 == 0 then
      t:step(0)
    end
  end
  assert(count > 10)
end

test("at the end of the tick", function(t)
  local world = t.world
  local specks, darts = scatter(world, "speck", 600, 2), scatter(world, "dart", 600, 2)
  local targets = scatter(world, "crab", 30, 2)
  targets[31], targets[32] = scatter(world, "boss", 1, 1)[1], scatter(world, "laser", 1, 1)[1]
  targets[3].flip_x, darts[3].flip_x = true, true
  t:step()
  local function touching(a, b)
    return world:touching(a, b)
  end
  compare(t, specks, targets, touching)
  compare(t, darts, targets, touching)
  compare(t, specks, specks, touching)
end)

test("swept", function(t)
  local world = t.world
  local needles, stones = scatter(world, "needle", 2000, 5), scatter(world, "stone", 20, 3)
  t:step()
  compare(t, needles, stones, function(a, b)
    -- The needle's path as the stone sees it.
    for _, found in ipairs(world:query(segment(a.x - a.vx + b.vx, a.y - a.vy + b.vy, a.x, a.y), "stone")) do
      if found == b then
        return true
      end
    end
    return false
  end)
end)
