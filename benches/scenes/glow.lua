-- A mod for bench_storm, in which every second bullet glows.
patch "game" {
  on_start = function(world)
    for each in world:each("bullet") do
      each.blend = each.id % 2 == 0 and "add" or "normal"
    end
  end,
}
