-- The figures of collision.md, as a game: tick N shows figure N. `make.sh` saves them.
local BLUE, GOLD, RED, GREY = "#4cc9f0", "#ffd166", "#ef476f", "#8890b0"

local SHAPES = {
  point = point(14, -8),
  circle = circle(0, 0, 18),
  box = box(0, 0, 34, 18),
  obb = obb(0, 0, 50, 14, 25),
  segment = segment(-28, 14, 28, -14),
  capsule = capsule(-22, 8, 22, -8, 8),
  polygon = polygon { -22, -18, 22, -18, 22, 18, 0, 0, -22, 18 },
  square = box(0, 0, 24, 24),
  wall = box(0, -20, 3, 40),
  blade = box(0, -1, 40, 2),
  ball = circle(0, 0, 6),
}
for name, shape in pairs(SHAPES) do
  entity("a_" .. name) { color = BLUE, lifetime = 1, hitboxes = { shape } }
end
entity "a_pixels" {
  color = BLUE,
  lifetime = 1,
  sprite = { pixels = "..###..\n.#####.\n##.#.##\n#######\n#.#.#.#", scale = 7, origin = "center" },
  hitboxes = { pixels() },
}

---@class Figure
---@field [integer] { [1]: string, [2]: number, [3]: number, [4]: table? } The entities.
---@field marks? fun(draw: moonbox.Draw)

---@param draw moonbox.Draw
---@param x number
---@param y number
local function origin(draw, x, y)
  draw:line(x - 4, y, x - 2, y, { color = GOLD })
  draw:line(x + 2, y, x + 4, y, { color = GOLD })
  draw:line(x, y - 4, x, y - 2, { color = GOLD })
  draw:line(x, y + 2, x, y + 4, { color = GOLD })
end

---@param draw moonbox.Draw
---@param text string
---@param x number
---@param color? string
local function caption(draw, text, x, color)
  draw:text(text, x, 53, { font = "small", align = "center", color = color or GREY })
end

---@type Figure[]
local FIGURES = {}
for _, name in ipairs { "point", "circle", "box", "obb", "segment", "capsule", "polygon", "pixels" } do
  FIGURES[#FIGURES + 1] = {
    { name, 60, 30 },
    marks = function(draw)
      origin(draw, 60, 30)
    end,
  }
end

FIGURES[9] = {
  { "square", 5, 14 },
  { "square", 29, 20, { color = GREY } },
  { "square", 68, 14 },
  { "square", 88, 20, { color = RED, alpha = 0.7 } },
  marks = function(draw)
    caption(draw, "no hit", 29)
    caption(draw, "hit", 90, RED)
  end,
}
FIGURES[10] = {
  { "box", 36, 20 },
  { "box", 54, 20 },
  { "ball", 84, 20, { color = GREY } },
  { "ball", 36, 38, { color = RED } },
  marks = function(draw)
    draw:rect(30, 8, 40, 38, { fill = false, color = GOLD })
    caption(draw, "hit", 36, RED)
    caption(draw, "no hit", 88)
  end,
}
FIGURES[11] = {
  { "wall", 50, 26, { color = RED } },
  { "wall", 72, 26 },
  marks = function(draw)
    draw:line(10, 26, 50, 26)
    draw:line(53, 26, 108, 26, { alpha = 0.3 })
    caption(draw, "from", 12)
    caption(draw, "hit", 52, RED)
    caption(draw, "to", 108)
  end,
}
FIGURES[12] = {
  { "blade", 40, 8, { alpha = 0.25 } },
  { "blade", 40, 8, { angle = 22, alpha = 0.4 } },
  { "blade", 40, 8, { angle = 45, color = RED } },
  { "blade", 40, 8, { angle = 67, alpha = 0.7 } },
  { "blade", 40, 8, { angle = 90 } },
  { "ball", 66, 34, { color = GREY } },
  marks = function(draw)
    caption(draw, "one tick", 60)
  end,
}
FIGURES[13] = {
  { "box", 43, 32 },
  { "ball", 30, 8, { alpha = 0.3, color = "#ffffff" } },
  { "ball", 60, 26, { color = "#ffffff" } },
  { "ball", 90, 44, { alpha = 0.3, color = "#ffffff" } },
  marks = function(draw)
    draw:line(60, 32, 60, 8, { color = RED })
    draw:text("nx, ny", 65, 6, { font = "small", color = RED })
    caption(draw, "time 0.5", 60)
  end,
}
FIGURES[14] = {
  { "obb", 30, 26 },
  { "obb", 90, 26, { flip_x = true } },
  marks = function(draw)
    caption(draw, "as declared", 30)
    caption(draw, "flip_x", 90)
  end,
}

game {
  size = { 120, 60 },
  background = "#161826",
  on_tick = function(world)
    for _, part in ipairs(FIGURES[world.tick]) do
      world:spawn("a_" .. part[1], part[4]):teleport(part[2], part[3])
    end
  end,
  on_draw = function(world, draw)
    FIGURES[world.tick].marks(draw)
  end,
}
