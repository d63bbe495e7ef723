local puff = require "lib.puff"

-- Its hitbox stays round while it spins.
pickup "coin" { sprite = "coin", hitboxes = { circle(8, 8, 5) }, accept = { "phantom-hit" } }

collide("hero", "coin", {
  on_hit = function(_, coin, world)
    puff(world, coin, "#ffc93c")
    coin:remove()
    world.coins = world.coins + 1
    world.score = world.score + 10
    world:play("coin")
  end,
})
