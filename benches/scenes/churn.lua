-- 2,000 bullets are fired and 2,000 are removed on every tick, with 100,000 alive.
bullet "shot" { lifetime = 50, hitboxes = { circle(0, 0, 2) } }
enemy "target" { hitboxes = { circle(0, 0, 8) } }
collide("bullet", "enemy")

game {
  size = { 2048, 2048 },
  on_start = function(world)
    for _ = 1, 200 do
      world:spawn("target", { x = math.random(2048), y = math.random(2048) })
    end
  end,
  timeline = loop { fire("shot", { x = 1024, y = 1024, count = 2000, spread = 360, speed = 18 }) },
}
