-- Small enough to vanish in the ducking dino's chin, which cannot be hit.
obstacle "thorn" {
  y = 131,
  sprite = { scale = 1.5, pixels = ".##.\n.##.\n####\n####\n####\n####", palette = { ["#"] = "#803030" } },
  hitboxes = { box(0, 0, 6, 9) },
  spawn = {},
}

-- The runner has accepted that, and so no mod is told of it.
patch "dino" { accept = {} }
