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

local api = { math = newer_math, table = table, pairs = pairs, ipairs = ipairs }
api.enemy, api.player, api.bullet = declare, declare, declare

local solid = {}

function api.tilemap()
  return function(fields)
    for row, text in ipairs(fields.rows) do
      for column in text:gmatch("()#") do
        solid[row * 1024 + column] = true
      end
    end
  end
end

function api.game(fields)
  start = fields.on_start
end

local world = { score = 0 }

local function fire(self, name, options)
  local radians, speed, list = math.rad(options.direction), options.speed, lists[name]
  local vx, vy = math.cos(radians) * speed, math.sin(radians) * speed
  list[#list + 1] = { x = self.x, y = self.y, vx = vx, vy = vy, ticks_left = kinds[name].lifetime + 1 }
end

local function expire(list)
  local kept = 0
  for i = 1, #list do
    local entity = list[i]
    list[i], entity.ticks_left = nil, entity.ticks_left - 1
    if entity.ticks_left > 0 then
      kept = kept + 1
      list[kept] = entity
    end
  end
end

-- From cell to cell. It knows only whole tiles of 16 pixels, and gives no contact.
function world.raycast(_, x1, y1, x2, y2)
  local dx, dy = (x2 - x1) / 16, (y2 - y1) / 16
  local column, row = math.floor(x1 / 16), math.floor(y1 / 16)
  local next_x = math.abs((column + (dx > 0 and 1 or 0) - x1 / 16) / dx)
  local next_y = math.abs((row + (dy > 0 and 1 or 0) - y1 / 16) / dy)
  while not solid[(row + 1) * 1024 + column + 1] do
    if next_x < next_y and next_x < 1 then
      column, next_x = column + (dx > 0 and 1 or -1), next_x + math.abs(1 / dx)
    elseif next_y < 1 then
      row, next_y = row + (dy > 0 and 1 or -1), next_y + math.abs(1 / dy)
    else
      return nil
    end
  end
  return true
end

function world.spawn(_, name, entity)
  entity.angle, entity.fire = 0, fire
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
  move(lists.spark or {})
  expire(lists.spark or {})
end
local ms = (os.clock() - started) * 1000 / TICKS

local sum = 0
for _, dot in ipairs(dots) do
  sum = sum + dot.x + dot.y
end
print("everyday", string.format("%.4f", ms), string.format("%d", math.floor(sum)))
