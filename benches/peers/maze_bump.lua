-- Runs scenes/maze.lua on bump.lua, as a game in LÖVE would. Each tile is an item, as its manual has it.
-- Usage: luajit maze_bump.lua SCENE_FILE BUMP_FILE
-- Prints: a name, milliseconds per tick, and the number of collisions.

local TICKS = 200

local space = dofile(arg[2]).newWorld(32)
local wanderers, kind, start = {}, nil, nil

local api = { math = math, table = table }

function api.box() end
function api.collide() end

function api.entity()
  return function(fields)
    kind = fields
  end
end

function api.game(fields)
  start = fields.on_start
end

function api.tilemap()
  return function(fields)
    for row, text in ipairs(fields.rows) do
      for column in text:gmatch("()#") do
        space:add({ is_solid = true }, 16 * (column - 1), 16 * (row - 1), 16, 16)
      end
    end
  end
end

local world = {}

function world.spawn(_, _, wanderer)
  wanderers[#wanderers + 1] = wanderer
  space:add(wanderer, wanderer.x, wanderer.y, 10, 10)
end

local function response(_, other)
  return other.is_solid and "slide"
end

assert(loadfile(arg[1], "t", api))()
assert(start)(world)

local on_tick = assert(kind).on_tick
local collisions = 0
local started = os.clock()
for _ = 1, TICKS do
  for _, it in ipairs(wanderers) do
    on_tick(it)
    local x, y, _, count = space:move(it, it.x + it.vx, it.y + it.vy, response)
    it.x, it.y, collisions = x, y, collisions + count
  end
end
print("maze", string.format("%.4f", (os.clock() - started) * 1000 / TICKS), collisions)
