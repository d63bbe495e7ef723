local same = require("util").same

local function log(text)
  return function(_, _, world)
    world.log = world.log .. text .. " "
  end
end

bullet "slug" { damage = 40, hitboxes = { point(0, 0) } }
enemy "sheet" { hp = 100, edges = "none", hitboxes = { box(0, -10, 1, 20) } }
collide("bullet", "enemy")

test("a point hits a one-pixel wall at any speed, still or head-on, and only the first in line", function(t)
  for _, speed in ipairs { 40, 400, 4000 } do
    for _, toward in ipairs { 0, -speed } do
      local far = t.world:spawn("sheet", { x = 35, y = 50, vx = toward })
      local near = t.world:spawn("sheet", { x = 30, y = 50, vx = toward })
      local slug = t.world:spawn("slug", { x = 10, y = 50, vx = speed })
      t:step()
      assert(near.hp == 60 and far.hp == 100 and not slug.alive)
      near:remove()
      far:remove()
    end
  end
end)

test("a piercing bullet hurts each on its path, once per meeting", function(t)
  local a, b = t.world:spawn("sheet", { x = 30, y = 50 }), t.world:spawn("sheet", { x = 35, y = 50 })
  local slug = t.world:spawn("slug", { x = 10, y = 50, vx = 25.5, pierce = true })
  t:step()
  slug.vx = 0
  t:step(5)
  assert(a.hp == 60 and b.hp == 60 and slug.alive)
end)

test("teleporting and wrapping are not swept", function(t)
  local sheet = t.world:spawn("sheet", { x = 100, y = 50 })
  t.world:spawn("slug", { x = 199, y = 50, vx = 3, edges = "wrap" })
  t.world:spawn("hopper", { x = 10, y = 50 })
  t:step(2)
  same(sheet.hp, 100)
end)
bullet "hopper" {
  extends = "slug",
  on_tick = function(self)
    self:teleport(190, 50)
  end,
}

entity "knife" { damage = 5, hitboxes = { point(0, 0, { tag = "tip" }) }, on_hit = log("knife") }
entity "apple" {
  hp = 5,
  hitboxes = { circle(0, 0, 4, { tag = "skin" }) },
  on_hit = function(self, other, world, contact)
    world.log = world.log .. ("apple:%d:%s:%s "):format(self.hp, contact.tag, contact.other_tag)
    world.anything = { contact.x, contact.y, contact.nx, contact.ny, contact.time, contact.depth, other.x }
  end,
  on_death = function(_, world, killer)
    world.log = world.log .. "killed-by-" .. killer.type .. " "
  end,
  on_remove = function(_, world, reason)
    world.log = world.log .. reason
  end,
}
collide("knife", "apple", { before = log("before1"), on_hit = log("pair") })
collide("apple", "knife", { before = log("before2") })

test("a contact is delivered in order, with its details as the receiver sees them", function(t)
  t.world:spawn("knife", { x = 10, y = 50, vx = 20 })
  t.world:spawn("apple", { x = 24, y = 50 })
  t:step()
  same(t.world.log, "before2 before1 pair knife apple:0:skin:tip killed-by-knife died")
  for i, wanted in ipairs { 20, 50, 1, 0, 0.5, 0, 30 } do
    same(t.world.anything[i], wanted)
  end
end)

entity "faller" { motion = { gravity = 0.7 }, hitboxes = { box(0, 0, 8, 8) } }
entity "floor" { layer = "solid", hitboxes = { box(0, 0, 50, 1) } }
collide("faller", "solid", {
  on_hit = function(faller, _, _, contact)
    faller:stop_at(contact)
    faller.vy = 0
  end,
})

test("stop_at lands on the first floor and stays there, also from beyond the screen's edge", function(t)
  t.world:spawn("floor", { y = 70 })
  t.world:spawn("floor", { y = 60 })
  local faller = t.world:spawn("faller", { x = 10, y = 0, vy = 500 })
  t:step(50)
  assert(faller.y == 52)
end)

enemy "blade" { hp = 100, motion = { spin = 90 }, hitboxes = { box(0, -0.5, 30, 1) } }

test("a turning blade hits what it sweeps past", function(t)
  local blade = t.world:spawn("blade", { x = 100, y = 50 })
  t.world:spawn("slug", { x = 115, y = 65 })
  t:step()
  same(blade.hp, 60)
end)

entity "shifty" {
  sprite = { pixels = { "#...\n#...", "...#\n...." }, animations = { default = { frames = { 1, 2 }, ticks = 2 } } },
  hitboxes = { default = { pixels() }, listed = { frames = { { point(9, 9) }, { box(0, 0, 1, 1) } } } },
}

test("hitboxes follow the frame, the pose, the angle and the flip", function(t)
  local shifty = t.world:spawn("shifty", { x = 50, y = 50 })
  local function at(x, y)
    return #t.world:query(point(50 + x, 50 + y), "shifty") == 1
  end
  assert(at(0.5, 1.5) and at(0.5, 1) and not at(3.5, 0.5))
  shifty.flip_x = true
  assert(at(3.5, 1.5) and not at(0.5, 1.5))
  shifty.flip_x, shifty.angle = false, 90
  assert(at(-1.5, 0.5) and not at(0.5, 1.5))
  shifty.angle = 0
  t:step(2)
  assert(at(3.5, 0.5) and not at(0.5, 1.5))
  shifty.pose = "listed"
  assert(at(9, 9) and not at(0.5, 0.5))
  t:step(2)
  assert(at(0.5, 0.5))
end)

test("queries and rays see current positions, and no removed entity", function(t)
  local far, near = t.world:spawn("sheet", { x = 90, y = 50 }), t.world:spawn("sheet", { x = 0, y = 50 })
  near.x = 40
  local found, contact = t.world:raycast(0, 50, 100, 50, "enemy")
  assert(found == near and contact.x == 40 and contact.nx == -1 and contact.time == 0.4)
  assert(t.world:query(box(0, 0, 200, 100), "sheet")[1] == far)
  assert(t.world:touching(near, t.world:spawn("dot", { x = 40.5, y = 50 })) and not t.world:touching(near, far))
  near:remove()
  assert(t.world:raycast(0, 50, 100, 50, "enemy") == far and not t.world:raycast(0, 0, 100, 0, "enemy"))
end)

entity "beam" { damage = 5, pierce = true, hitboxes = { point(0, 0) } }
entity "ghost" { hp = 100, hitboxes = { circle(0, 0, 4) } }
collide("beam", "ghost", {
  before = function(_, _, world, contact)
    world.log = world.log .. (contact.began and "B" or "b")
    return world.open
  end,
  on_hit = function(_, _, world, contact)
    world.log = world.log .. (contact.began and "H" or "h")
  end,
})

test("a contact that was cancelled at first begins when it gets through", function(t)
  local ghost = t.world:spawn("ghost")
  t.world:spawn("beam")
  t:step(2)
  t.world.open = true
  t:step(2)
  same(t.world.log, "BbbHbh")
  same(ghost.hp, 95)
end)

test("a child is where its parent stopped, and is not hit once its parent is dead", function(t)
  t.world:spawn("floor", { y = 60 })
  local faller, hat = t.world:spawn("faller", { x = 10, vy = 90 }), t.world:spawn("dot")
  hat:attach(faller, 0, -2)
  local body, arm = t.world:spawn("sheet", { x = 120, y = 50, hp = 1 }), t.world:spawn("sheet")
  arm:attach(body, 20, 0)
  t.world:spawn("slug", { x = 110, y = 50, vx = 40 })
  local second = t.world:spawn("slug", { x = 100, y = 50, vx = 50 })
  t:step()
  assert(hat.y == 50 and not arm.alive and second.alive)
end)
