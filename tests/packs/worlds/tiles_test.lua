local build = require "lib.build"

local function fails(words, action)
  local is_fine, message = pcall(action)
  assert(not is_fine and tostring(message):find(words, 1, true), tostring(message))
end

test("a tile tells what and where it is, and cannot be written", function(t)
  local world = t.world
  build(world, { ".i~" })
  local ice, water = world:tile(16, 0), world:tile(47.9, 15.9)
  assert(world:tile(15.9, 0) == nil and world:tile(-1, 0) == nil and ice == world:tile(20, 9))
  assert(ice.key == "i" and ice.layer == "solid" and ice.x == 16 and ice.y == 0 and ice.width == 16 and ice.slippery)
  assert(water.layer == nil and water.depth == 3 and water.slippery == nil and water.type == nil)
  fails("unknown field `slipery`", function()
    return ice.slipery
  end)
  fails("read-only", function()
    ice.x = 3
  end)
  fails("has no tile `?`", function()
    world:set_tile(0, 0, "?")
  end)
  assert(world:set_tile(16, 0, false) and not ice.alive and ice.key == "i" and not world:set_tile(-5, 0, "#"))
end)

test("query and raycast find tiles after entities, also along a seam", function(t)
  local world = t.world
  build(world, { "..#", "..#", "###" })
  local block = world:spawn("block", { x = 20, y = 4 })
  local found = world:query(box(30, 2, 4, 20), "solid")
  assert(#found == 3 and found[1] == block and found[2].y == 0 and found[3].y == 16)
  local tile, contact = world:raycast(0, 16, 1e9, 16, "solid")
  assert(tile.x == 32 and contact.x == 32 and contact.y == 16 and contact.nx == -1)
  tile, contact = world:raycast(16, 0, 16, 100, "solid")
  assert(tile.y == 32 and contact.y == 32)
  assert(#world:query(point(16, 40), "solid") == 1)
  -- The top of a floor is no seam.
  assert(world:raycast(0, 32, 30, 32, "solid") == nil and #world:query(box(0, 20, 32, 12), "solid") == 0)
end)

test("a shot is spent on the first tile in its way", function(t)
  build(t.world, { "....###", "....###" })
  local shot = t.world:spawn("shot", { x = 0, y = 16, vx = 500 })
  t:step()
  assert(not shot.alive and #t.world.log == 1 and t.world.log[1].b.x == 64)
end)

test("a tile with damage hurts when the contact begins", function(t)
  build(t.world, { ".", "^", "#" })
  local hero = t.world:spawn("hero", { x = 3, y = 0, hp = 5 })
  t:step(60)
  assert(hero.hp == 4)
end)

test("the bounds are the map's, and edges act there", function(t)
  local x, y, width, height = t.world:bounds()
  assert(x == 0 and y == 0 and width == 960 and height == 480 and t.world.width == 320)
  local gem = t.world:spawn("gem", { x = 300, y = 9, vx = 10, edges = "remove" })
  t:step(60)
  assert(gem.alive)
  t:step(10)
  assert(not gem.alive)
end)
