local progress = require "lib.progress"

entity "door" {
  sprite = { image = "door.png", origin = { 4, 16 } },
  hitboxes = { box(-1, -12, 18, 28) },
  state = { to = "ending" },
}

collide("hero", "door", {
  on_hit = function(_, door, world)
    world.score = world.score + 100
    world:play("door")
    progress.pass_door(world, door.to)
    world:go(door.to)
  end,
})
