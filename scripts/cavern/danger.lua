-- What hurts the hero, and what the hero can do about it.
local offers = require "offers"
local puff = require "lib.puff"

local BOUNCE = -4.6

patch "hero" {
  on_spawn = function(self, world)
    world.home_x, world.home_y = self.x, self.y
  end,
  on_crush = offers.mishap,
}

collide("hero", "hazard", {
  on_hit = function(hero, _, world, contact)
    -- Two spikes at once are one mishap.
    hero:stop_at(contact)
    offers.mishap(hero, world)
  end,
})

collide("hero", "enemy", {
  on_hit = function(hero, enemy, world, contact)
    local is_from_above = contact.ny < 0 or (hero.vy > 0 and hero.y + 8 < enemy.y)
    hero:stop_at(contact)
    if not is_from_above then
      offers.mishap(hero, world)
      return
    end
    hero.vy, hero.jumping = BOUNCE, true
    puff(world, enemy, "#ffa3b5")
    enemy:remove()
    world.score = world.score + 20
    world:play("stomp", { pitch = 0.9 + 0.1 * (world.tick % 3) })
    world:freeze(3)
  end,
})
