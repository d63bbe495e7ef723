-- A new mechanic without touching the game: moonbox play runner --mod shield.lua
patch "dino" { state = { shielded = false } }

pickup "shield" {
  color = "#40a0ff",
  hitboxes = { circle(0, 0, 8) },
  spawn = { x = 620, y = { 60, 115 } },
  on_tick = function(self, world)
    self.vx = -math.floor(world.speed)
  end,
}

spawner "gifts" { layer = "pickup", start = 30, every = 900 }

collide("player", "shield", {
  on_hit = function(dino, shield)
    dino.shielded = true
    shield:remove()
  end,
})

collide("player", "obstacle", {
  before = function(dino, obstacle)
    if dino.shielded then
      dino.shielded = false
      obstacle:remove()
      return false
    end
  end,
})
