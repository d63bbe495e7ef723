-- The player. Only the bright dot in its middle can be hit.
sound "hit" { wave = "noise", pitch = 2000, to = 100, ticks = 30 }
particles "moth_scales" { count = 80, speed = range(0.5, 4), drag = 0.07, color = "#7dffb0", blend = "add" }

player "moth" {
  x = 320,
  y = 320,
  z = 2,
  edges = "clamp",
  sprite = {
    origin = "center",
    palette = { g = "#7dffb0", d = "#1f7a58", w = "#ffffff" },
    pixels = [[
      gg..d.d..gg
      gdg..d..gdg
      gddg.d.gddg
      .gddwwwddg.
      ..gdwwwdg..
      .gddwwwddg.
      .gdg.d.gdg.
      .gg..d..gg.
      ...........
    ]],
  },
  hitboxes = { circle(0, 0, 1.5) },
  accept = { "missed-hit" }, -- A tiny hitbox is the genre.
  state = { lives = 5, safe = 0 },

  on_tick = function(self, world)
    local speed = world:held("slow") and 0.8 or 2
    self.vx = (world:held("right") and speed or 0) - (world:held("left") and speed or 0)
    self.vy = (world:held("down") and speed or 0) - (world:held("up") and speed or 0)
    self.safe = math.max(self.safe - 1, 0)
    self.alpha = self.safe % 12 < 6 and 1 or 0.3
  end,
}

collide("player", "bullet", {
  before = function(moth)
    return moth.safe == 0
  end,
  on_hit = function(moth, _, world)
    moth.lives, moth.safe = moth.lives - 1, 150
    for _, bullet in ipairs(world:query(circle(moth.x, moth.y, 40), "bullet")) do
      bullet:remove()
    end
    moth:flash("#ffffff", 8)
    world:burst("moth_scales", moth.x, moth.y)
    world:play("hit")
    if moth.lives == 0 then
      world:game_over()
    end
  end,
})
