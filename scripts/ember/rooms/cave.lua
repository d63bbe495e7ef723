-- The dark cave. Its gate opens when every brazier burns.
local room = require "lib.room"

local on = room.on

entity "brazier" {
  extends = "prop",
  sprite = "brazier",
  hitboxes = { circle(0, 0, 5) },
  light = { radius = 16, color = "#ff9a4a", shadows = "solid" },
  remember = "saved",
}

entity "gate" {
  extends = "prop",
  sprite = { image = "gate.png", origin = { 8, 16 } },
  hitboxes = { box(-8, -4, 32, 12) },
  remember = "saved",
}

---@param world moonbox.World
local function open_the_gate(world)
  local gate = world:first("gate")
  local hero = world:first("hero")
  hero.is_held, hero.vx, hero.vy = true, 0, 0
  gate.light = { radius = 60, color = "#c58cff" }
  world.camera.follow = gate
  wait(40)
  world.camera:shake(2, 40)
  world:play("treasure")
  wait(gate:tween({ alpha = 0 }, 40))
  gate:remove()
  world.camera.follow = nil
  hero.is_held = false
end

collide("sword", "brazier", {
  on_hit = function(_, brazier, world)
    if brazier.pose == "lit" or not world.saved.lantern then
      return
    end
    brazier.pose = "lit"
    brazier.light.radius = 100
    world:play("kindle")
    world:burst("sparks", brazier.x, brazier.y - 10, { count = 20 })
    world.score = world.score + 25
  end,
})

---@param _ moonbox.Entity
---@param world moonbox.World
---@return boolean
local function all_burn(_, world)
  for brazier in world:each("brazier") do
    if brazier.pose ~= "lit" then
      return false
    end
  end
  return true
end

patch "gate" {
  timeline = {
    wait_until(all_burn),
    function(_, world)
      world:start(open_the_gate, world)
    end,
  },
}

room.declare("cave", {
  title = "The Hollow",
  song = "cave",
  entrance = "wood",
  ambient = "#1a1830",
  rows = [[
    %%%%%%%%%%%%%^^%%%%%%%%%%%%%
    %%%%%%%%%%%%%2_%%%%%%%%%%%%%
    %%____x%%%%%%G_%%%%%%_____%%
    %__Y____%%x______x%%___m___%
    %_______%%________%%_____Y_%
    %___m__________________%___%
    %%___%%____I____I____%%%__%%
    %%___%%_______m______%%___%%
    %x___%%%____________%%%____%
    %_______%__I____I__%%____m_%
    %%__m______________________%
    %%%_______%%____%%_____x_%%%
    %%%%%x__%%%%____%%%%___%%%%%
    %%%%%%%%%%%%%1_%%%%%%%%%%%%%
    %%%%%%%%%%%%%vv%%%%%%%%%%%%%
  ]],
  legend = {
    G = on("_", { "gate" }),
    ["1"] = on("_", { "arrival", from = "wood", x = 8, y = -4 }),
    ["2"] = on("_", { "arrival", from = "lair", x = 8, y = 4 }),
    ["^"] = on("_", { "door", to = "lair", transition = "fade", y = -4 }),
    v = on("_", { "door", to = "wood", transition = "fade", y = 4 }),
  },
})
