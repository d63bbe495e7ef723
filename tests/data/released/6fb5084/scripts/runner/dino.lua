-- The player. Its pose is also its state: running, jumping, ducking or crashed.
local footing = require "footing"
local offers = require "offers"
local round = require "lib.round"

local GROUND = footing.GROUND
local STEP = 6 -- It stays on a platform that sinks by up to this much in a tick.
local GRAVITY = 0.6
local HIGH = 63 -- Above this, letting go of the key cuts the jump short.
local CEILING = 30 -- Above this, it is cut short in any case.

-- The outer box keeps its standing width in every pose, as in the classic game.
local upright = {
  box(23, 1, 17, 16),
  box(2, 19, 30, 9),
  box(11, 36, 14, 8),
  box(2, 25, 29, 5),
  box(6, 31, 21, 4),
  box(10, 35, 15, 4),
  bounds = box(1, 1, 42, 45),
}

sound "jump" { wave = "square", pitch = 330, to = 660, ticks = 7, volume = 0.3 }

---@class runner.Dino: moonbox.Entity
---@field drop boolean Its own field, which hides the method of that name.

---@param self moonbox.Entity
local function cut(self)
  if self.high and self.fall < -5 then
    self.fall = -5
  end
end

---Uses up one of the jumps in the air that a mod has given, if there is one left.
---@param world moonbox.World
---@return boolean
local function take_air_jump(world)
  local extras = world:first("runner_extras")
  if not extras or extras.runner_air_jumps_used >= extras.runner_air_jumps then
    return false
  end
  extras.runner_air_jumps_used = extras.runner_air_jumps_used + 1
  return true
end

---@param self runner.Dino
---@param world moonbox.World
local function obey(self, world)
  if world:released("duck") then
    self.drop = false
    if self.pose == "ducking" then
      self.pose = "running"
    end
  end
  if world:pressed("jump") and self.pose == "running" then
    self.pose, self.fall = "jumping", -10 - world.speed / 10
    world:play("jump")
  elseif world:pressed("jump") and self.pose == "jumping" and take_air_jump(world) then
    self.fall, self.drop = -10, false
    world:play("jump", { pitch = 1.5 })
  elseif world:released("jump") then
    cut(self)
  end
  if world:pressed("duck") then
    if self.pose == "jumping" then
      self.drop, self.fall = true, 1
    else
      self.pose = "ducking"
    end
  end
end

---@param self runner.Dino
---@param world moonbox.World
---@param rest number
local function land(self, world, rest)
  self.pose = self.drop and "ducking" or "running"
  self.y, self.fall, self.high, self.drop = rest, 0, false, false
  local extras = rest < GROUND and offers.extras(world) or world:first("runner_extras")
  if extras then
    extras.runner_air_jumps_used = 0
    extras.runner_is_on_platform = rest < GROUND
  end
end

---Keeps the dino on its platform, or lets it fall off the end.
---@param self moonbox.Entity
---@param world moonbox.World
local function ride(self, world)
  local extras = world:first("runner_extras")
  if not (extras and extras.runner_is_on_platform) then
    return
  end
  local rest = footing.below(self, world)
  if rest - self.y <= STEP then
    self.y = rest
    extras.runner_is_on_platform = rest < GROUND
  else
    self.pose = "jumping"
  end
end

---@param self runner.Dino
---@param world moonbox.World
local function fly(self, world)
  local rest = self.fall >= 0 and footing.below(self, world) or GROUND
  local drop = self.drop
  local y = self.y + round(drop and 3 * self.fall or self.fall)
  self.y, self.fall = y, self.fall + GRAVITY
  if y < HIGH or drop then
    self.high = true
  end
  if y < CEILING or drop then
    cut(self)
  end
  if y > rest or (drop and y == rest) then
    land(self, world, rest)
  end
end

player "dino" {
  x = 50,
  y = GROUND,
  z = 1,
  pose = "running",
  sprite = {
    image = "dino.png",
    frame = { 59, 47 },
    animations = {
      jumping = { frames = { 1 } },
      running = { frames = { 2, 3 }, ticks = 5 },
      ducking = { frames = { 4, 5 }, ticks = 8 },
      crashed = { frames = { 6 } },
    },
  },
  hitboxes = {
    default = upright,
    ducking = { box(2, 19, 55, 25), bounds = box(1, 1, 42, 45) },
  },
  -- The outer box cuts off the front of the ducking box, so the head passes through things.
  accept = { "clipped-hitbox:ducking" },
  -- `fall` is the speed downward. The engine's `vy` would not round each step to whole pixels.
  state = { fall = 0, high = false, drop = false },

  ---@param self runner.Dino
  ---@param world moonbox.World
  on_tick = function(self, world)
    obey(self, world)
    if self.pose == "jumping" then
      fly(self, world)
    else
      ride(self, world)
    end
  end,
}
