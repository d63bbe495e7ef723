-- What stands about, and the doors between the rooms. The hero can talk to any solid that has `talk`.
local dialogue = require "lib.dialogue"

-- Only its foot is in the way, so that the hero can walk behind it.
entity "prop" { layer = "solid", hitboxes = { circle(0, 0, 5) }, accept = { "missed-hit", "phantom-hit" } }

entity "tree" { extends = "prop", sprite = { image = "tree.png", origin = { 18, 37 } }, hitboxes = { circle(0, 0, 6) } }
entity "pillar" {
  extends = "prop",
  sprite = { image = "pillar.png", origin = { 9, 23 } },
  hitboxes = { box(-7, -5, 14, 10) },
}
entity "hearth" { extends = "prop", sprite = "hearth", hitboxes = { capsule(-7, 0, 7, 0, 8) } }
entity "crystal" {
  extends = "prop",
  sprite = { image = "crystal.png", origin = { 8, 12 } },
  hitboxes = { circle(0, 0, 5) },
  light = { radius = 48, color = "#4fb8e8", shadows = "solid" },
}
entity "house" {
  extends = "prop",
  sprite = { image = "house.png", frame = { 66, 60 }, origin = { 33, 50 }, animations = { blue = { frames = { 2 } } } },
  hitboxes = { box(-28, -20, 56, 27) },
}

entity "bush" {
  extends = "prop",
  sprite = { image = "bush.png", origin = { 9, 10 } },
  hitboxes = { box(-8, -7, 16, 14) },
  hp = 1,
  remember = "saved",
  on_death = function(self, world)
    world:burst("leaves", self.x, self.y)
    world.score = world.score + 1
  end,
}
collide("sword", "bush")

entity "sign" {
  extends = "prop",
  sprite = { image = "sign.png", origin = { 8, 13 } },
  hitboxes = { circle(0, 0, 5) },
  state = {
    text = "",
    talk = function(self, world)
      dialogue.run(world, function()
        dialogue.say(world, "", self.text)
      end)
    end,
  },
}

-- Where the hero is put who comes `from` a room.
entity "arrival" { state = { from = "" } }

entity "door" { visible = false, hitboxes = { box(-8, -8, 16, 16) }, state = { to = "", transition = "slide" } }
collide("hero", "door", {
  tags = { "feet", false },
  on_hit = function(_, door, world)
    world:go(door.to, { with = world.saved.room, transition = door.transition, ticks = 40 })
  end,
})
