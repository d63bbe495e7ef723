-- A crowd that closes in on one spot.
game {
  size = { 1200, 1200 },
  on_start = function(world)
    world:spawn("prey", { x = 600, y = 600 })
    for _ = 1, 2000 do
      world:spawn("chaser", { x = math.random(200, 1000), y = math.random(200, 1000) })
    end
  end,
}

player "prey" {}
enemy "chaser" {
  hitboxes = { circle(0, 0, 4) },
  motion = { speed = 1, homing = { layer = "player", turn = 180 } },
}

collide("chaser", "chaser", { respond = "push" })
