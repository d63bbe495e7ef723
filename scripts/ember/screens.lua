-- The title, the options and the ending. All three show the village by night.
local room = require "lib.room"

local OUTLINE = "#2a1c2e"
local TEXT_SPEEDS = { "slow", "usual", "quick" }

tilemap "night" {
  extends = "village",
  legend = { E = replace { "arrival", under = ":" }, c = replace { "arrival", under = "," } },
}

---Lights the hearth, and looks at it.
---@param world moonbox.World
---@param radius number
---@return moonbox.Entity
local function kindle(world, radius)
  local hearth = world:first("hearth")
  hearth.pose = "lit"
  hearth.light = { radius = radius, color = "#ffb060", shadows = "solid", y = 8 }
  hearth:start(function()
    while true do
      world:burst("sparks", hearth.x, hearth.y - 12)
      wait(8)
    end
  end)
  return hearth
end

---@param world moonbox.World
local function continue(world)
  world.health = world.saved.hearts
  world:go(room.exists[world.saved.room] and world.saved.room or "village", { transition = "fade" })
end

---@param world moonbox.World
local function new_game(world)
  local saved = world.saved
  saved.room, saved.from, saved.hearts, saved.glow, saved.sword, saved.lantern = "village", "home", 3, 76, false, false
  saved.remembered = {}
  continue(world)
end

scene "title" {
  map = "night",
  ambient = "#39407a",
  camera = false,
  menu = {
    {
      "Continue",
      continue,
      when = function(world)
        return world.saved.sword
      end,
    },
    { "New game", new_game },
    {
      "Options",
      function(world)
        world:push("options")
      end,
    },
    y = 122,
  },
  on_enter = function(world)
    local hearth = kindle(world, 130)
    world.camera.x, world.camera.y = hearth.x - 160, hearth.y - 96
    world:music("village", { volume = 0.6, fade = 60 })
  end,
  on_draw = function(world, draw)
    draw:panel("panel", 160, 116, 96, world.saved.sword and 47 or 35, { align = "center" })
    draw:text("EMBER", 160, 16, { scale = 5, align = "center", color = "#ffc23c", outline = OUTLINE })
    local use = draw:key_name("use")
    if use ~= "" then
      draw:text(use .. ": talk and swing", 160, 168, { align = "center", color = "thistle", outline = OUTLINE })
    end
  end,
}

---@param by integer
---@return fun(world: moonbox.World)
local function change_text_speed(by)
  return function(world)
    world.saved.text_speed = (world.saved.text_speed + by - 1) % #TEXT_SPEEDS + 1
  end
end

---@param page "sound"|"keys"
---@return fun(world: moonbox.World)
local function opening(page)
  return function(world)
    world:open_menu(page)
  end
end

scene "options" {
  menu = {
    {
      function(world)
        return "Text: " .. TEXT_SPEEDS[world.saved.text_speed]
      end,
      left = change_text_speed(-1),
      right = change_text_speed(1),
    },
    { "Music and sounds", opening("sound") },
    { "Keys", opening("keys") },
    {
      "Quit the game",
      function(world)
        world:quit()
      end,
    },
    {
      "Back",
      function(world)
        world:pop()
      end,
    },
    y = 80,
  },
  on_draw = function(_, draw)
    draw:panel("panel", 160, 72, 150, 82, { align = "center" })
  end,
}

scene "ending" {
  map = "village",
  ambient = "#39407a",
  camera = { follow = "hearth" },
  timeline = {
    set { banner = 0 },
    wait(90),
    tween({ banner = 1 }, 60),
    wait(240),
    function(_, world)
      world:win("The hearth burns again.")
    end,
  },
  on_enter = function(world)
    local hearth = kindle(world, 30)
    hearth:tween({ light = { radius = 240 } }, 180)
    world:spawn("prop", { sprite = "hero", pose = "stand_side", x = hearth.x - 30, y = hearth.y })
    world:music("village", { fade = 120 })
    world.saved.room, world.saved.from = "village", "home"
  end,
  on_draw = function(world, draw)
    local style = { align = "center", color = "cornsilk", outline = OUTLINE, alpha = world.banner, wrap = 250 }
    draw:text("That night, they left one window open, in case a moth was cold.", 160, 146, style)
  end,
}
