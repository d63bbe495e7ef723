-- Something new in the ball's way. The running game takes up each change.
-- The ball bounces off anything in the layer `solid`. Keep a solid still: one that moves can run over the ball.
entity "bumper" {
  layer = "solid",
  y = 105,
  color = "#c77dff",
  hitboxes = { circle(0, 0, 8) },
  timeline = loop { set { alpha = 1 }, wait(30), set { alpha = 0.7 }, wait(30) },
  on_hit = function(_, _, world, contact)
    if contact.began then
      world.score = world.score + 5
    end
  end,
}

patch "game" {
  on_start = function(world)
    world:spawn("bumper", { x = 80 })
    world:spawn("bumper", { x = 240 })
  end,
}
