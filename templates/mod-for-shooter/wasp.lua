-- A new enemy. The running game takes up each change.
enemy "wasp" {
  sprite = {
    origin = "center",
    palette = { y = "#ffe020", w = "#a0c0ff" },
    pixels = [[
      wyw
      .y.
      .y.
    ]],
  },
  hitboxes = { circle(0, 0, 1.8) },
  hp = 80, -- A shot takes 40.
  state = { points = 25 },
  motion = { speed = 0.2, direction = 90, wave = { amplitude = 3, period = 90 } },
  spawn = { weight = 3, x = range(5, 27), y = -2 },
  timeline = loop { wait(90), fire("bolt", { aim = "player", speed = 0.4 }) },
}
