-- The crowd scene of scenes.lua tuned for LuaJIT as storm_ffi.lua is: C arrays, sorted by cell on every
-- tick, so that each circle meets its neighbours in two runs of memory.
-- Usage: luajit crowd_ffi.lua [ticks]

local ffi = require "ffi"
local floor, min = math.floor, math.min
local SIZE, COUNT = 2048, 20000
local WIDE, HIGH = 16, 4 -- The fastest cell of the five that were tried.
local STRIDE = SIZE / WIDE + 2
local CELLS = STRIDE * (SIZE / HIGH + 2)

local function doubles()
  return ffi.new("double[?]", COUNT + 1)
end
local x, y, vx, vy, sorted_x, sorted_y = doubles(), doubles(), doubles(), doubles(), doubles(), doubles()
local cell, sorted_cell = ffi.new("int32_t[?]", COUNT), ffi.new("int32_t[?]", COUNT)
local starts = ffi.new("int32_t[?]", CELLS + 2)

local seed = 1
local function draw()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end
for i = 0, COUNT - 1 do
  x[i], y[i] = draw() * SIZE, draw() * SIZE
  vx[i], vy[i] = draw() * 4 - 2, draw() * 4 - 2
end

local function sort()
  ffi.fill(starts, 4 * (CELLS + 2))
  for i = 0, COUNT - 1 do
    local px, py = x[i] + vx[i], y[i] + vy[i]
    px, py = px - floor(px * (1 / SIZE)) * SIZE, py - floor(py * (1 / SIZE)) * SIZE
    local k = floor(py * (1 / HIGH)) * STRIDE + floor(px * (1 / WIDE)) + 1
    x[i], y[i], cell[i] = px, py, k
    starts[k + 2] = starts[k + 2] + 1
  end
  local total = 0
  for k = 0, CELLS + 1 do
    total = total + starts[k]
    starts[k] = total
  end
  for i = 0, COUNT - 1 do
    local k = cell[i]
    local at = starts[k + 1]
    starts[k + 1] = at + 1
    sorted_x[at], sorted_y[at], sorted_cell[at] = x[i], y[i], k
  end
end

-- 1 if circle j is in the run and overlaps, without a branch for the compiler to guess wrong.
local function overlap(px, py, j, stop)
  local at = min(j, COUNT)
  local dx, dy = px - sorted_x[at], py - sorted_y[at]
  return min(1, math.max(0, min(math.ceil(16 - dx * dx - dy * dy), stop - j)))
end

local function count_pairs()
  local hits = 0
  for i = 0, COUNT - 1 do
    local px, py, k = sorted_x[i], sorted_y[i], sorted_cell[i]
    local stop, below, below_stop = starts[k + 2], starts[k + STRIDE - 1], starts[k + STRIDE + 2]
    hits = hits + overlap(px, py, i + 1, stop) + overlap(px, py, i + 2, stop)
    hits = hits + overlap(px, py, below, below_stop) + overlap(px, py, below + 1, below_stop)
    for j = i + 3, stop - 1 do
      hits = hits + overlap(px, py, j, stop)
    end
    for j = below + 2, below_stop - 1 do
      hits = hits + overlap(px, py, j, below_stop)
    end
  end
  return hits
end

local ticks, hits, started = tonumber(arg[1] or 200), 0, os.clock()
for _ = 1, ticks do
  sort()
  hits = hits + count_pairs()
end
print("crowd", string.format("%.4f", (os.clock() - started) * 1000 / ticks), hits)
