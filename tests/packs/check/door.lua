-- Only a dino with a key gets through. Another mod brings the key.
patch "dino" { state = { key = false } }
obstacle "door" { hitboxes = { box(0, -50, 20, 190) }, spawn = { after = 2000 } }
collide("player", "door", {
  before = function(dino)
    return not dino.key
  end,
})
collide("player", "key", {
  on_hit = function(dino)
    dino.key = true
  end,
})
