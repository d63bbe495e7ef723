local strikes = {}

entity "fighter" {
  hitboxes = {
    default = { box(0, 0, 8, 16, { tag = "hurt" }) },
    punching = { box(0, 0, 8, 16, { tag = "hurt" }), box(-8, 4, 24, 2, { tag = "hit" }) },
  },
  hp = 10,
}
collide("fighter", "fighter", {
  tags = { "hit", "hurt" },
  on_hit = function(striker, struck, _, contact)
    assert(contact.tag == "hit" and contact.other_tag == "hurt")
    strikes[#strikes + 1] = ("%d>%d"):format(striker.x, struck.x)
  end,
})

local function bout(t, left, right)
  local a, b = t.world:spawn("fighter", left), t.world:spawn("fighter", right)
  t:step()
  return table.concat(strikes, " "), a, b
end

test("bodies that overlap do not strike", function(t)
  assert(bout(t, { x = 20 }, { x = 24 }) == "")
end)

test("the one who punches comes first, whoever is older", function(t)
  assert(bout(t, { x = 20 }, { x = 32, pose = "punching" }) == "32>20")
end)

test("fists that only meet each other do not strike", function(t)
  assert(bout(t, { x = 20, pose = "punching" }, { x = 40, pose = "punching" }) == "")
end)

test("a trade is a contact each way", function(t)
  assert(bout(t, { x = 20, pose = "punching" }, { x = 32, pose = "punching" }) == "20>32 32>20")
end)

test("only the striker does damage", function(t)
  local _, a, b = bout(t, { x = 20, pose = "punching", damage = 3, pierce = true }, { x = 32, damage = 5 })
  assert(a.hp == 10 and b.hp == 7 and b.alive)
end)

test("a fast fist is swept", function(t)
  assert(bout(t, { x = 20, vx = 200, pose = "punching" }, { x = 100 }) == "220>100")
end)

entity "tall" { hitboxes = { box(0, 0, 8, 4, { tag = "feet" }), box(0, -20, 8, 20) } }
entity "fence" { layer = "solid", hitboxes = { box(0, 0, 100, 4) } }
collide("tall", "solid", { respond = "slide", max_slope = 0, tags = { "feet", false } })

test("a response goes by the tagged shapes alone", function(t)
  t.world:spawn("fence", { y = 50 })
  local tall = t.world:spawn("tall", { x = 20, y = 90, vy = -2 })
  t:step(40)
  assert(tall.y == 54)
end)
