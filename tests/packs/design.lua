-- Something for each of design mode's tabs.
local beats = 0

game { size = { 160, 64 }, map = "yard", state = { notes = { 1, 2 }, name = "yard" } }

tilemap "yard" {
  rows = [[
    ..........
    .P...b..o.
    ....o.....
    ##########
  ]],
  legend = { ["#"] = { solid = true, color = "#888" }, P = "hero", b = "boss", o = "coin" },
}

player "hero" { hitboxes = { box(0, 0, 12, 16) }, motion = { gravity = 0.3 }, state = { is_calm = true } }
pickup "coin" { color = "#fc0", hitboxes = { circle(8, 8, 5) } }

enemy "boss" {
  hitboxes = { box(0, 0, 16, 16) },
  timeline = loop {
    phase("left", { move_to(40, 16, 30) }),
    phase("right", function(self)
      beats = beats + 1
      print(beats)
      wait(self:move_to(120, 16, 20))
    end),
  },
}

collide("hero", "solid", { respond = "slide" })
