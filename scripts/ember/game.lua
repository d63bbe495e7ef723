-- Ember: a top-down adventure. Each file in `rooms` is a place, and `lib/dialogue.lua` is there to be copied.
game {
  title = "Ember",
  size = { 320, 180 },
  first = "title",
  sort = "y",
  camera = { follow = "hero", ease = 0.15 },
  axes = { move = { keys = { { "left", "a" }, { "right", "d" }, { "up", "w" }, { "down", "s" } }, stick = "left" } },
  actions = { use = { "space", "enter", "pad_a" } },
  labels = { move = "walk", use = "swing" },
  -- `banner` is how much the room's name shows, and `roar` how much the air shakes.
  state = { health = 3, banner = 0, roar = 0 },
  -- "Continue" leads to `room`, as it is entered `from` another.
  saved = { room = "village", from = "home", hearts = 3, glow = 76, sword = false, lantern = false, text_speed = 2 },
  -- Nothing in the village can hurt.
  check = { ticks = 300, accept = { "idle" } },
}

goal "bring the ember home" {
  via = {
    function(world)
      return world.saved.sword
    end,
    "wood",
    function(world)
      return world.saved.lantern
    end,
    "cave",
    "lair",
  },
  reach = "ending",
  progress = function(world)
    local progress = world.health
    for brazier in world:each("brazier") do
      progress = progress + (brazier.pose == "lit" and 10 or 0)
    end
    if world.saved.room == "lair" then
      local gloam = world:first("gloam")
      progress = progress + 100 - 2 * (gloam and gloam.hp or 0)
    end
    return progress
  end,
}
