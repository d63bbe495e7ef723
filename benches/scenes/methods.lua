-- 1,000 calls of one method in each tick or frame, among entities and tiles that are equally dense at any count.
local JOB = "nothing"
local COUNT = 100
local SIDE = 16 * math.floor(math.sqrt(COUNT))

local function pass() end

local jobs = {
  nothing = function(_, it)
    return it
  end,
  each = function(world)
    for hero in world:each("player") do
      hero.z = 1
    end
  end,
  first = function(world)
    world:first("dot")
  end,
  count = function(world)
    world:count("dot")
  end,
  touching = function(world, it, other)
    world:touching(it, other)
  end,
  query = function(world, _, _, i)
    world:query(circle(i % SIDE, 40, 12), "dot")
  end,
  raycast = function(world, _, _, i)
    world:raycast(i % SIDE, 40, i % SIDE + 30, 50, "dot")
  end,
  nearest = function(world, _, _, i)
    world:nearest(i % SIDE, 40, "dot")
  end,
  path = function(world, _, _, i)
    world:path(8, 8, 40 + i % 50, 70)
  end,
  tile = function(world, _, _, i)
    world:tile(i % SIDE, 40)
  end,
  set_tile = function(world, _, _, i)
    world:set_tile(i % SIDE, 40, i % 2 == 0 and "#")
  end,
  held = function(world)
    world:held("go")
  end,
  axis = function(world)
    world:axis("move")
  end,
  spawn = function(world, _, _, i)
    world:spawn("spark", { x = i, vy = 1 })
  end,
  fire = function(_, it, _, i)
    it:fire("spark", { direction = i, speed = 2 })
  end,
  play = function(world)
    world:play("tick")
  end,
  burst = function(world, _, _, i)
    world:burst("dust", i, 40)
  end,
  after = function(_, it)
    it:after(1, pass)
  end,
  start = function(_, it)
    it:start(pass)
  end,
  tween = function(_, it)
    it:tween({ alpha = 0.5 }, 1)
  end,
  move_to = function(_, it)
    it:move_to(it.x, it.y, 1)
  end,
  teleport = function(_, it)
    it:teleport(it.x, it.y)
  end,
  attach = function(world, it)
    it:attach(world:first("player"), 1, 1)
  end,
  flash = function(_, it)
    it:flash()
  end,
  shake = function(world)
    world.camera:shake(1, 1)
  end,
  remove = function(world)
    world:spawn("spark"):remove()
  end,
  detach = function(_, it)
    it:detach()
  end,
  drop = function(_, it)
    it:drop()
  end,
  stop = function(_, it)
    it:after(9, pass):stop()
  end,
  properties = function(world)
    world:properties()
  end,
  objects = function(world)
    world:objects()
  end,
  bounds = function(world)
    world:bounds()
  end,
  pointer = function(world)
    world:pointer()
  end,
  pressed = function(world)
    world:pressed("go")
  end,
  released = function(world)
    world:released("go")
  end,
  music = function(world)
    world:music("tick")
  end,
  freeze = function(world)
    world:freeze(0)
  end,
  draw_text = function(draw)
    draw:text("Score 120", 9, 9)
  end,
  draw_measure = function(draw)
    draw:measure("Score 120")
  end,
  draw_key_name = function(draw)
    draw:key_name("go")
  end,
  draw_sprite = function(draw)
    draw:sprite("tile", 9, 9)
  end,
  draw_panel = function(draw)
    draw:panel("tile", 9, 9, 40, 20)
  end,
  draw_rect = function(draw)
    draw:rect(9, 9, 8, 8)
  end,
  draw_circle = function(draw)
    draw:circle(9, 9, 6)
  end,
  draw_line = function(draw)
    draw:line(9, 9, 40, 20)
  end,
  draw_polygon = function(draw)
    draw:polygon({ 9, 9, 30, 12, 20, 25 })
  end,
  draw_invert = function(draw)
    draw:invert()
  end,
}
local IS_DRAWN = JOB:find("^draw_")

local rows, dots = {}, {}
for row = 1, SIDE // 16 do
  rows[row] = (row % 4 == 0 and "###.." or "....."):rep(SIDE // 80)
end
tilemap "walls" { rows = rows, legend = { ["#"] = { solid = true } } }
player "hero" {}
enemy "dot" { edges = "none", visible = false, hitboxes = { circle(0, 0, 3) } }
bullet "spark" { edges = "none", lifetime = 1 }
particles "dust" { lifetime = 2 }
sound "tick" {}
sprite "tile" { pixels = ("######\n"):rep(6) }

game {
  map = "walls",
  actions = { go = "space" },
  pointer = true,
  axes = { move = { stick = "left" } },
  on_start = function(world)
    world:spawn("hero")
    for i = 1, COUNT do
      dots[i] = world:spawn("dot", { x = math.random(SIDE), y = math.random(SIDE) })
    end
  end,
  on_tick = function(world)
    local job = jobs[JOB]
    for i = 1, IS_DRAWN and 0 or 1000 do
      job(world, dots[i * 7 % COUNT + 1], dots[i % COUNT + 1], i)
    end
  end,
  on_draw = function(_, draw)
    local job = jobs[JOB]
    for _ = 1, IS_DRAWN and 1000 or 0 do
      job(draw)
    end
  end,
}
