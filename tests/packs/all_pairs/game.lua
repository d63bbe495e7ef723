-- An uneven crowd, large enough to take the engine's paths for many entities.
game { size = { 400, 400 }, state = { met = {} } }

bullet "speck" { edges = "none", hitboxes = { circle(0, 0, 1) } }
bullet "dart" { edges = "none", hitboxes = { segment(-3, 0, 3, 0), point(5, 5) }, motion = { spin = 3 } }
enemy "boss" { edges = "none", hitboxes = { circle(0, 0, 90) } }
enemy "laser" { edges = "none", hitboxes = { capsule(-900, 0, 900, 0, 0.5) }, motion = { spin = 1 } }
enemy "crab" { edges = "none", hitboxes = { box(-4, -2, 8, 4), circle(9, 0, 3) } }
entity "needle" { edges = "none", hitboxes = { point(0, 0) } }
entity "stone" { edges = "none", hitboxes = { box(-4, -2, 8, 4), circle(9, 0, 3) } }

---@type moonbox.OnPair
local function note(a, b, world)
  local key = math.min(a.id, b.id) * 100000 + math.max(a.id, b.id)
  assert(not world.met[key], "a pair comes once a tick")
  world.met[key] = true
end

collide("bullet", "enemy", { swept = false, on_hit = note })
collide("speck", "speck", { swept = false, on_hit = note })
collide("needle", "stone", { on_hit = note })
