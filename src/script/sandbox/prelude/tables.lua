-- The `table` library. Lua's own `sort` is not stable, and may choose its pivots by the clock.

---@type moonbox.Prelude
local prelude = ...

local tables = prelude.pick(table, "concat insert move pack remove unpack", {})
prelude.libraries.table = tables

---@param value any
---@param kind string
---@param position integer
local function need(value, kind, position)
  if type(value) ~= kind then
    error(string.format("bad argument #%d to 'sort' (%s expected, got %s)", position, kind, type(value)), 3)
  end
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
  need(list, "table", 1)
  local size, run = #list, 1
  if size > 1 and before then
    need(before, "function", 2)
  end
  before = before or ascending
  local from, to = table.move(list, 1, size, 1, {}), {}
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
  table.move(from, 1, size, 1, list)
end
