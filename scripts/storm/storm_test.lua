-- moonbox test storm
test("the storm climbs past 20,000 bullets", function(t)
  t.world:first("moth").safe = 1e6
  t:step(3900)
  assert(t.world:count("bullet") > 20000, t.world:count("bullet"))
end)

test("a hit costs a life and clears some room", function(t)
  local moth = t.world:first("moth")
  t.world:spawn("seed1", { x = moth.x, y = moth.y })
  local near = t.world:spawn("seed1", { x = moth.x + 20, y = moth.y })
  t:step()
  assert(moth.lives == 4 and not near.alive)
end)
