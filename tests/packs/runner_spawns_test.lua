local KINDS = {
  cactus_small = { unit = 17, heights = { [105] = true }, groups = 4, from = 0, gap = 120 },
  cactus_large = { unit = 25, heights = { [90] = true }, groups = 7, from = 0, gap = 120 },
  pterodactyl = { unit = 46, heights = { [100] = true, [75] = true, [50] = true }, groups = 99, from = 8.5, gap = 150 },
}

collide("player", "obstacle", {
  before = function()
    return false
  end,
})

test("spawns and movement obey the rule sheet", function(t)
  local world, history, seen, places = t.world, {}, {}, {}
  local newest, room
  while world.tick < 9000 do
    local speed = world.speed
    t:step()
    local due = world.tick >= 181 and (not newest or not newest.alive or newest.x + room < 600)
    local fresh
    for o in world:each("obstacle") do
      assert(o.x + o.width > 0, "it should have been dropped")
      if places[o.id] then
        assert(o.x == places[o.id] - math.floor(speed + (o.drift or 0)))
      else
        assert(not fresh, "one at a time")
        fresh = o
      end
      places[o.id] = o.x
    end
    assert(due == (fresh ~= nil), "it must come exactly when it is due")
    if fresh then
      local kind, size = KINDS[fresh.type], fresh.size or 1
      assert(fresh.x == 600 + kind.unit and kind.heights[fresh.y] and fresh.width == kind.unit * size)
      assert(speed >= kind.from and (size == 1 or speed >= kind.groups))
      assert(fresh.type ~= history[#history] or fresh.type ~= history[#history - 1])
      assert(math.abs(fresh.drift or 0.8) == 0.8)
      local least = math.floor(fresh.width * speed + 0.6 * kind.gap + 0.5)
      newest, room = fresh, world.clearance
      assert(room - fresh.width >= least and room - fresh.width <= math.floor(1.5 * least + 0.5))
      history[#history + 1] = fresh.type
      seen[fresh.type], seen[size], seen[fresh.y], seen[fresh.drift or 0] = true, true, true, true
    end
  end
  for _, variety in ipairs { "cactus_small", "cactus_large", "pterodactyl", 1, 2, 3, 50, 75, 100, 0.8, -0.8 } do
    assert(seen[variety], variety)
  end
end)
