-- Something new in the ball's way. Change anything here and save: the running game takes it up.
-- The ball bounces off anything in the layer `solid`.
entity "bumper" {
  layer = "solid",
  x = 80,
  y = 105,
  color = "#c77dff",
  hitboxes = { circle(0, 0, 8) },
  timeline = loop { move_to(240, 105, 240, "in_out"), move_to(80, 105, 240, "in_out") },
  on_hit = function(_, _, world, contact)
    if contact.began then
      world.score = world.score + 5
    end
  end,
}

patch "game" {
  on_start = function(world)
    world:spawn("bumper")
  end,
}
