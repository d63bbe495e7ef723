-- Declares a place: a map, and a scene that puts the hero at the right door.
local OUTLINE = "#2a1c2e"

---An entry of a legend that spawns something in the middle of its cell.
---@param under string The tile to leave there.
---@param entry table
---@return table
local function on(under, entry)
  entry.anchor, entry.under = "center", under
  return entry
end

---By the full name. A save may name the room of a mod that is gone.
---@type table<string, boolean>
local exists = {}

local legend = {
  [","] = { sprite = "grass", frames = { 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 1, 2, 5, 6 } },
  [":"] = { sprite = "path", auto = true },
  ["~"] = { sprite = "water", auto = true, solid = true },
  ["#"] = { sprite = "thicket", auto = true, solid = true },
  ["_"] = { sprite = "floor", frames = { 1, 1, 2, 3, 4 } },
  ["%"] = { sprite = "rock", auto = true, solid = true },
  T = on(",", { "tree" }),
  b = on(",", { "bush" }),
  t = on(",", { "thornling" }),
  m = on("_", { "moth" }),
  x = on("_", { "crystal" }),
  I = on("_", { "pillar" }),
  Y = on("_", { "brazier" }),
}

---@param world moonbox.World
---@param entrance string
local function place_hero(world, entrance)
  local arrivals = {}
  for arrival in world:each("arrival") do
    arrivals[arrival.from] = arrival
  end
  local start = arrivals[world.saved.from] or arrivals[entrance]
  local hero = world:spawn("hero", { x = start.x, y = start.y })
  hero.light.radius = world.saved.lantern and world.saved.glow or 30
end

---@class ember.Room
---@field title string
---@field song string
---@field entrance string The room from which the hero first comes.
---@field rows string
---@field legend table<string, table> What it has besides the usual.
---@field ambient? moonbox.Color

---@param name string
---@param room ember.Room
---@return string # The name of its scene, as it holds in every pack.
local function declare(name, room)
  for symbol, entry in pairs(legend) do
    room.legend[symbol] = room.legend[symbol] or entry
  end
  tilemap(name) { rows = room.rows, legend = room.legend }
  local full_name
  full_name = scene(name) {
    map = name,
    ambient = room.ambient,
    timeline = { set { banner = 1 }, wait(90), tween({ banner = 0 }, 30) },
    on_enter = function(world, from)
      world.saved.room, world.saved.from = full_name, from or world.saved.from
      world:music(room.song, { fade = 60 })
      place_hero(world, room.entrance)
    end,
    on_draw = function(world, draw)
      for heart = 1, world.saved.hearts do
        draw:sprite("heart", 10 * heart, 9, { frame = heart <= world.health and 1 or 2 })
      end
      draw:text(room.title, 314, 5, { align = "right", alpha = world.banner, outline = OUTLINE })
    end,
  }
  exists[full_name] = true
  return full_name
end

return { declare = declare, exists = exists, on = on }
