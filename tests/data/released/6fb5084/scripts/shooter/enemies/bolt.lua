-- What the bundled enemies fire.
bullet "bolt" { layer = "enemy_bullet", color = "#ff9020", hitboxes = { point(0, 0) } }
