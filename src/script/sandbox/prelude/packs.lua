-- Each pack's own globals and copies of the libraries, which are read-only once it has loaded.

---@class moonbox.Prelude
local prelude = ...
local api = prelude.api
local behind = prelude.behind
local copy = prelude.copy
local libraries = prelude.libraries
local native = prelude.native
local pick = prelude.pick
local unless_nil = prelude.unless_nil
local fail = native.fail

local LOCKED = "locked"
local sealed = false

-- What older versions of Lua had, and `lua5.4` still has. Libraries like to define these themselves, and may.
local old_math = pick(math, "frexp ldexp", pick(native, "atan2 cosh log10 pow sinh tanh", {}))

-- What each pack has as `string`, by the pack's number.
---@type table<integer, table>
local strings_of_packs = {}

-- All strings share one metatable, so a method that a pack has added is found by who is calling.
local string_meta = getmetatable("")
string_meta.__metatable = LOCKED
string_meta.__index = setmetatable(copy(libraries.string), {
  __index = function(_, key)
    return strings_of_packs[native.calling_pack()][key]
  end,
})

-- An empty table that shows `members`, and hands every write to `write`.
---@param members table
---@param write fun(key: any, value: any)
---@return table
local function front(members, write)
  local empty = setmetatable({}, {
    __index = members,
    __metatable = LOCKED,
    __newindex = function(_, key, value)
      write(key, value)
    end,
    __pairs = function()
      return (api.pairs(members))
    end,
  })
  behind[empty] = members
  return empty
end

-- One pack's copy of a standard library. What the pack adds counts among its `globals`.
---@param name string
---@param globals table
---@return table
local function library(name, globals)
  local standard = libraries[name]
  local members = copy(standard)
  setmetatable(members, {
    __index = function(_, key)
      native.missing(name, key, members)
    end,
  })
  return front(members, function(key, value)
    if rawequal(rawget(members, key), value) then
      return
    end
    local full_name = name .. "." .. tostring(key)
    if standard[key] ~= nil then
      fail("`" .. full_name .. "` is part of the standard library, and cannot be replaced", "use a local function")
    end
    if sealed then
      fail("cannot set `" .. full_name .. "`: `" .. name .. "` is read-only once the pack has loaded")
    end
    globals[full_name], members[key] = value, value
  end)
end

-- Stands for `os` or the like, and has every function, none of which can be called.
---@param name string
---@return table
local function unusable(name)
  local function refused()
    native.unknown("", name)
  end
  return setmetatable({}, {
    __index = function()
      return refused
    end,
  })
end

---@param pack integer
---@param globals table Gets all that the pack sets.
---@param require function
---@return table
function prelude.environment(pack, globals, require)
  local visible = copy(api)
  local env = front(visible, function(name, value)
    if sealed then
      local message = "cannot set the global `" .. tostring(name) .. "`: globals are read-only once the pack has loaded"
      fail(message, "write `local` before it, or keep it in `state` if it must last")
    end
    globals[name], visible[name] = value, value
  end)
  visible._G, visible.require = env, require
  for name in next, libraries do
    visible[name] = library(name, globals)
  end
  for name, value in next, old_math do
    behind[visible.math][name] = value
  end
  strings_of_packs[pack] = behind[visible.string]

  -- Only libraries have it, and only for text.
  ---@param source string
  ---@param _name? string
  ---@param _mode? string
  ---@param its_globals? table
  ---@return function?, string?
  local function load(source, _name, _mode, its_globals) -- luacheck: ignore 212
    return native.compile(source, unless_nil(its_globals, env))
  end

  setmetatable(visible, {
    __index = function(_, name)
      if native.missing("", name, visible) then
        return name == "load" and load or unusable(name)
      end
      return nil
    end,
  })
  return env
end

---@param t table
---@param key any
---@return any
function prelude.look_up(t, key)
  return t[key]
end

---@param t table
---@param key any
---@param value any
function prelude.assign(t, key, value)
  t[key] = value
end

---@param t table
---@return integer
function prelude.length(t)
  return #t
end

function prelude.seal()
  sealed = true
end
