-- A new enemy. The running game takes up each change.
local swarm = require "swarm:offers"

local darter = enemy "darter" {
  extends = "chaser",
  color = "#b6ff5d",
  hitboxes = { polygon { 6, 0, -4, 4, -4, -4 } },
  motion = { speed = 1.6, face = true, homing = { turn = 2 } },
}

-- So many come in each of the five waves.
swarm.add_enemy(darter, { 3, 6, 12, 20, 30 })
