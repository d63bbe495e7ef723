entity "pot" { remember = true, hp = 3, state = { coins = { 1 } } }
entity "weed" {}

tilemap "shed" { rows = "ppw", legend = { p = "pot", w = "weed" } }
scene "shed" {
  map = "shed",
  on_enter = function(world, with)
    world.given = with
  end,
}
scene "lane" {}

local function go(t, ...)
  t.world:go(...)
  t:step()
end

test("`with` is handed to on_enter, and only once", function(t)
  local parcel = {}
  go(t, "shed", { with = parcel })
  assert(t.world.given == parcel)
  go(t, "shed")
  assert(t.world.given == nil)
end)

test("what is remembered stays gone, or as it was left", { scene = "shed" }, function(t)
  t.world:first("pot"):remove()
  t.world:first("weed"):remove()
  local pot = t.world:first("pot")
  pot.hp, pot.x, pot.coins[2] = 1, 99, 5
  for _ = 1, 2 do
    go(t, "lane")
    go(t, "shed")
    pot = t.world:first("pot")
    assert(t.world:count("pot") == 1 and t.world:count("weed") == 1)
    assert(pot.hp == 1 and pot.x == 99 and pot.coins[2] == 5)
  end
end)

test("a script can make a room forget", { scene = "shed" }, function(t)
  t.world:first("pot"):remove()
  go(t, "lane")
  t.world.remembered.shed = nil
  go(t, "shed")
  assert(t.world:count("pot") == 2)
end)

test("nothing ages during a transition", function(t)
  go(t, "shed", { transition = "fade", ticks = 10 })
  local pot = t.world:first("pot")
  t:step(10)
  assert(pot.age == 0)
  t:step()
  assert(pot.age == 1)
end)

entity "keeper" {
  remember = true,
  state = { line = "", patience = 0 },
  on_spawn = function(self, world)
    self.line, self.patience = world.is_night and "good night" or "good day", 3
  end,
}
tilemap "inn" { rows = "k", legend = { k = "keeper" } }
scene "inn" { map = "inn" }
patch "game" { state = { is_night = false } }

test("on_spawn sets up all but what play has changed", { scene = "inn" }, function(t)
  t.world:first("keeper").patience = 1
  for _, line in ipairs { "good night", "good day" } do
    t.world.is_night = not t.world.is_night
    go(t, "inn")
    local keeper = t.world:first("keeper")
    assert(keeper.line == line and keeper.patience == 1)
  end
end)

test("night can fall slowly", function(t)
  t.world:tween({ ambient = "#000" }, 10)
  t:step(4)
  assert(t.world.ambient == "#808080")
end)
