-- Runs a scene such as scenes/everyday.lua on plain tables, as a game in LÖVE would: each callback, and then each move.
-- Usage: luajit everyday.lua SCENE_FILE, or the same with lua5.4
-- Prints: a name, milliseconds per tick, and the sum of all x and y, in whole pixels.

local TICKS = 200

local kinds, lists, start = {}, {}, nil

local function declare(name)
  return function(fields)
    kinds[name] = fields
    lists[name] = {}
  end
end

-- In Lua 5.4, `atan` takes two arguments.
local newer_math = {}
for name, value in pairs(math) do
  newer_math[name] = value
end
newer_math.atan = math.atan2 or math.atan

local api = { math = newer_math, table = table, pairs = pairs, enemy = declare, player = declare }

function api.game(fields)
  start = fields.on_start
end

local world = { score = 0 }

function world.spawn(_, name, entity)
  entity.angle = 0
  for key, default in pairs(kinds[name].state or {}) do
    entity[key] = entity[key] or default
  end
  table.insert(lists[name], entity)
end

function world.first(_, name)
  return lists[name][1]
end

local function move(list)
  for i = 1, #list do
    local entity = list[i]
    entity.x = entity.x + entity.vx
    entity.y = entity.y + entity.vy
  end
end

assert(loadfile(arg[1], "t", api))()
assert(start)(world)

local dots, on_tick = lists.dot, kinds.dot.on_tick
local started = os.clock()
for _ = 1, TICKS do
  for i = 1, #dots do
    on_tick(dots[i], world)
  end
  move(dots)
  move(lists.hero)
end
local ms = (os.clock() - started) * 1000 / TICKS

local sum = 0
for _, dot in ipairs(dots) do
  sum = sum + dot.x + dot.y
end
print("everyday", string.format("%.4f", ms), string.format("%d", math.floor(sum)))
