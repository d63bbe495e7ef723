-- Ribbons that curl.
entity "curl" { edges = "none", trail = { 600, 2 }, motion = { speed = 1, turn = 2 } }

game {
  on_start = function(world)
    for i = 1, 2000 do
      world:spawn("curl", { x = i % 300, y = 90 })
    end
  end,
}
