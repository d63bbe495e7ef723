-- Walkers on floors with hills. The benchmark writes the map.
local WALKERS = 2000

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
      world:spawn("walker", { x = math.random(16, 600), y = 80 * (i % 5), vx = math.random(-20, 20) / 10 })
    end
  end,
}

entity "walker" { edges = "wrap", hitboxes = { box(0, 0, 10, 14) }, motion = { gravity = 0.3 } }

collide("walker", "solid", { respond = "slide" })
