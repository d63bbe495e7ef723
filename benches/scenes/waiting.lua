-- Bullets that wait in a timeline of some length, or with 0 have none.
local STEPS = 1

local steps = {}
for i = 1, STEPS do
  steps[i] = wait(100000)
end

bullet "shot" { edges = "wrap", hitboxes = { circle(0, 0, 2) }, timeline = STEPS > 0 and steps }
player "ship" { x = 320, y = 300, hitboxes = { circle(0, 0, 2) } }
collide("bullet", "player", {})

game {
  size = { 640, 360 },
  on_start = function(world)
    world:spawn("ship")
    for i = 1, 20000 do
      world:spawn("shot", { x = i % 640, y = i % 100, vy = 0.1 })
    end
  end,
}
