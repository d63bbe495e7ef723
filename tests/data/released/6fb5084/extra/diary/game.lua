-- Counts its runs, and stores a value of every kind.
game {
  title = "Diary",
  actions = { write = "space" },
  saved = { runs = 0, untouched = 7, bag = { rope = 1 }, times = {} },
  on_tick = function(world)
    local saved = world.saved
    if world.tick == 1 then
      print("runs " .. saved.runs .. ";")
      saved.runs = saved.runs + 1
      saved.bag.notes = { "é", 2, 0.5, true }
      saved.times[3] = 41.0
      world.score = 100 * saved.runs
    end
  end,
}
