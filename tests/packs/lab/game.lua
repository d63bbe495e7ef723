-- An empty game for testing the Lua API. Callbacks note what happened in `world.log`.
game {
  size = { 200, 100 },
  layers = { "solid" },
  players = { { go = "space" }, { go = "w" } },
  state = { log = "", anything = false, open = false },
}

entity "dot" { edges = "none", hitboxes = { point(0, 0) }, state = { bag = { 1, 2 } } }
