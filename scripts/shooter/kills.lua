-- What shooting an enemy brings. It is worth the `points` in its state, or else 20.
local explode = require "explosion"
local offers = require "offers"

local GIFT_CHANCE = 0.1

sound "tap" { wave = "noise", pitch = 4000, ticks = 2, volume = 0.15 }

collide("player_bullet", "enemy", {
  -- An enemy that has `damage` would spend itself on the shot.
  before = function(_, enemy)
    enemy.pierce = true
  end,
  on_hit = function(shot, enemy, world, contact)
    if not enemy.hp or enemy.hp > 0 then
      world:spawn("glint", { x = contact.x, y = contact.y })
      world:play("tap")
      return
    end
    offers.add_points(world, enemy.points or 20, shot.player)
    explode(world, enemy)
    if math.random() < GIFT_CHANCE then
      world:spawn(math.random(2) == 1 and "spread_gift" or "shield_gift", { x = enemy.x, y = enemy.y })
    end
  end,
})
