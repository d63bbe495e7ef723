-- The sandbox. It builds the standard library that packs see: nothing that reaches outside,
-- nothing that differs between runs, and no loop in C that the watchdog could not stop.

---@class moonbox.Natives
---@field [string] function
---@field longest_string integer

-- `api` becomes the globals. `behind` has the contents of each table that is kept empty so that every write is seen.
---@type moonbox.Natives, table<string, any>, table<table, table>
local native, api, behind = ...

local LOCKED = "locked"
local LONGEST_LIST = 1 << 24
local fail = native.fail
local sorted_keys = native.sorted_keys
local sealed = false

---@param from table
---@param names string
---@param into table
---@return table
local function pick(from, names, into)
  for name in string.gmatch(names, "%S+") do
    into[name] = from[name]
  end
  return into
end

---@param from table
---@return table
local function copy(from)
  local into = {}
  for key, value in next, from do
    into[key] = value
  end
  return into
end

-- Arguments -----------------------------------------------------------------------------------------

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
local function need(value, kind, position, name)
  if type(value) ~= kind then
    error(bad_argument(position, name, kind .. " expected, got " .. type(value)), SCRIPT)
  end
end

---@param value any
---@param position integer
---@param name string
---@return integer
local function whole(value, position, name)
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
local function refuse(position, name, problem)
  error(bad_argument(position, name, problem), SCRIPT)
end

---@generic T
---@param value? T
---@param default T
---@return T
local function unless_nil(value, default)
  if value == nil then
    return default
  end
  return value
end

-- Order -------------------------------------------------------------------------------------------

---@param t table
---@return function, any, any
function api.pairs(t)
  local custom = getmetatable(t) ~= nil and native.metafield(t, "__pairs")
  if custom then
    local step, state, first = custom(t)
    return step, state, first
  end
  local keys, i = sorted_keys(t), 0
  return function()
    while true do
      i = i + 1
      local key = keys[i]
      if key == nil then
        return nil
      end
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    end
  end, t, nil
end

---@class moonbox.Walk
---@field keys any[]
---@field positions table<any, integer>

-- The tables that `next` is walking. Dropped at each tick, since a restored world would not have them.
---@type table<table, moonbox.Walk>
local walks = {}
local walks_stretch = 0

---@param t table
---@param key any
---@return moonbox.Walk
local function walk_through(t, key)
  -- A loop may clear the key that it stands on, and that key must still have its place.
  local held = rawget(t, key)
  rawset(t, key, true)
  local walk = { keys = sorted_keys(t), positions = {} }
  rawset(t, key, held)
  for position = 1, #walk.keys do
    walk.positions[walk.keys[position]] = position
  end
  return walk
end

---@param t table
---@param key any
---@return any, any
function api.next(t, key)
  need(t, "table", 1, "next")
  t = behind[t] or t
  if walks_stretch ~= native.stretch() then
    walks, walks_stretch = {}, native.stretch()
  end
  if key == nil then
    walks[t] = nil
    key = native.first_key(t)
    if key == nil then
      return nil
    end
    return key, rawget(t, key)
  end
  local walk = walks[t]
  if not (walk and walk.positions[key]) then
    if key ~= key or rawget(t, key) == nil and native.is_unwalked(t) then
      error("invalid key to 'next'", 0)
    end
    walk = walk_through(t, key)
    walks[t] = walk
  end
  for position = walk.positions[key] + 1, #walk.keys do
    local later = walk.keys[position]
    local value = rawget(t, later)
    if value ~= nil then
      return later, value
    end
  end
  return nil
end

-- Tables, with every loop in Lua ----------------------------------------------------------------------

local tables = pick(table, "pack unpack", {})

---@param list table
---@param from integer
---@param to integer
---@param target integer
---@param into table
---@return table
local function move(list, from, to, target, into)
  local shift = target - from
  if target > from and target <= to and into == list then
    for i = to, from, -1 do
      into[i + shift] = list[i]
    end
  else
    for i = from, to do
      into[i + shift] = list[i]
    end
  end
  return into
end

---@param list table
---@param from integer
---@param to integer
---@param target integer
---@param into? table
---@return table
function tables.move(list, from, to, target, into)
  from, to, target = whole(from, 2, "move"), whole(to, 3, "move"), whole(target, 4, "move")
  into = unless_nil(into, list)
  need(list, "table", 1, "move")
  need(into, "table", 5, "move")
  if to >= from and from <= 0 and to >= math.maxinteger + from then
    refuse(3, "move", "too many elements to move")
  end
  if to >= from and target > math.maxinteger - (to - from) then
    refuse(4, "move", "destination wrap around")
  end
  return move(list, from, to, target, into)
end

---@param list table
---@param ... any
function tables.insert(list, ...)
  need(list, "table", 1, "insert")
  local count, at, value = select("#", ...), ...
  if count == 1 then
    list[#list + 1] = at
    return
  end
  if count ~= 2 then
    error("wrong number of arguments to 'insert'", 2)
  end
  local size = #list
  at = whole(at, 2, "insert")
  if at < 1 or at > size + 1 then
    refuse(2, "insert", "position out of bounds")
  end
  move(list, at, size, at + 1, list)
  list[at] = value
end

---@param list table
---@param at? integer
---@return any
function tables.remove(list, at)
  need(list, "table", 1, "remove")
  local size = #list
  at = at == nil and size or whole(at, 2, "remove")
  if at ~= size and (at < 1 or at > size + 1) then
    refuse(2, "remove", "position out of bounds")
  end
  local value = list[at]
  move(list, at + 1, size, at, list)
  list[math.max(at, size)] = nil
  return value
end

---@param list table
---@param separator? string|number
---@param from? integer
---@param to? integer
---@return string
function tables.concat(list, separator, from, to)
  need(list, "table", 1, "concat")
  separator = unless_nil(separator, "")
  if type(separator) ~= "number" then
    need(separator, "string", 2, "concat")
  end
  from, to = whole(unless_nil(from, 1), 3, "concat"), whole(unless_nil(to, #list), 4, "concat")
  if to + 0.0 - from > LONGEST_LIST or (to + 0.0 - from) * string.len(separator) > native.longest_string then
    fail("`concat`: the result would be too long")
  end
  if getmetatable(list) ~= nil then
    list = move(list, from, to, from, {})
  end
  local is_joined, result = pcall(table.concat, list, separator, from, to)
  if not is_joined then
    error(result, 2)
  end
  return result
end

---@param a any
---@param b any
---@return boolean
local function ascending(a, b)
  return a < b
end

-- A merge sort, because it keeps ties in order.
---@param list table
---@param before? fun(a: any, b: any): boolean
function tables.sort(list, before)
  need(list, "table", 1, "sort")
  local size, run = #list, 1
  if size > 1 and before then
    need(before, "function", 2, "sort")
  end
  before = before or ascending
  local from, to = move(list, 1, size, 1, {}), {}
  while run < size do
    for left = 1, size, 2 * run do
      local middle, stop = math.min(left + run, size + 1), math.min(left + 2 * run, size + 1)
      local i, j = left, middle
      for k = left, stop - 1 do
        if j < stop and (i >= middle or before(from[j], from[i])) then
          to[k], j = from[j], j + 1
        else
          to[k], i = from[i], i + 1
        end
      end
    end
    from, to, run = to, from, 2 * run
  end
  move(from, 1, size, 1, list)
end

-- The rest ------------------------------------------------------------------------------------------

pick(_G, "_VERSION assert error getmetatable ipairs pcall rawequal rawget rawlen rawset select setmetatable", api)
pick(_G, "tonumber tostring type", api)

---@param ... any
function api.print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    parts[i] = tostring(parts[i])
  end
  native.print(table.concat(parts, "\t"))
end

-- Lua runs a real handler with hooks off, so this one runs after the error has been caught.
---@param body function
---@param handler function
---@param ... any
---@return boolean, any ...
function api.xpcall(body, handler, ...)
  need(handler, "function", 2, "xpcall")
  local results = table.pack(pcall(body, ...))
  if results[1] then
    return table.unpack(results, 1, results.n)
  end
  return false, select(2, pcall(handler, results[2]))
end

-- Each pack gets copies of these, and may add to them.
local libraries = {
  math = pick(math, "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger", {}),
  string = pick(string, "byte char find format gmatch gsub len lower match rep reverse sub upper", {}),
  table = tables,
  utf8 = pick(utf8, "char charpattern codepoint codes len offset", {}),
}
pick(math, "type ult", libraries.math)
pick(native, "acos asin atan cos exp log random sin tan", libraries.math)
pick(string, "pack packsize unpack", libraries.string)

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

-- Packs ---------------------------------------------------------------------------------------------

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

local exports = {}

---@param pack integer
---@param globals table Gets all that the pack sets.
---@param require function
---@return table
function exports.environment(pack, globals, require)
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
function exports.look_up(t, key)
  return t[key]
end

---@param t table
---@param key any
---@param value any
function exports.assign(t, key, value)
  t[key] = value
end

function exports.seal()
  sealed = true
end

-- Tests -----------------------------------------------------------------------------------------------

---@type thread
local running

---@param body function
---@param world userdata
function exports.begin_test(body, world)
  ---@type table<string, any>
  local t = { world = world }
  ---@param name string
  ---@param act function
  local function method(name, act)
    t[name] = function(self, ...)
      if self ~= t then
        fail(("`%s` is a method, and is called with a colon"):format(name), ("write t:%s(...)"):format(name))
      end
      act(...)
    end
  end
  method("step", function(ticks)
    coroutine.yield(native.ticks(ticks or 1))
  end)
  method("press", function(action, player)
    native.hold(true, action, player)
  end)
  method("release", function(action, player)
    native.hold(false, action, player)
  end)
  method("point", function(x, y)
    native.point(x, y)
  end)
  method("tilt", function(axis, x, y, player)
    native.tilt(axis, x, y, player)
  end)
  setmetatable(t, {
    __index = function(_, key)
      native.unknown("t", key, t)
    end,
  })
  running = coroutine.create(function()
    native.watch_coroutine()
    return (xpcall(body, native.catch, t))
  end)
end

-- The ticks that the test asks for, or whether it passed.
---@return integer|boolean
function exports.resume_test()
  local resumed, result = coroutine.resume(running)
  return resumed and result
end

return exports
