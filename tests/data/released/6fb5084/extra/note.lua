-- A game of one file.
game {
  title = "Note",
  saved = { runs = 0 },
  on_tick = function(world)
    if world.tick == 1 then
      print("runs " .. world.saved.runs .. ";")
      world.saved.runs = world.saved.runs + 1
    end
  end,
}
