local swing = require "lib.swing"

enemy "bat" (swing({
  z = 1,
  sprite = { image = "bat.png", frame = { 16, 16 }, animations = { default = { frames = { 1, 2 }, ticks = 8 } } },
  hitboxes = { box(2, 4, 12, 7) },
}, 160))
