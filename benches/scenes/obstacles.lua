-- A mod for the runner with 30 obstacles more.
for i = 1, 30 do
  obstacle("block" .. i) {
    y = 115,
    hitboxes = { box(0, 0, 10 + i, 25) },
    spawn = { gap = 120 },
  }
end
