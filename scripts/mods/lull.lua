-- Dewdrops that clear the air and calm the eye: moonbox play storm --mod lull.lua
local storm = require "storm:offers"

pickup "dewdrop" {
  z = 1,
  vy = 0.7,
  color = "#8ff0ff",
  hitboxes = { circle(0, 0, 6) },
  spawn = { x = range(60, 580), y = 20 },
}

spawner "dew" { layer = "pickup", start = 300, every = 600 }

collide("moth", "dewdrop", {
  on_hit = function(moth, drop, world)
    drop:remove()
    storm.add_points(50)
    storm.clear(world, moth.x, moth.y, 120)
    storm.quiet(world, 180)
  end,
})
