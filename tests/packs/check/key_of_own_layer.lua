entity "key" { layer = "item", vx = -6, hitboxes = { box(0, 0, 8, 150) }, spawn = { x = 620 } }
spawner "keys" { layer = "item", start = 30, every = 100000 }
