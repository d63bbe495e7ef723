-- Gifts that enemies drop.
sound "gift" { wave = "triangle", notes = "C5 E5 G5 C6", ticks = 4 }

collide("player", "pickup", {
  on_hit = function(_, gift, world)
    gift:remove()
    world:play("gift")
  end,
})

pickup "spread_gift" {
  vy = 0.2,
  color = "#ffe020",
  sprite = {
    origin = "center",
    pixels = { ".#.\n###\n.#.", "...\n.#.\n..." },
    animations = { default = { frames = { 1, 2 }, ticks = { 20, 8 } } },
  },
  hitboxes = { circle(0, 0, 1.5) },
  on_hit = function(_, ship)
    ship.spread = 600
  end,
}

pickup "shield_gift" {
  extends = "spread_gift",
  color = "#4060ff",
  on_hit = function(_, ship)
    ship.shield = true
  end,
}
