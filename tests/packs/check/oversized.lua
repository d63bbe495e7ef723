obstacle "blob" {
  y = 100,
  sprite = { scale = 40, pixels = "#", palette = { ["#"] = "#803030" } },
  hitboxes = { box(10, 10, 20, 20) },
  spawn = {},
}
