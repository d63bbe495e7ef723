-- What lives in the wood and the cave. An enemy sleeps until the hero is near, and then finds its way.
local SIGHT = 84
local STUN_TICKS = 18

---@param self moonbox.Entity
---@param world moonbox.World
---@return boolean
local function hero_is_near(self, world)
  return world:nearest(self.x, self.y, "hero", SIGHT) ~= nil
end

enemy "thornling" {
  sprite = {
    image = "thornling.png",
    frame = { 18, 18 },
    origin = { 9, 11 },
    animations = { default = { frames = { 1, 2 } } },
  },
  hitboxes = { circle(0, 0, 5, { tag = "feet" }), circle(0, -1, 6, { tag = "hurt" }) },
  hp = 2,
  remember = true,
  motion = { speed = 0 },
  accept = { "missed-hit", "phantom-hit" },
  state = { pace = 0.6 },
  timeline = {
    wait_until(hero_is_near),
    function(self)
      self.motion = { speed = self.pace, seek = { target = "hero" } }
    end,
  },
  on_death = function(self, world)
    world:burst("dust", self.x, self.y)
    world.score = world.score + 10
    if world.health < world.saved.hearts then
      world:spawn("heart", { x = self.x, y = self.y })
    end
  end,
}

enemy "moth" {
  extends = "thornling",
  sprite = "moth",
  hp = 1,
  light = { radius = 20, color = "#9a6adf" },
  state = { pace = 0.85 },
}

pickup "heart" {
  sprite = "heart",
  hitboxes = { circle(0, 0, 5) },
  lifetime = 600,
  light = { radius = 18, color = "pink" },
}

collide("hero", "heart", {
  on_hit = function(_, heart, world)
    world.health = math.min(world.health + 1, world.saved.hearts)
    world:play("mend")
    heart:remove()
  end,
})

---Throws an enemy back, and then lets it come again.
---@param foe moonbox.Entity
---@param sword moonbox.Entity
local function knock_back(foe, sword)
  foe.motion = { seek = false, direction = sword.angle, speed = 3, drag = 0.15 }
  foe:after(STUN_TICKS, function()
    foe.motion = { speed = foe.pace, drag = 0, seek = { target = "hero" } }
  end)
end

collide("enemy", "solid", { respond = "slide", max_slope = 0, tags = { "feet", false } })
collide("enemy", "enemy", { respond = "push", tags = { "feet", "feet" } })
collide("sword", "enemy", {
  tags = { "hit", "hurt" },
  on_hit = function(sword, foe, world, contact)
    if contact.began then
      foe:flash()
      world:play("hit")
      world.score = world.score + 5
      if foe.pace then
        knock_back(foe, sword)
      end
    end
  end,
})
