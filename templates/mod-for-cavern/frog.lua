-- A new enemy. The running game takes up each change.
enemy "frog" {
  sprite = { scale = 2, palette = { ["#"] = "#5fbf4a", o = "#ffffff" }, pixels = ".o..o.\n######\n######\n#.##.#" },
  hitboxes = { box(0, 0, 12, 8) },
  motion = { gravity = 0.28 },
  timeline = loop { wait(90), set { vy = -5 } },
}

collide("frog", "solid", { respond = "slide" })

patch "scene:cave" {
  on_enter = function(world)
    world:spawn("frog", { x = 226, y = 130 })
  end,
}
