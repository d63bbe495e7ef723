obstacle "wall" { y = 0, hitboxes = { box(0, 0, 20, 140) }, spawn = {} }
