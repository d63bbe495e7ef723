-- A low step under a roof that a full jump would hit.
obstacle "gate" { y = 0, hitboxes = { box(150, 125, 6, 15), box(0, -50, 306, 70) }, spawn = { gap = 500 } }
