-- Works on any game. The running game takes up each change.
entity "confetti" {
  color = "#ffd166",
  hitboxes = { box(0, 0, 2, 2) },
  motion = { speed = 1, direction = 90, wave = { amplitude = 4, period = 50 } },
}

patch "game" {
  on_tick = function(world)
    if world.tick % 20 == 0 then
      world:spawn("confetti", { x = math.random(0, world.width), y = 0 })
    end
  end,
}
