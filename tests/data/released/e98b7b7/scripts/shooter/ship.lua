-- The players' ships and shots.
local colors = require "lib.colors"
local explode = require "explosion"

local SPEED = 0.45
local RELOAD_TICKS = 12
local SAFE_TICKS = 120

sound "shoot" { wave = "square", pitch = 1100, to = 500, ticks = 4, volume = 0.12 }
sound "hurt" { wave = "saw", pitch = 300, to = 50, ticks = 30 }

bullet "shot" {
  layer = "player_bullet",
  vy = -1.5,
  damage = 40,
  hitboxes = { point(0, 0) },
  state = { player = 1 },
}

---@param world moonbox.World
---@param player integer
---@param less string
---@param more string
---@return number
local function axis(world, player, less, more)
  return (world:held(more, player) and SPEED or 0) - (world:held(less, player) and SPEED or 0)
end

player "ship" {
  y = 58,
  z = 1,
  edges = "clamp",
  sprite = {
    origin = "center",
    palette = { ["#"] = "#ffffff", o = "#909090" },
    pixels = [[
      .#.
      ###
      o.o
    ]],
  },
  hitboxes = { circle(0, 0, 1.4) },
  state = { player = 1, lives = 3, safe = 0, reload = 0, spread = 0, shield = false },

  on_spawn = function(self)
    self.color = colors[self.player]
  end,

  on_tick = function(self, world)
    local player = self.player
    self.vx, self.vy = axis(world, player, "left", "right"), axis(world, player, "up", "down")
    self.safe = math.max(self.safe - 1, 0)
    self.spread = math.max(self.spread - 1, 0)
    self.reload = math.max(self.reload - 1, 0)
    self.alpha = self.safe % 12 < 6 and 1 or 0.25
    if self.reload == 0 and world:held("fire", player) then
      self.reload = RELOAD_TICKS
      local count = self.spread > 0 and 3 or 1
      self:fire("shot", { y = -1, count = count, spread = 24, player = player, color = colors[player] })
      world:play("shoot")
    end
  end,

  on_draw = function(self, _, draw)
    if self.shield then
      local x, y = math.floor(self.x) + 0.5, math.floor(self.y) + 0.5
      draw:circle(x, y, 3.5, { color = "#4060ff", fill = false, alpha = 0.7 })
    end
  end,
}

---@param ship moonbox.Entity
---@return boolean
local function can_be_hurt(ship)
  return ship.safe == 0
end

---@param ship moonbox.Entity
---@param other moonbox.Entity
---@param world moonbox.World
local function hurt(ship, other, world)
  if other.layer == "enemy_bullet" then
    other:remove()
  end
  ship.safe = SAFE_TICKS
  world:play("hurt")
  if ship.shield then
    ship.shield = false
    return
  end
  ship.lives, ship.spread = ship.lives - 1, 0
  explode(world, ship)
  if ship.lives == 0 then
    ship:remove()
  end
end

collide("player", "enemy", { before = can_be_hurt, on_hit = hurt })
collide("player", "enemy_bullet", { before = can_be_hurt, on_hit = hurt })
