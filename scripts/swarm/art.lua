-- The pictures. They are skins, so they change nothing of how the game plays.
sprite "ship_skin" {
  image = "ship.png",
  frame = { 22, 18 },
  origin = { 12, 9 },
  animations = { default = { frames = { 1, 2 }, ticks = 3 } },
}
sprite "chaser_skin" {
  image = "chaser.png",
  frame = { 14, 12 },
  origin = "center",
  animations = { default = { frames = { 1, 2, 3, 2 }, ticks = 6 } },
}
sprite "shot_skin" { image = "shot.png", origin = "center" }
sprite "crosshair" { image = "crosshair.png", origin = "center" }
sprite "deck" { image = "deck.png", frame = { 48, 48 } }

-- Plates of a deck, most of them plain.
local SIDE = 20
local PLATES = "aaaaabbbbccdef"

local rows = {}
for y = 1, SIDE do
  rows[y] = ""
  for x = 1, SIDE do
    local plate = (x * x * 7 + y * y * 13 + x * y * 5 + x * 3) % 31 % #PLATES + 1
    local is_rim = x == 1 or y == 1 or x == SIDE or y == SIDE
    rows[y] = rows[y] .. (is_rim and "g" or PLATES:sub(plate, plate))
  end
end

local legend = {}
for frame, letter in ("abcdefg"):gmatch("()(.)") do
  legend[letter] = { sprite = "deck", frame = frame }
end

tilemap "arena" { tile = 48, rows = rows, legend = legend }
