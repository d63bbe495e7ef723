-- The wood, with the lantern in its far corner.
local dialogue = require "lib.dialogue"
local room = require "lib.room"

local on = room.on

entity "chest" {
  extends = "prop",
  sprite = {
    image = "chest.png",
    frame = { 18, 18 },
    origin = { 9, 11 },
    animations = { open = { frames = { 2, 3 }, ticks = 20, loop = false } },
  },
  hitboxes = { box(-7, -5, 14, 10) },
  remember = "saved",
  light = { radius = 30, color = "gold" },
}

---@param chest moonbox.Entity
---@param world moonbox.World
local function open(chest, world)
  chest.pose = "open"
  world.saved.lantern = true
  world:first("hero").light.radius = world.saved.glow
  world:play("treasure")
  dialogue.run(world, function()
    dialogue.say(world, "", "A lantern! Its little flame is the only one for miles. The cave is to the north.")
  end)
end

collide("hero", "chest", {
  on_hit = function(_, chest, world)
    if chest.pose ~= "open" then
      open(chest, world)
    end
  end,
})

room.declare("wood", {
  title = "Bramble Wood",
  song = "wood",
  entrance = "village",
  ambient = "#9fb0c8",
  rows = [[
    ###############%%%^^%%%#########
    #######,,,,####%%%3_%%%##,,,,###
    ####,,,,T,,,,,,,s,::,,,,,,T,,,##
    ###,,T,,,,,t,,,,,,::,,T,,,,t,,,#
    ###,,,,,,,,,,T,,,,::,,,,,,,,,T,#
    ####,,,,~~~,,,,,,,::,,,~~~~,,,,#
    ####,T,~~~~~,,,T,,::,,~~~~~~,,,#
    <1::,,,,~~~,,,,,,,::,,,~~~~,,T,#
    <::::::,,,,,,t,::::::,,,,,,,,,,#
    ####,::::::::::::,,::,,T,,t,,,##
    ###,,,,,T,,,,,,,,,,::,,,,,,,,###
    ##,,T,,,,,,b,,T,,,,::,####bb####
    ##,,,,,,,,bbb,,,,,,::,,,##,,,,##
    ###,,,t,,,,b,,,,T,,::::bb,,,C,,#
    ####,,,,,,,,,,,,,,,,,,,,##,,,,##
    ################################
  ]],
  legend = {
    C = on(",", { "chest" }),
    s = on(",", {
      "sign",
      text = "The Hollow. It is very dark in there. Some say that the braziers like a good knock.",
    }),
    ["1"] = on(":", { "arrival", from = "village", x = 4, y = 8 }),
    ["3"] = on("_", { "arrival", from = "cave", x = 8, y = 8 }),
    ["<"] = on(":", { "door", to = "village", x = -6 }),
    ["^"] = on("_", { "door", to = "cave", transition = "fade", y = -4 }),
  },
})
