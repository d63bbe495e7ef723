obstacle "pit" { y = 130, hitboxes = { box(0, 0, 500, 10) }, spawn = {} }
