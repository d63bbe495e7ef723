-- The levels that mods have added. They come after the game's own, in the order of loading.
local route = {}

---@type string[]
local added = {}

---@param level string
function route.add(level)
  added[#added + 1] = level
end

---The added level that follows one, or else the ending.
---@param level string
---@return string
function route.after(level)
  for index, name in ipairs(added) do
    if name == level then
      return added[index + 1] or "ending"
    end
  end
  return added[1] or "ending"
end

---`world.scene` has the name of a mod before it only where two mods share the rest.
---@param full_name string
---@param scene string?
---@return boolean
function route.is_same(full_name, scene)
  return full_name == scene or full_name:match(":(.*)") == scene
end

return route
