-- Each pack's own globals and copies of the libraries. Once it has loaded, it can change only what it has set itself.

---@class moonbox.Prelude
local prelude = ...
local api = prelude.api
local copy = prelude.copy
local libraries = prelude.libraries
local native = prelude.native
local pick = prelude.pick
local fail = native.fail

local LOCKED = "locked"
local sealed = false

-- What older versions of Lua had, and `lua5.4` still has. Libraries like to define these themselves, and may.
local old_math = pick(math, "frexp ldexp", pick(native, "atan2 cosh log10 pow sinh tanh", {}))

-- What each pack has as `string`, by the pack's number.
---@type table<integer, table>
local strings_of_packs = {}

-- What is left to do for each environment and library when the load is over.
---@type function[]
local seals = {}

-- All strings share one metatable, so a method that a pack has added is found by who is calling.
local string_meta = getmetatable("")
string_meta.__metatable = LOCKED
string_meta.__index = setmetatable(copy(libraries.string), {
  __index = function(_, key)
    return strings_of_packs[native.calling_pack()][key]
  end,
})

---@class moonbox.Guarded
---@field members table What scripts see.
---@field fixed table<any, any> Its keys cannot be changed. Those that the pack has left alone are added after the load.
---@field prefix string Before a key, it makes the name of a global.
---@field globals table<string, any> Gets all that the pack has set by the end of the load.
---@field missing fun(key: any): any
---@field refuse fun(key: any) Raises the error for a write.

---@param guarded moonbox.Guarded
---@return table
local function guard(guarded)
  local members, fixed = guarded.members, guarded.fixed
  local given = copy(members)
  -- The keys that the pack has set while loading, if only to nil.
  local made = {}
  seals[#seals + 1] = function()
    for key, value in next, given do
      made[key] = not rawequal(rawget(members, key), value) or nil
      fixed[key] = not made[key] or nil
    end
    for key, value in next, members do
      if not fixed[key] then
        made[key] = true
        guarded.globals[guarded.prefix .. tostring(key)] = value
      end
    end
  end
  setmetatable(members, {
    fixed,
    __metatable = LOCKED,
    __index = function(_, key)
      if sealed and made[key] then
        return nil
      end
      return guarded.missing(key)
    end,
    __newindex = function(_, key, value)
      if fixed[key] or sealed and not made[key] then
        guarded.refuse(key)
      end
      rawset(members, key, value)
      made[key] = true
    end,
  })
  native.guard(members)
  return members
end

-- One pack's copy of a standard library.
---@param name string
---@param globals table
---@return table
local function library(name, globals)
  local standard = libraries[name]
  local members = copy(standard)
  for key, value in next, name == "math" and old_math or {} do
    members[key] = value
  end
  return guard {
    members = members,
    fixed = copy(standard),
    prefix = name .. ".",
    globals = globals,
    missing = function(key)
      native.missing(name, key, members)
    end,
    refuse = function(key)
      local full_name = name .. "." .. tostring(key)
      if standard[key] ~= nil then
        fail("`" .. full_name .. "` is part of the standard library, and cannot be replaced", "use a local function")
      end
      fail("cannot set `" .. full_name .. "`: `" .. name .. "` is read-only once the pack has loaded")
    end,
  }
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
  local env = copy(api)
  env._G, env.require = env, require
  for name in next, libraries do
    env[name] = library(name, globals)
  end
  strings_of_packs[pack] = env.string

  -- Only libraries have it, and only for text.
  ---@param source string
  ---@param _name? string
  ---@param _mode? string
  ---@param its_globals? table
  ---@return function?, string?
  local function load(source, _name, _mode, its_globals) -- luacheck: ignore 212
    return native.compile(source, its_globals == nil and env or its_globals)
  end

  local for_libraries = { load = load, unpack = table.unpack }
  return guard {
    members = env,
    fixed = {},
    prefix = "",
    globals = globals,
    missing = function(name)
      if native.missing("", name, env) then
        return for_libraries[name] or unusable(name)
      end
      return nil
    end,
    refuse = function(name)
      local message = "cannot set the global `" .. tostring(name) .. "`: the pack did not make it while it loaded"
      fail(message, "write `local` before it, or give it a first value at the top of the file")
    end,
  }
end

function prelude.seal()
  for _, seal in ipairs(seals) do
    seal()
  end
  sealed, seals = true, {}
end
