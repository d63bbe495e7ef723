-- An empty room, in which each test builds what it needs.
local UP = polygon { 0, 16, 16, 0, 16, 16 }
local DOWN = polygon { 0, 0, 16, 16, 0, 16 }

tilemap "room" {
  rows = (("."):rep(60) .. "\n"):rep(30),
  legend = {
    ["#"] = { solid = true, color = "#888" },
    ["/"] = { solid = UP },
    ["\\"] = { solid = DOWN },
    ["="] = { solid = "top" },
    ["r"] = { solid = UP, one_way = true },
    ["l"] = { solid = polygon { 0, 16, 16, 8, 16, 16 } },
    ["h"] = { solid = polygon { 0, 8, 16, 0, 16, 16, 0, 16 } },
    -- Two of these make a slope of 63 degrees.
    ["s"] = { solid = polygon { 0, 16, 8, 0, 16, 0, 16, 16 } },
    ["S"] = { solid = polygon { 8, 16, 16, 0, 16, 16 } },
    ["z"] = { solid = polygon { 0, 0, 8, 0, 16, 16, 0, 16 } },
    ["c"] = { solid = polygon { 0, 0, 16, 0, 16, 16 } },
    ["i"] = { solid = true, slippery = true },
    ["^"] = { layer = "hazard", hitboxes = { box(2, 8, 12, 8, { tag = "tip" }) }, damage = 1 },
    ["~"] = { color = "#00f", depth = 3 },
  },
}

game { size = { 320, 180 }, map = "room", state = { log = {} } }

local function walk(self)
  self.vx = self.run or self.vx
end

local function crushed(self, _, by)
  self.crushed = by
end

for name, shapes in pairs {
  hero = { box(0, 0, 10, 14) },
  round = { circle(5, 9, 5) },
  pill = { capsule(5, 5, 5, 9, 5) },
  dot = { point(5, 14) },
  stack = { box(2, 0, 6, 6), box(0, 6, 10, 8) },
} do
  player(name) {
    hitboxes = { default = shapes, tall = { box(0, -10, 10, 24) } },
    motion = { gravity = 0.3 },
    state = { run = false, crushed = false },
    on_tick = walk,
    on_crush = crushed,
  }
end

entity "block" { layer = "solid", edges = "none", hitboxes = { box(0, 0, 32, 8) } }
entity "ghost" { layer = "solid", edges = "none", hitboxes = { box(0, 0, 16, 64) } }
entity "crate" { layer = "solid", edges = "none", hitboxes = { box(0, 0, 16, 16) }, motion = { gravity = 0.3 } }
entity "ball" { edges = "none", hitboxes = { circle(0, 0, 4) } }
entity "putty" { edges = "none", hitboxes = { circle(0, 0, 4) }, motion = { gravity = 0.3 } }
entity "spark" { edges = "none", hitboxes = { point(0, 0) } }
entity "shot" { edges = "none", damage = 1, hitboxes = { point(0, 0) } }
entity "blob" { edges = "none", hitboxes = { circle(0, 0, 4) } }
entity "gem" { edges = "none", hitboxes = { circle(0, 0, 2) } }

local function log(a, b, world, contact)
  table.insert(world.log, { a = a, b = b, nx = contact.nx, ny = contact.ny, x = contact.x, began = contact.began })
end

collide("player", "solid", { respond = "slide" })
collide("hero", "solid", { on_hit = log })
collide("hero", "ghost", {
  before = function(_, ghost)
    return ghost.visible
  end,
})
collide("hero", "hazard", { on_hit = log })
collide("crate", "solid", { respond = "slide" })
collide("ball", "solid", { respond = "bounce" })
collide("ball", "gem", { on_hit = log })
collide("spark", "solid", { respond = "bounce" })
collide("putty", "solid", { respond = "bounce", bounce = 0.8 })
collide("shot", "solid", { on_hit = log })
collide("blob", "blob", { respond = "push" })
collide("blob", "solid", { respond = "slide", max_slope = 0 })
