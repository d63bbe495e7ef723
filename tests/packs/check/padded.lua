obstacle "speck" {
  y = 120,
  sprite = { scale = 10, pixels = "#", palette = { ["#"] = "#803030" } },
  hitboxes = { box(-12, -12, 34, 32) },
  spawn = {},
}
