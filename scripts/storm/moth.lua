-- The player. Only the bright dot in its middle can be hit.
local offers = require "offers"

sound "hit" { wave = "noise", pitch = 2000, to = 100, ticks = 30 }
particles "moth_scales" { count = 80, speed = range(0.5, 4), drag = 0.07, color = "#7dffb0", blend = "add" }

sprite "moth_wings" {
  origin = "center",
  palette = { g = "#7dffb0", d = "#2bb673", y = "#fff3a8" },
  pixels = {
    [[
      .gggg.............gggg.
      gggggggg.......gggggggg
      ggyyggdgg.....ggdggyygg
      ggyygddd.......dddgyygg
      .ggggddd.......dddgggg.
      ..gggdd.........ddggg..
      ....ggd.........dgg....
      ....gggd.......dggg....
      ...ggggd.......dgggg...
      ...ggyggg.....gggygg...
      ....gggg.......gggg....
      .....gg.........gg.....
      .......................
    ]],
    [[
      .......................
      ....ggg.........ggg....
      ...gggggg.....gggggg...
      ..ggyygd.......dgyygg..
      ..ggyydd.......ddyygg..
      ...gggd.........dggg...
      .....gd.........dg.....
      .....ggd.......dgg.....
      ....gggd.......dggg....
      ....gyggg.....gggyg....
      .....ggg.......ggg.....
      .......................
      .......................
    ]],
  },
}

player "moth" {
  x = 320,
  y = 320,
  z = 2,
  edges = "clamp",
  sprite = {
    origin = "center",
    palette = { g = "#c9ffe0", d = "#3fe08f", w = "#ffffff" },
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

  -- Wide wings and a ring, so that the eye finds it at once in a full screen.
  on_draw = function(self, world, draw)
    local wings = { z = 1.9, frame = world.tick // 6 % 2 + 1, alpha = 0.75 * self.alpha }
    draw:circle(self.x, self.y, 15, { z = 1.8, color = "#0a0818", alpha = 0.45 })
    draw:circle(self.x, self.y, 15, { z = 1.8, color = "#7dffb0", alpha = 0.7, fill = false })
    draw:sprite("moth_wings", self.x, self.y, wings)
  end,
}

collide("player", "bullet", {
  before = function(moth)
    return moth.safe == 0
  end,
  on_hit = function(moth, _, world)
    moth.lives, moth.safe = moth.lives - 1, 150
    offers.clear(world, moth.x, moth.y, 40)
    moth:flash("#ffffff", 8)
    world:burst("moth_scales", moth.x, moth.y)
    world:play("hit")
    if moth.lives == 0 then
      world:game_over()
    end
  end,
})
