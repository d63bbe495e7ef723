-- What the later parts of the prelude share: copies of tables, and checks of a library function's arguments.

---@class moonbox.Natives
---@field [string] function
---@field longest_string integer

-- Every part is handed this one table, and adds to it. Rust calls some of its functions afterwards.
---@class moonbox.Prelude
---@field native moonbox.Natives
---@field api table<string, any> Becomes the globals.
---@field behind table<table, table> The contents of each table that is kept empty so that every write is seen.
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

-- The level at which `error` blames the script, seen from a check that a library's function has called.
local SCRIPT = 3

---@param position integer
---@param name string
---@param problem string
---@return string
local function bad_argument(position, name, problem)
  return string.format("bad argument #%d to '%s' (%s)", position, name, problem)
end

---@param value any
---@param kind string
---@param position integer
---@param name string
function prelude.need(value, kind, position, name)
  if type(value) ~= kind then
    error(bad_argument(position, name, kind .. " expected, got " .. type(value)), SCRIPT)
  end
end

---@param value any
---@param position integer
---@param name string
---@return integer
function prelude.whole(value, position, name)
  local number = tonumber(value)
  local integer = number and math.tointeger(number)
  if not integer then
    local problem = number and "number has no integer representation" or "number expected, got " .. type(value)
    error(bad_argument(position, name, problem), SCRIPT)
  end
  return integer
end

---@param position integer
---@param name string
---@param problem string
function prelude.refuse(position, name, problem)
  error(bad_argument(position, name, problem), SCRIPT)
end

---@generic T
---@param value? T
---@param default T
---@return T
function prelude.unless_nil(value, default)
  if value == nil then
    return default
  end
  return value
end
