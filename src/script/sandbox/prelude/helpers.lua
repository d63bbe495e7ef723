-- What the later parts of the prelude share.

---@class moonbox.Natives
---@field [string] function

-- Every part is handed this one table, and adds to it. Rust calls some of its functions afterwards.
---@class moonbox.Prelude
---@field native moonbox.Natives
---@field api table<string, any> Becomes the globals.
---@field libraries table<string, table> Each pack gets copies of these, and may add to them.
local prelude = ...

prelude.libraries = {}

---@param from table
---@param names string
---@param into table
---@return table
function prelude.pick(from, names, into)
  for name in string.gmatch(names, "%S+") do
    into[name] = from[name]
  end
  return into
end

---@param from table
---@return table
function prelude.copy(from)
  local into = {}
  for key, value in next, from do
    into[key] = value
  end
  return into
end
