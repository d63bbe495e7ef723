-- The `table` library, with every loop in Lua, where the watchdog can stop it.

---@type moonbox.Prelude
local prelude = ...
local native = prelude.native
local need = prelude.need
local refuse = prelude.refuse
local unless_nil = prelude.unless_nil
local whole = prelude.whole
local fail = native.fail

local LONGEST_LIST = 1 << 24

local tables = prelude.pick(table, "pack unpack", {})
prelude.libraries.table = tables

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
