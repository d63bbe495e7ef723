-- Slow and tough, and aims at the nearest ship.
enemy "fighter" {
  hp = 120,
  vy = 0.14,
  sprite = {
    origin = "center",
    palette = { p = "#c040ff", d = "#6020a0", w = "#ffffff" },
    pixels = [[
      d...d
      pdpdp
      ppwpp
      .ppp.
      ..p..
    ]],
  },
  hitboxes = { circle(0, 0, 2.8) },
  state = { points = 30 },
  spawn = { after = 600, x = range(4, 28), y = -3 },
  timeline = loop(3, {
    wait(80),
    fire("bolt", {
      y = 2,
      aim = "player",
      speed = function(_, world)
        return 0.3 + 0.05 * world.round
      end,
    }),
  }),
}
