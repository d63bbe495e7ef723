-- It shows its `text` while the hero is near.
entity "sign" {
  sprite = { image = "sign.png" },
  state = { text = "" },
  on_draw = function(self, world, draw)
    if world:nearest(self.x, self.y, "hero", 64) then
      local width = draw:measure(self.text)
      draw:rect(160, 160, width + 10, 14, { space = "screen", align = "center", color = "#14101fcc" })
      draw:text(self.text, 160, 163, { space = "screen", align = "center" })
    end
  end,
}
