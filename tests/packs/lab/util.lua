local util = {}

---@param text string
---@return fun(self: moonbox.Entity, world: moonbox.World)
function util.note(text)
  return function(_, world)
    world.log = world.log .. text .. " "
  end
end

---@param found any
---@param wanted any
function util.same(found, wanted)
  local near = type(found) == "number" and math.abs(found - wanted) < 1e-6
  if found ~= wanted and not near then
    error(("expected %s, found %s"):format(wanted, found), 2)
  end
end

return util
