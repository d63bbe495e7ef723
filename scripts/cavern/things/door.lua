entity "door" {
  sprite = { image = "door.png", origin = { 4, 16 } },
  hitboxes = { box(-1, -12, 18, 28) },
  state = { to = false },
}

collide("hero", "door", {
  on_hit = function(_, door, world)
    world.score = world.score + 100
    world:play("door")
    if door.to then
      world:go(door.to)
    else
      world:game_over()
    end
  end,
})
