-- Comes straight down, and dies of one hit.
enemy "scout" {
  hp = 40,
  vy = 0.25,
  sprite = {
    origin = "center",
    palette = { r = "#ff3030", y = "#ffd0a0" },
    pixels = [[
      r.r
      ryr
      .r.
    ]],
  },
  hitboxes = { circle(0, 0, 1.8) },
  state = { points = 10 },
  spawn = { weight = 2, x = range(3, 29), y = -2 },
}
