-- One round: three waves, the boss, and the stages of mods. Then it starts again, harder.
local offers = require "offers"

local harder = offers.harder

---@param first number
---@param step number
---@return fun(self: any, world: moonbox.World, i: integer): number
local function stepping(first, step)
  return function(_, _, i)
    return first + step * (i - 1)
  end
end

---@param x number
---@return moonbox.Step
local function snake(x)
  local motion = { wave = { amplitude = 5, period = 120 } }
  return loop(6, { emit("scout", { x = x, y = -2, vy = harder(0.22), motion = motion }), wait(22) })
end

-- Between the scripted waves come strays. A mod's enemy joins these by having a `spawn` table.
spawner "strays" {
  layer = "enemy",
  start = 120,
  every = 200,
  limit = 2,
  ready = function(world)
    return world:count("boss") == 0
  end,
}

return loop {
  wait(90),
  loop(5, { emit("scout", { x = stepping(4, 6), y = -2, vy = harder(0.25) }), wait(18) }),
  wait(70),
  loop(5, { emit("scout", { x = stepping(28, -6), y = -2, vy = harder(0.25) }), wait(18) }),
  wait(120),
  together { { snake(9) }, { wait(130), snake(23) } },
  wait(120),
  loop(3, { emit("fighter", { x = stepping(6, 10), y = -3, vy = harder(0.14) }), wait(70) }),
  wait(300),
  emit("boss", {
    x = 16,
    y = -4,
    hp = function(_, world)
      return 1200 + 400 * world.round
    end,
  }),
  wait_until(function(_, world)
    return world:count("boss") == 0
  end),
  wait(60),
  function(_, world)
    offers.play_stages(world)
    world.round, world.banner = world.round + 1, 90
  end,
}
