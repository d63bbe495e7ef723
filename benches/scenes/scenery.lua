-- A mod for the runner with 2,000 specks that drift by and touch nothing.
entity "speck" { vx = -0.5, edges = "wrap", sprite = { pixels = "#" } }

patch "game" {
  on_start = function(world)
    for i = 1, 2000 do
      world:spawn("speck", { x = i * 7 % 600, y = i % 90 })
    end
  end,
}
