-- Bullets that wait in a timeline of some length, or with 0 have none. Or each waits in a task.
local STEPS = 1
local TASK = false

local steps = {}
for i = 1, STEPS do
  steps[i] = wait(100000)
end

local function sleep()
  wait(100000)
end

bullet "shot" {
  edges = "wrap",
  hitboxes = { circle(0, 0, 2) },
  timeline = TASK == "timeline" and sleep or STEPS > 0 and steps,
}
player "ship" { x = 320, y = 300, hitboxes = { circle(0, 0, 2) } }
collide("bullet", "player", {})

game {
  size = { 640, 360 },
  on_start = function(world)
    world:spawn("ship")
    for i = 1, 20000 do
      local shot = world:spawn("shot", { x = i % 640, y = i % 100, vy = 0.1 })
      if TASK == "started" then
        shot:start(sleep)
      end
    end
  end,
}
