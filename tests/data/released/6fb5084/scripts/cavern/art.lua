-- The pictures and the sounds.
sprite "hero" {
  image = "hero.png",
  frame = { 16, 16 },
  animations = {
    default = { frames = { 1, 2 }, ticks = 30 },
    run = { frames = { 3, 4, 5, 4 }, ticks = 5 },
    leap = { frames = { 6 } },
  },
}
sprite "coin" { image = "coin.png", frame = { 16, 16 }, animations = { default = { frames = { 1, 2, 3, 4 } } } }
sprite "moss" { image = "moss.png", frame = { 16, 16 } }
sprite "pillars" { image = "pillars.png", frame = { 256, 256 } }

sound "jump" { wave = "square", pitch = 260, to = 520, ticks = 7, volume = 0.2 }
sound "coin" { wave = "square", notes = "B5 E6", ticks = 4, volume = 0.2 }
sound "stomp" { wave = "triangle", pitch = 300, to = 90, ticks = 8 }
sound "spring" { wave = "sine", pitch = 180, to = 900, ticks = 14 }
sound "ouch" { wave = "saw", pitch = 320, to = 60, ticks = 22, volume = 0.3 }
sound "lantern" { wave = "triangle", notes = "G4 C5 E5", ticks = 5 }
sound "door" { wave = "triangle", notes = "C5 E5 G5 C6 - C6", ticks = 6 }
