-- A stage in which scouts close in from both sides: moonbox play shooter --mod pincer.lua
local shooter = require "shooter:offers"

---@param x number
---@param vx number
---@return moonbox.Step
local function wing(x, vx)
  return loop(5, { emit("scout", { x = x, y = -2, vx = vx, vy = shooter.harder(0.25) }), wait(24) })
end

shooter.add_stage("pincer", {
  loop(2, { together { { wing(2, 0.05) }, { wing(30, -0.05) } }, wait(120) }),
  wait(120),
})
