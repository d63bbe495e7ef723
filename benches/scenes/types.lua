-- The same 10,000 enemies and 5,000 bullets, of few types or of many.
local TYPES = 200
local JOB = "each"

for i = 1, TYPES do
  enemy("t" .. i) { edges = "none", hitboxes = { box(0, 0, 4, 4) } }
  if JOB == "collide" then
    collide("shot", "t" .. i, { on_hit = function() end })
  end
end
bullet "shot" { edges = "none", hitboxes = { box(0, 0, 1, 1) } }

game {
  on_start = function(world)
    for i = 1, 10000 do
      world:spawn("t" .. (i % TYPES + 1), { x = math.random(2000), y = math.random(2000) })
    end
    for _ = 1, 5000 do
      world:spawn("shot", { x = math.random(2000), y = math.random(2000) })
    end
  end,
  on_tick = function(world)
    if JOB == "each" then
      for enemy in world:each("enemy") do
        assert(enemy)
      end
    end
  end,
}
