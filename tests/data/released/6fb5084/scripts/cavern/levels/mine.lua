-- A level from Tiled. Its tileset says which tiles are slopes, planks and spikes, and each object's class is a type.
local level = require "lib.level"

tilemap "mine" { file = "mine.tmx", solid = { "Ground" } }

level("mine", { title = "Old Mine", next = "well", pillars = { "#61424a", "#503540" } })
