test("the doors lead through the bridges to the ending, and Continue knows the place", { scene = "cave" }, function(t)
  local saved = {}
  while t.world.scene ~= "ending" do
    saved[t.world.saved.level] = true
    local door = t.world:first("door")
    t.world:first("hero"):teleport(door.x, door.y)
    t:step()
  end
  assert(saved["bridges:bridges"])
end)

test("Continue leads to the bridges", { saved = { level = "bridges:bridges" } }, function(t)
  t:press("menu_select")
  t:step()
  assert(t.world.scene == "bridges")
end)
