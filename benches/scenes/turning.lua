-- A mod for bench_storm.lua: compound targets of about the same area, which turn.
patch "target" {
  hitboxes = { circle(0, 0, 5), obb(0, 0, 24, 4, 0), capsule(0, -8, 0, 8, 2) },
  motion = { spin = 3 },
}
