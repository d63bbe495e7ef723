-- A mushroom that throws the hero higher than any jump.
local THROW = -8.6

entity "spring" {
  sprite = {
    image = "spring.png",
    frame = { 16, 16 },
    animations = { squashed = { frames = { 2, 1 }, ticks = 8, loop = false } },
  },
  hitboxes = { box(1, 8, 14, 8) },
}

collide("hero", "spring", {
  on_hit = function(hero, spring, world)
    if hero.vy > 0 then
      hero.vy, hero.jumping = THROW, false
      -- Taking the same pose again would not restart its animation.
      spring.pose = "default"
      spring.pose = "squashed"
      world:play("spring")
    end
  end,
})
