-- The game that run.replay was recorded with. Neither may change.
game {
  actions = { tap = "space" },
  state = { notes = { "a" } },
  on_tick = function(world)
    if world:held("tap") then
      world.score = world.score + 1
      world.notes[2] = world:spawn("drop", { x = math.random(300), vy = 0.5 })
    end
  end,
}

enemy "drop" {
  hitboxes = { circle(0, 0, 9) },
  timeline = loop { wait(7), set { vx = 0.25 } },
  spawn = { y = range(0, 99) },
}
spawner "rain" { layer = "enemy", every = 40 }
collide("enemy", "enemy")
