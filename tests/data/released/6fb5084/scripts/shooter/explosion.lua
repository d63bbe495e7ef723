sound "boom" { wave = "noise", pitch = 1400, to = 150, ticks = 16, volume = 0.35 }

entity "explosion" {
  layer = "effect",
  z = 2,
  lifetime = 20,
  sprite = {
    image = "explosion.png",
    frame = { 7, 7 },
    origin = "center",
    animations = { default = { frames = { 1, 2, 3, 4, 5 }, ticks = 4, loop = false } },
  },
}

entity "glint" { layer = "effect", z = 2, lifetime = 4, sprite = { pixels = "#", origin = "center" } }

---@param world moonbox.World
---@param victim moonbox.Entity
return function(world, victim)
  world:spawn("explosion", { x = victim.x, y = victim.y })
  world:play("boom")
end
