-- The dinosaur runner. The game scrolls everything in the layer `obstacle` and ends the run on any
-- hit, so a new obstacle needs only a look, hitboxes and a `spawn` table.
local offers = require "offers"
local scenery = require "scenery"
local score = require "score"

local TOP_SPEED = 13
local SCROLLING = { "obstacle", offers.PLATFORM, offers.PIT, offers.PRIZE }

game {
  title = "Runner",
  size = { 600, 150 },
  background = "#ecd3a0",
  layers = { "scenery", offers.PLATFORM, offers.PIT, offers.PRIZE },
  roles = { [offers.PIT] = "hazard", [offers.PRIZE] = "pickup" },
  actions = {
    jump = { "space", "up", "mouse_left", "touch", "pad_a" },
    duck = { "down", "pad_down", "pad_b" },
  },
  state = {
    speed = 6.001,
    distance = 0,
    clearance = 0, -- How far the newest obstacle must be from the right edge before the next comes.
    milestone = 0,
    flash = 0,
    night = 0,
  },
  -- Top speed comes at tick 7000. The names under `ignore` make no difference to survival.
  check = { ticks = 7600, ignore = { "scenery", "score", "distance", "milestone", "flash", "night", "runner_bonus" } },

  on_start = function(world)
    scenery.start(world)
    world:spawn("dino")
  end,

  on_tick = function(world)
    local speed = world.speed
    for _, layer in ipairs(SCROLLING) do
      for thing in world:each(layer) do
        thing.x = thing.x - math.floor(speed + (thing.drift or 0))
      end
    end
  end,

  on_tick_end = function(world)
    if world.over then
      return
    end
    local speed = world.speed
    score.advance(world, speed)
    if speed < TOP_SPEED then
      world.speed = speed + 0.001
    end
  end,

  on_draw = function(world, draw)
    scenery.draw_sky(world, draw)
    score.draw(world, draw)
  end,
}

sound "crash" { wave = "noise", pitch = 900, to = 90, ticks = 22 }

collide("player", "obstacle", {
  swept = false, -- The classic game looks only at where things end the tick.
  on_hit = function(dino, _, world)
    dino.pose = "crashed"
    world:play("crash")
    world:game_over()
  end,
})

collide("player", offers.PRIZE, {
  on_hit = function(_, prize)
    prize:remove()
  end,
})
