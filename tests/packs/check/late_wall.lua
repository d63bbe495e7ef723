-- Comes long after a whole run has ended, and hardly ever.
obstacle "wall" { y = 0, hitboxes = { box(0, 0, 20, 140) }, spawn = { after = 20000, weight = 0.0001 } }
