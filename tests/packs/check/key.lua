-- It comes once, and needs a jump.
pickup "key" { vx = -6, hitboxes = { circle(0, 0, 8) }, spawn = { x = 620, y = 30 } }
spawner "keys" { layer = "pickup", start = 30, every = 100000 }
