-- 2,000 walkers on 200 lifts, which go down at a slant.
entity "lift" { edges = "none", vx = 0.25, vy = 0.125, hitboxes = { box(0, 0, 128, 16) } }
entity "walker" { edges = "none", hitboxes = { box(0, 0, 10, 14) }, motion = { gravity = 0.3 } }
collide("walker", "lift", { respond = "slide" })

game {
  on_start = function(world)
    for i = 0, 199 do
      local lift = world:spawn("lift", { x = 160 * (i % 20), y = 80 * (i // 20) })
      for _ = 1, 10 do
        world:spawn("walker", { x = lift.x + math.random(44, 74), y = lift.y - 15, vx = math.random(-10, 10) / 100 })
      end
    end
  end,
}
