-- Two rows of pillars, which the camera moves less than the ground.
entity "pillars" {
  edges = "none",
  state = { frame = 1, tint = "#fff" },
  on_draw = function(self, _, draw)
    for y = 0, 512, 256 do
      for x = 0, 1024, 256 do
        draw:sprite("pillars", x, y, { frame = self.frame, color = self.tint, z = -1 })
      end
    end
  end,
}

---@param world moonbox.World
---@param tints moonbox.Color[] The far pillars, then the near.
return function(world, tints)
  world:spawn("pillars", { parallax = 0.25, frame = 1, tint = tints[1] })
  world:spawn("pillars", { parallax = 0.5, frame = 2, tint = tints[2] })
end
