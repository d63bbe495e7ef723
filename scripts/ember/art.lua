-- The pictures. The origin of all that stands on the ground is at its foot, by which the scene sorts it.
local hero_poses = {}
for row, facing in ipairs { "down", "up", "side" } do
  local first = 4 * row - 3
  hero_poses["stand_" .. facing] = { frames = { first } }
  hero_poses["walk_" .. facing] = { frames = { first + 1, first, first + 2, first }, ticks = 6 }
  hero_poses["swing_" .. facing] = { frames = { first + 3 }, ticks = 12, loop = false }
end
sprite "hero" { image = "hero.png", frame = { 18, 20 }, origin = { 9, 15 }, animations = hero_poses }

local breathing = { default = { frames = { 1, 2 }, ticks = 32 } }
sprite "elder" { image = "elder.png", frame = { 18, 20 }, origin = { 9, 15 }, animations = breathing }
sprite "child" { image = "child.png", frame = { 18, 20 }, origin = { 9, 15 }, animations = breathing }

local burning = { lit = { frames = { 2, 3, 4 }, ticks = 6 } }
sprite "hearth" { image = "hearth.png", frame = { 34, 38 }, origin = { 17, 28 }, animations = burning }
sprite "brazier" { image = "brazier.png", frame = { 16, 26 }, origin = { 8, 20 }, animations = burning }

local flying = { default = { frames = { 1, 2, 3, 2 }, ticks = 6 }, coiled = { frames = { 3 } } }
sprite "moth" { image = "moth.png", frame = { 20, 18 }, origin = { 10, 10 }, animations = flying }
sprite "gloam" { image = "gloam.png", frame = { 52, 44 }, origin = { 26, 26 }, animations = flying }

for _, name in ipairs { "grass", "path", "water", "thicket", "floor", "rock" } do
  sprite(name) { image = name .. ".png", frame = { 16, 16 } }
end
sprite "heart" { image = "heart.png", frame = { 9, 8 }, origin = "center" }
sprite "panel" { image = "panel.png" }

particles "leaves" { count = 12, speed = range(0.4, 1.4), drag = 0.06, lifetime = range(16, 30), size = 2,
  color = { "#b7d957", "#41733a" } }
particles "dust" { count = 16, speed = range(0.4, 1.6), drag = 0.08, lifetime = range(16, 34), size = { 3, 1 },
  color = { "white", "#c58cff" }, blend = "add" }
particles "sparks" { count = 2, radius = 5, direction = -90, spread = 50, speed = range(0.3, 0.9),
  lifetime = range(30, 70), color = { "#fff6e0", "#ffb03a", "#e2452f" }, blend = "add" }
