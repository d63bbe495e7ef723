-- A second source of bullets. The running game takes up each change.
-- Anything in the layer `bullet` costs the moth a life.
bullet "ember" {
  z = 1,
  color = "#ffb347",
  hitboxes = { capsule(-3, 0, 3, 0, 2) },
  motion = { face = true },
  timeline = { wait(40), set { motion = { speed = 0 } }, wait(range(20, 40)), aim("player", { speed = 1.5 }) },
}

-- To start in its second phase, add --play-to lantern:rings to the command.
entity "lantern" {
  x = 120,
  y = 70,
  color = "#ffb347",
  hitboxes = { circle(0, 0, 8) },
  timeline = loop {
    phase("fans", loop(4, { fire("ember", { count = 3, spread = 60, direction = 90, speed = 1.5 }), wait(60) })),
    phase("rings", {
      move_to(range(100, 540), 70, 60, "in_out"),
      loop(3, { fire("ember", { count = 12, spread = 360, speed = 1 }), wait(60) }),
    }),
  },
}

patch "game" {
  on_start = function(world)
    world:spawn("lantern")
  end,
}
