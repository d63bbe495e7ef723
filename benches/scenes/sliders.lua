-- Walkers on floors with hills. The benchmark writes the map.
local WALKERS = 2000
local PRESSES = false

tilemap "hills" {
  file = "hills.txt",
  legend = {
    ["#"] = { solid = true, color = "#888" },
    ["/"] = { solid = polygon { 0, 16, 16, 0, 16, 16 }, color = "#888" },
    ["\\"] = { solid = polygon { 0, 0, 16, 16, 0, 16 }, color = "#888" },
  },
}

game {
  map = "hills",
  camera = { follow = "walker" },
  on_start = function(world)
    for i = 1, WALKERS do
      local x, vx = math.random(16, 600), math.random(-20, 20) / 10
      world:spawn("walker", { x = x, y = 80 * (i % 5), vx = vx, pace = vx })
    end
  end,
}

entity "walker" {
  edges = "wrap",
  hitboxes = { box(0, 0, 10, 14) },
  motion = { gravity = 0.3 },
  state = { pace = 0 },
  -- A wall takes the velocity away.
  on_tick = PRESSES and function(self)
    self.vx = self.pace
  end or nil,
}

collide("walker", "solid", { respond = "slide" })
