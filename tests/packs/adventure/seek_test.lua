tilemap "yard" {
  rows = { "#########", "#.w.#.p.#", "#...D...#", "#...#...#", "#########" },
  legend = {
    ["#"] = { solid = true },
    D = "door",
    w = { "wolf", anchor = "center" },
    p = { "prey", anchor = "center" },
  },
}
scene "yard" { map = "yard" }

entity "door" { layer = "solid", hitboxes = { box(0, 0, 16, 16) } }
entity "prey" { hitboxes = { circle(0, 0, 2) } }
entity "wolf" { hitboxes = { circle(0, 0, 6) }, motion = { speed = 2, seek = { target = "prey" } } }
collide("wolf", "solid", { respond = "slide", max_slope = 0 })

local function catches(t)
  t:step(80)
  return t.world:touching(t.world:first("wolf"), t.world:first("prey"))
end

test("it waits at a shut door, and goes once that is gone", { scene = "yard" }, function(t)
  local wolf = t.world:first("wolf")
  assert(not catches(t) and wolf.x == 40 and wolf.y == 24 and t.world:path(40, 24, 104, 24) == nil)
  t.world:first("door"):remove()
  assert(#t.world:path(40, 24, 104, 24, { radius = 6 }) > 1 and catches(t))
end)

test("it takes a way that set_tile opens", { scene = "yard" }, function(t)
  assert(not catches(t))
  t.world:set_tile(72, 56, false)
  assert(catches(t))
end)

test("it does not try a gap that is too narrow", { scene = "yard" }, function(t)
  t.world:first("door").y = 43
  local wolf = t.world:first("wolf")
  assert(not catches(t) and wolf.x == 40 and t.world:path(40, 24, 104, 24, { radius = 6 }) == nil)
  t.world:first("door").y = 46
  assert(catches(t))
end)

test("`around` says what is in the way", { scene = "yard" }, function(t)
  local path = t.world:path(40, 24, 104, 24, { around = "door", radius = 4 })
  assert(#path == 1 and path[1].x == 104 and path[1].y == 24)
end)

test("a path into a wall stops near it", { scene = "yard" }, function(t)
  local path = t.world:path(24, 56, 66, 24, { radius = 4 })
  assert(path[#path].x == 56 and math.abs(path[#path].y - 24) <= 8)
end)
