-- The Gloam, and the ember that it has taken.
local dialogue = require "lib.dialogue"
local room = require "lib.room"

local GLOAM_HP = 12
local on = room.on

effect "ripple" {
  file = "ripple.frag",
  values = {
    strength = function(world)
      return world.roar
    end,
  },
}

bullet "soot" {
  sprite = {
    image = "soot.png",
    frame = { 10, 10 },
    origin = "center",
    animations = { default = { frames = { 1, 2 } } },
  },
  hitboxes = { circle(0, 0, 3.5) },
  light = { radius = 22, color = "#c58cff" },
}
collide("soot", "solid", {
  on_hit = function(soot)
    soot:remove()
  end,
})

pickup "ember" {
  sprite = {
    image = "ember.png",
    frame = { 12, 14 },
    origin = { 6, 9 },
    animations = { default = { frames = { 1, 2, 3 } } },
  },
  hitboxes = { circle(0, 0, 6) },
  light = { radius = 130, color = "#ffb060", shadows = "solid" },
  accept = { "missed-hit", "phantom-hit" },
}
collide("hero", "ember", {
  on_hit = function(_, _, world)
    world:play("treasure")
    world:go("ending", { transition = "fade", ticks = 120 })
  end,
})

---@param world moonbox.World
local function roar(world)
  world:play("roar")
  world.roar = 4
  wait(world:tween({ roar = 0 }, 70))
end

---The cut-scene.
---@param gloam moonbox.Entity
---@param world moonbox.World
local function wake(gloam, world)
  local hero = world:first("hero")
  hero.is_held, hero.pose = true, "walk_up"
  wait(hero:move_to(hero.x, hero.y - 36, 40))
  hero.pose, hero.facing, hero.aim = "stand_up", "up", 270
  world.camera.follow = gloam
  wait(gloam:tween({ light = { radius = 90 } }, 50))
  dialogue.run(world, function()
    dialogue.say(world, "The Gloam", "Another little light. I was so cold, and the first is so warm. Give me yours.")
  end)
  wait(1)
  gloam.pose = "default"
  roar(world)
  world:music("gloam", { fade = 20 })
  world.camera.follow = nil
  hero.is_held = false
end

enemy "gloam" {
  sprite = "gloam",
  pose = "coiled",
  hitboxes = { circle(0, 2, 9, { tag = "feet" }), circle(0, -6, 13, { tag = "hurt" }) },
  hp = GLOAM_HP,
  light = { radius = 24, color = "#ff8c5a", shadows = "solid" },
  accept = { "missed-hit", "phantom-hit" },
  timeline = {
    phase("waking", { wake }),
    phase("fighting", loop {
      set { pose = "default", motion = { speed = 0.7, seek = { target = "hero" } } },
      wait(110),
      set { pose = "coiled", motion = { speed = 0 } },
      wait(45),
      fire("soot", { count = 10, spread = 360, speed = 1.1, aim = "hero", y = -6 }),
      wait(50),
    }),
  },
  on_draw = function(self, _, draw)
    if self.phase == "fighting" then
      draw:panel("panel", 106, 165, 108, 10, { space = "screen" })
      draw:rect(110, 168, 100 * self.hp / GLOAM_HP, 4, { space = "screen", color = "orchid" })
    end
  end,
  on_death = function(self, world)
    for soot in world:each("soot") do
      soot:remove()
    end
    world:burst("dust", self.x, self.y, { count = 120 })
    world:music(false, { fade = 90 })
    world:start(roar, world)
    world:spawn("ember", { x = 168, y = 72 })
    world.score = world.score + 200
  end,
}

room.declare("lair", {
  title = "The Gloam's Lair",
  song = "cave",
  entrance = "cave",
  ambient = "#2c2444",
  rows = [[
    %%%%%%%%%%%%%%%%%%%%%
    %%%%%x_________x%%%%%
    %%_________________%%
    %_________G_________%
    %____I_________I____%
    %___________________%
    %___________________%
    %x_________________x%
    %____I_________I____%
    %___________________%
    %%%_______________%%%
    %%%%%%%%__1__%%%%%%%%
    %%%%%%%%%%%%%%%%%%%%%
  ]],
  legend = { G = on("_", { "gloam" }), ["1"] = on("_", { "arrival", from = "cave" }) },
})
patch "scene:lair" { effects = { "ripple" } }
