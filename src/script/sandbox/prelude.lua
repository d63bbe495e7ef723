-- The sandbox. It builds the standard library that packs see: nothing that reaches outside,
-- nothing that differs between runs, and no loop in C that the watchdog could not stop.

---@class moonbox.Natives
---@field [string] function
---@field longest_string integer

---@type moonbox.Natives, table<string, any>
local native, api = ...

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
  for name in native.gmatch(names, "%S+") do
    into[name] = from[name]
  end
  return into
end

---@param value any
---@param name string
local function need_table(value, name)
  if type(value) ~= "table" then
    fail(("`%s`: expected a table, found %s"):format(name, type(value)))
  end
end

---@param value any
---@param name string
---@return integer
local function whole(value, name)
  return math.tointeger(value) or fail(("`%s`: expected a whole number, found %s"):format(name, type(value)))
end

-- Order -------------------------------------------------------------------------------------------

---@param t table
---@return function, any, any
function api.pairs(t)
  local meta = getmetatable(t)
  if meta == LOCKED and type(t) == "table" or type(meta) == "table" and rawget(meta, "__pairs") then
    local step, state, first = pairs(t)
    if step ~= next then
      return step, state, first
    end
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

-- The key after each key, for tables that `next` is walking. Dropped at each tick, since a
-- restored world would not have it.
local successors, successors_stretch = {}, 0

---@param t table
---@param key any
---@return any, any
function api.next(t, key)
  if successors_stretch ~= native.stretch() then
    successors, successors_stretch = {}, native.stretch()
  end
  if key == nil then
    key = native.first_key(t)
    successors[t] = nil
    return key, rawget(t, key)
  end
  need_table(t, "next")
  local after = successors[t]
  if not after or after[key] == nil then
    -- A loop may clear the key that it stands on, and that key must still have its place.
    local held = rawget(t, key)
    rawset(t, key, true)
    local keys = sorted_keys(t)
    rawset(t, key, held)
    after = {}
    for i = 1, #keys do
      after[keys[i]] = i < #keys and { keys[i + 1] } or false
    end
    successors[t] = after
  end
  while after[key] do
    key = after[key][1]
    if rawget(t, key) ~= nil then
      return key, rawget(t, key)
    end
  end
  return nil
end

-- Text without addresses ----------------------------------------------------------------------------

---@param value any
---@return string
function api.tostring(value)
  local kind = type(value)
  if kind == "table" or kind == "function" then
    local meta = getmetatable(value)
    return type(meta) == "table" and rawget(meta, "__tostring") and tostring(value) or kind
  end
  return value ~= value and "nan" or tostring(value)
end

---@param ... any
function api.print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    parts[i] = api.tostring(parts[i])
  end
  native.print(table.concat(parts, "\t"))
end

local strings = pick(string, "byte char len lower reverse sub upper", pick(native, "find match gmatch", {}))

---@param format string
---@param ... any
---@return string
function strings.format(format, ...)
  local values = table.pack(...)
  for i = 1, values.n do
    local kind = type(values[i])
    if kind == "table" or kind == "function" then
      values[i] = api.tostring(values[i])
    end
  end
  for conversion in native.gmatch(format, "%%[-+ #%d.]*(.)") do
    if conversion == "p" then
      fail("`%p` would print an address, which differs between runs")
    end
  end
  return string.format(format, table.unpack(values, 1, values.n))
end

---@param text string
---@param count integer
---@param separator? string
---@return string
function strings.rep(text, count, separator)
  local size = string.len(text) + string.len(separator or "")
  if whole(count, "rep") * (size + 0.0) > native.longest_string then
    fail(("`rep` may make a string of at most %d MiB"):format(native.longest_string >> 20))
  end
  return size == 0 and "" or string.rep(text, count, separator)
end

---@param text string
---@param pattern string
---@param replacement string|table|function
---@param most? integer
---@return string, integer
function strings.gsub(text, pattern, replacement, most)
  local function look_up(key)
    return replacement[key]
  end
  return native.gsub(text, pattern, type(replacement) == "table" and look_up or replacement, most)
end

-- Tables, with every loop in Lua ----------------------------------------------------------------------

local tables = pick(table, "pack unpack", {})

---@param list table
---@param from integer
---@param to integer
---@param target integer
---@param into? table
---@return table
function tables.move(list, from, to, target, into)
  need_table(list, "move")
  into = into or list
  local last, shift = whole(to, "move"), whole(target, "move") - whole(from, "move")
  local backward = shift > 0 and into == list
  for i = backward and last or from, backward and from or last, backward and -1 or 1 do
    into[i + shift] = list[i]
  end
  return into
end

---@param list table
---@param ... any
function tables.insert(list, ...)
  need_table(list, "insert")
  local count, at, value = select("#", ...), ...
  if count == 1 then
    list[#list + 1] = at
    return
  end
  if count ~= 2 or whole(at, "insert") < 1 or at > #list + 1 then
    fail("`insert`: expected a value, or a position within the list and a value")
  end
  tables.move(list, at, #list, at + 1)
  list[at] = value
end

---@param list table
---@param at? integer
---@return any
function tables.remove(list, at)
  need_table(list, "remove")
  local size = #list
  at = whole(at or size, "remove")
  if at ~= size and (at < 1 or at > size + 1) then
    fail("`remove`: that position is outside the list")
  end
  local value = list[at]
  tables.move(list, at + 1, size, at)
  list[math.max(at, size)] = nil
  return value
end

---@param list table
---@param separator? string
---@param from? integer
---@param to? integer
---@return string
function tables.concat(list, separator, from, to)
  need_table(list, "concat")
  from, to = whole(from or 1, "concat"), whole(to or #list, "concat")
  if to + 0.0 - from > LONGEST_LIST or (to + 0.0 - from) * string.len(separator or "") > native.longest_string then
    fail("`concat`: the result would be too long")
  end
  if getmetatable(list) ~= nil then
    list, from, to = tables.move(list, from, to, 1, {}), 1, to - from + 1
  end
  return table.concat(list, separator, from, to)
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
  need_table(list, "sort")
  before = before or ascending
  local size, run = #list, 1
  local from, to = tables.move(list, 1, size, 1, {}), {}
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
  tables.move(from, 1, size, 1, list)
end

-- The rest ------------------------------------------------------------------------------------------

pick(_G, "_VERSION assert error ipairs pcall rawequal rawget rawlen select tonumber type", api)
api.getmetatable = native.getmetatable

-- Lua runs a real handler with hooks off, so this one runs after the error has been caught.
---@param body function
---@param handler function
---@param ... any
---@return boolean, any ...
function api.xpcall(body, handler, ...)
  local results = table.pack(pcall(body, ...))
  if results[1] then
    return table.unpack(results, 1, results.n)
  end
  return false, select(2, pcall(handler, results[2]))
end

---@param t table
---@param meta? table
---@return table
function api.setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    fail("`__gc` and `__mode` are not available, because collection differs between runs", "use `on_remove`")
  end
  return setmetatable(t, meta)
end

---@param t table
---@param key any
---@param value any
---@return table
function api.rawset(t, key, value)
  if getmetatable(t) == LOCKED then
    t[key] = value
    return t
  end
  return rawset(t, key, value)
end

---@param name string
---@param members table
---@return table
local function library(name, members)
  setmetatable(members, {
    __index = function(_, key)
      native.unknown(name, key, members)
    end,
  })
  return setmetatable({}, {
    __index = members,
    __metatable = LOCKED,
    __newindex = function()
      fail(("`%s` is part of the standard library, which is read-only"):format(name), "use a local function")
    end,
    __pairs = function()
      return (api.pairs(members))
    end,
  })
end

local numbers = pick(native, "acos asin atan cos exp log random sin tan", {})
pick(math, "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger type ult", numbers)
api.math = library("math", numbers)
api.string = library("string", strings)
api.table = library("table", tables)
api.utf8 = library("utf8", pick(utf8, "char charpattern codepoint codes len offset", {}))

local string_meta = getmetatable("")
string_meta.__index, string_meta.__metatable = strings, LOCKED

local exports = {}

-- A pack's globals live behind an empty table, so that every write is seen.
---@param globals table
---@param require function
---@return table
function exports.environment(globals, require)
  local env = {}
  local visible = pick(api, table.concat(sorted_keys(api), " "), { require = require, _G = env })
  setmetatable(visible, {
    __index = function(_, name)
      native.unknown("", name, visible)
    end,
  })
  return setmetatable(env, {
    __index = visible,
    __metatable = LOCKED,
    __newindex = function(_, name, value)
      if sealed then
        local message = ("cannot set the global `%s`: globals are read-only once the pack has loaded"):format(name)
        fail(message, "write `local` before it, or keep it in `state` if it must last")
      end
      globals[name], visible[name] = value, value
    end,
    __pairs = function()
      return (api.pairs(visible))
    end,
  })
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
