-- A new enemy, in the village. The running game takes up each change.
local wisp = enemy "wisp" {
  extends = "moth",
  color = "lightgreen",
  light = { radius = 40, color = "lightgreen" },
  state = { pace = 0.5 },
}

patch "scene:village" {
  on_enter = function(world)
    world:spawn(wisp, { x = 340, y = 190 })
  end,
}
