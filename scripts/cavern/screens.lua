-- The title and the ending.
local backdrop = require "lib.backdrop"
local heading = require "lib.heading"
local progress = require "lib.progress"

local GOLD = "#ffc93c"

particles "firefly" {
  count = 1,
  radius = 170,
  speed = range(0.05, 0.25),
  lifetime = range(90, 180),
  color = { "#000", "#ffe98a", "#8affc1" },
  blend = "add",
}
particles "glitter" { count = 40, speed = range(0.5, 2), gravity = 0.03, lifetime = range(40, 70), color = GOLD }

-- The hero on a ledge, who does nothing but breathe.
entity "poser" { x = 40, y = 128, z = 1, sprite = "hero", scale = 2 }
tilemap "ledge" {
  rows = (("."):rep(20) .. "\n"):rep(10) .. ("#"):rep(20) .. "\n" .. ("="):rep(20),
  legend = { ["#"] = { sprite = "moss", frame = 2 }, ["="] = { sprite = "moss", frame = 1 } },
}

---@param _ moonbox.Entity
---@param world moonbox.World
local function fireflies(_, world)
  world:burst("firefly", 160, 80)
end

scene "title" {
  map = "ledge",
  background = "#56739a",
  timeline = loop { fireflies, wait(4) },
  menu = {
    {
      "Continue",
      progress.continue,
      when = function(world)
        return world.saved.level ~= "cave"
      end,
    },
    {
      "New game",
      function(world)
        world:go("cave")
      end,
    },
    y = 92,
    color = "#ffffff",
  },
  on_enter = function(world)
    backdrop(world, { "#5a77a0", "#4a628a" })
    world:spawn("poser")
  end,
  on_draw = function(world, draw)
    heading(draw, "CAVERN", 28, { scale = 5, color = GOLD })
    local left, right, jump = draw:key_name("left"), draw:key_name("right"), draw:key_name("jump")
    if jump ~= "" then
      local keys = ("%s %s run    %s jump"):format(left, right, jump)
      draw:text(keys, 160, 169, { align = "center", color = "#d6d0f5" })
    end
    if world.saved.fewest_mishaps then
      draw:text("★ Fewest mishaps: " .. world.saved.fewest_mishaps, 160, 76, { align = "center", color = "#8affc1" })
    end
  end,
}

---@param _ moonbox.Entity
---@param world moonbox.World
local function firework(_, world)
  world:burst("glitter", math.random(40, 280), math.random(30, 90))
  world:play("coin", { pitch = 0.6 + 0.8 * math.random(), volume = 0.6 })
end

scene "ending" {
  map = "ledge",
  background = "#6aa5d8",
  timeline = {
    set { banner = 0 },
    together { tween({ banner = 1 }, 60), loop(9, { firework, wait(22) }) },
    wait(50),
    function(_, world)
      world:win("You found the way out!")
    end,
  },
  on_enter = function(world)
    world:spawn("poser")
    progress.set_record(world)
  end,
  on_draw = function(world, draw)
    heading(draw, "Daylight!", 48, { scale = 4, color = "#fff2a8", alpha = world.banner })
    local tally = ("Coins: %d    Mishaps: %d"):format(world.coins, world.mishaps)
    heading(draw, tally, 100, { scale = 1, alpha = world.banner })
  end,
}
