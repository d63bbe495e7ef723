-- Things that drift, and one question of each kind for every ten of them.
local COUNT, SIDE = 2000, 1000

game {
  bounds = { SIDE, SIDE },
  on_start = function(world)
    for _ = 1, COUNT do
      local motion = { speed = 1, direction = math.random(360) }
      world:spawn("rock", { x = math.random(SIDE), y = math.random(SIDE), motion = motion })
    end
  end,
  on_tick = function(world)
    for _ = 1, COUNT // 10 do
      local x, y = math.random(SIDE), math.random(SIDE)
      world.score = world.score + #world:query(circle(x, y, 20), "rock")
      world:raycast(x, y, x + 100, y + 30, "rock")
      world:nearest(x, y, "rock")
    end
  end,
}

obstacle "rock" { edges = "wrap", hitboxes = { circle(0, 0, 4) } }
