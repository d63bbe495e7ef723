obstacle "beam" { y = -40, hitboxes = { box(0, 0, 30, 148) }, spawn = { gap = 500 } }
