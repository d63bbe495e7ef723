-- The village, and the elder who sends the hero out.
local dialogue = require "lib.dialogue"
local room = require "lib.room"

local on, say = room.on, dialogue.say

---@param world moonbox.World
local function send_out(world)
  say(world, "Elder", "The Gloam came in the night, and took the ember from our hearth. No other fire will catch.")
  if dialogue.ask(world, "Elder", "Will you bring it home?", { "I will.", "Not yet." }) == 2 then
    say(world, "Elder", "Then come back before the frost does.")
    return
  end
  local gifts = { "A stout heart", "Oil for a bright lamp" }
  if dialogue.ask(world, "Elder", "Take my old sword, and one thing more.", gifts) == 1 then
    world.saved.hearts = 5
  else
    world.saved.hearts, world.saved.glow = 4, 120
  end
  world.saved.sword, world.health = true, world.saved.hearts
  world:play("treasure")
  say(world, "Elder", "Cut through the bushes to the east. There is a lantern in the wood, and you will need it.")
end

entity "elder" {
  extends = "prop",
  sprite = "elder",
  hitboxes = { circle(0, -1, 6) },
  state = {
    talk = function(_, world)
      dialogue.run(world, function()
        if not world.saved.sword then
          return send_out(world)
        end
        world.health = world.saved.hearts
        world:play("mend")
        say(world, "Elder", "Have some soup. It is cold, but it is soup.")
      end)
    end,
  },
  on_draw = function(self, world, draw)
    if not world.saved.sword then
      draw:text("!", self.x - 3, self.y - 25 + self.age // 20 % 2, { color = "gold", outline = "#2a1c2e" })
    end
  end,
}

entity "child" {
  extends = "prop",
  sprite = "child",
  state = {
    talk = function(_, world)
      dialogue.run(world, function()
        say(world, "Child", "I saw it! It had wings as wide as a door, and it folded them just before it spat.")
      end)
    end,
  },
}

room.declare("village", {
  title = "Cinderwick",
  song = "village",
  entrance = "home",
  rows = [[
    ##########################
    ####,,,,,,,,,,,,,,,,,#####
    ##,,,,,,,,,,,,,,,,,,,,T,##
    #,T,,,,,,,,,,T,,,,,,,,,,##
    #,,,,H,,,,,,,,,,,B,,,,T,##
    #,,,,:,,,,,,,,,,,:,,,,,,##
    #,,,,:,,,:::::,,,:,,s,####
    #,,,,::::::O:E::::::::b:2>
    #,T,,,,,,:::::::::::::b::>
    #,,,,,,,,,,1,,,,,,,,,,####
    #,,~~~,,,,,:,,c,,,,,T,,,##
    #,~~~~~,,,,,,,,,,,,,,,,,##
    #,~~~~,,,T,,,,,,,T,,,,,###
    ##,,,,,,,,,,,#,,,,,,######
    ##########################
  ]],
  legend = {
    H = on(",", { "house" }),
    B = on(",", { "house", pose = "blue" }),
    O = on(":", { "hearth" }),
    E = on(":", { "elder" }),
    b = on(":", { "bush" }),
    c = on(",", { "child" }),
    s = on(",", { "sign", text = "East: Bramble Wood. Mind the thornlings. They do not mind you." }),
    ["1"] = on(":", { "arrival", from = "home" }),
    ["2"] = on(":", { "arrival", from = "wood", x = -4, y = 8 }),
    [">"] = on(":", { "door", to = "wood", x = 6 }),
  },
})
