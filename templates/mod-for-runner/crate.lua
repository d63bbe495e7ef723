-- A new obstacle. The running game takes up each change.
obstacle "crate" {
  sprite = {
    scale = 3,
    palette = { ["#"] = "#5a3a1c", o = "#b9803c" },
    pixels = [[
      ########
      ##oooo##
      #o#oo#o#
      #oo##oo#
      #oo##oo#
      #o#oo#o#
      ##oooo##
      ########
    ]],
  },
  y = 116, -- The ground is at 140.
  hitboxes = { box(1, 1, 22, 23) },
  spawn = { weight = 2, gap = 140 },
}
