-- A checkpoint. Its hitbox is tall, so that a jump does not pass over it.
entity "lantern" {
  sprite = { image = "lantern.png", frame = { 16, 16 }, animations = { lit = { frames = { 2, 3 } } } },
  hitboxes = { box(4, -48, 8, 64) },
  accept = { "phantom-hit" },
}

collide("hero", "lantern", {
  on_hit = function(_, lantern, world)
    if lantern.pose ~= "lit" then
      lantern.pose = "lit"
      world:play("lantern")
    end
    world.home_x, world.home_y = lantern.x, lantern.y
  end,
})
