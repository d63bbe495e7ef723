local same = require("util").same

test("each entity has its own copy of the state, and another type's field reads as nil", function(t)
  local a, b = t.world:spawn("dot"), t.world:spawn("dot")
  a.bag[1] = 9
  assert(b.bag[1] == 1 and a.deep == nil)
end)

test("numbers read back as they were stored", function(t)
  local dot = t.world:spawn("dot", { x = 3, y = 3.0, vx = 0.1 })
  t.world.anything = math.maxinteger
  assert(math.type(dot.x) == "integer" and math.type(dot.y) == "float" and dot.vx == 0.1)
  assert(t.world.anything == math.maxinteger)
end)

test("each goes in spawn order, without newcomers and the removed", function(t)
  local first, second, third = t.world:spawn("slug"), t.world:spawn("hopper"), t.world:spawn("slug")
  local seen = {}
  for bullet in t.world:each("bullet") do
    seen[#seen + 1] = bullet
    t.world:spawn("slug")
    third:remove()
  end
  assert(#seen == 2 and seen[1] == first and seen[2] == second and third.x == 0)
  t:step()
  assert(not third.alive and third.id == 3 and not pcall(function()
    return third.x
  end))
end)

test("input is per player, and a press lasts one tick", function(t)
  local world = t.world
  t:press("go", 2)
  t:step()
  assert(world:pressed("go", 2) and world:held("go", 2) and not world:held("go"))
  t:step()
  assert(not world:pressed("go", 2) and world:held("go", 2))
  t:release("go", 2)
  t:step()
  assert(world:released("go", 2))
end)

spawner "gate" {
  layer = "pickup",
  start = 5,
  every = 10,
  limit = 3,
  rule = { size = 1 },
  ready = function(world)
    return world.open
  end,
  place = function(self, rule, world)
    world.log = world.log .. ("%s%d@%d "):format(self.type, rule.size, world.tick)
  end,
}
pickup "coin" { spawn = { x = range(3, 4), y = { 7 }, size = 2 } }
pickup "gem" { spawn = { after = 20, weight = 1e9 } }

test("a spawner keeps to its start, pace and limit", function(t)
  t.world.open = true
  t:step(100)
  same(t.world.log, "coin2@5 coin2@15 gem1@25 ")
  local coin = t.world:first("coin")
  assert((coin.x == 3 or coin.x == 4) and coin.y == 7)
end)

entity "stillborn" { hp = 0 }

test("what is declared without hit points dies", function(t)
  local stillborn = t.world:spawn("stillborn")
  t:step()
  assert(not stillborn.alive)
end)

sprite "wide" { pixels = "..##" }
entity "clam" {
  sprite = { pixels = "#" },
  sprites = { open = "wide" },
  hitboxes = { pixels() },
}

test("a pose brings its own sprite, and that sprite's pixels", function(t)
  local clam = t.world:spawn("clam", { pose = "open" })
  assert(clam.width == 4 and t.world:query(point(3.5, 0.5), "clam")[1] == clam)
  clam.pose = "default"
  assert(clam.width == 1 and not t.world:query(point(3.5, 0.5), "clam")[1])
end)
