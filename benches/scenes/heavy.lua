-- Takes about half of a frame for each tick: 100,000 entities that move, and 20,000 that run a callback in Lua.
entity "dot" { vx = 1, edges = "wrap", visible = false }
entity "thinker" {
  visible = false,
  on_tick = function(self)
    for _ in ipairs { 1 } do
      self.x = self.x + 0.001
    end
  end,
}

game {
  size = { 1280, 720 },
  on_start = function(world)
    for i = 1, 100000 do
      world:spawn("dot", { x = i % 320, y = i % 170 })
    end
    for _ = 1, 20000 do
      world:spawn("thinker")
    end
  end,
  on_draw = function(_, draw)
    for _ = 1, 4 do
      draw:rect(0, 0, 1280, 720, { alpha = 0.2 })
    end
  end,
}
