-- `pairs` and `next`, in an order that is the same in every run.

---@type moonbox.Prelude
local prelude = ...
local api = prelude.api
local behind = prelude.behind
local native = prelude.native
local need = prelude.need
local sorted_keys = native.sorted_keys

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
local walks_scope = 0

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
  if walks_scope ~= native.scope() then
    walks, walks_scope = {}, native.scope()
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
