-- Slow giants in every wave, and a heavy shot against them: moonbox play swarm --mod brutes.lua
local swarm = require "swarm:offers"

local brute = enemy "brute" {
  extends = "chaser",
  scale = 2.5,
  hp = 12,
  motion = { speed = 0.5 },
}

swarm.add_enemy(brute, { 2, 4, 8, 12, 20 })

patch "ship" { state = { has_heavy_shots = false } }

patch "shot" {
  on_spawn = function(self, world)
    if world:first("ship").has_heavy_shots then
      self.damage = 3
    end
  end,
}

swarm.add_upgrade("Heavy shots", function(ship)
  ship.has_heavy_shots = true
end)
