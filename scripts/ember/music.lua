-- The songs and the sounds. The voices of a song are equally long.
sound "village" {
  voices = {
    {
      wave = "triangle", ticks = 16, volume = 0.3,
      notes = [[E5 - G5 A5 G5 - E5 D5   C5 - D5 E5 A4 - - -   F5 - E5 D5 C5 - A4 C5   D5 - E5 D5 G4 - - -
                E5 - G5 A5 C6 - B5 G5   A5 - G5 E5 C5 - - -   F5 E5 D5 C5 D5 - G4 B4   C5 - - - - - - -]],
    },
    {
      wave = "sine", ticks = 32, volume = 0.3,
      notes = "C3 G3 E4 G3  A2 E3 C4 E3  F2 C3 A3 C3  G2 D3 B3 D3  C3 G3 E4 G3  A2 E3 C4 E3  F2 A3 G2 B3  C3 G3 C4 -",
    },
  },
}
sound "wood" {
  voices = {
    {
      wave = "square", ticks = 11, volume = 0.12,
      notes = [[D5 - A4 D5 E5 F5 E5 D5   C5 - G4 C5 E5 - - -   Bb4 - D5 F5 G5 F5 D5 Bb4   A4 C#5 E5 A5 E5 - - -
                F5 - E5 D5 A5 - F5 D5   E5 - C5 E5 G5 - - -   F5 D5 Bb4 D5 E5 C#5 A4 C#5   D5 - A4 - D5 - - -]],
    },
    {
      wave = "triangle",
      ticks = 22,
      volume = 0.35,
      notes = ("D3 A3 D3 A3 C3 G3 C3 G3 Bb2 F3 Bb2 F3 A2 E3 A2 E3 "):rep(2),
    },
    { wave = "noise", ticks = 5.5, volume = 0.04, notes = ("- - C8 - "):rep(32) },
  },
}
sound "cave" {
  voices = {
    {
      wave = "sine",
      ticks = 24,
      volume = 0.2,
      notes = "E5 - - B4 - - C5 - - - G5 - F#5 - - - E5 - - B5 - - A5 - F5 - - - D#5 - - -",
    },
    { wave = "triangle", ticks = 96, volume = 0.35, notes = "E2 E2 C2 D2 E2 A2 F2 B1" },
  },
}
sound "gloam" {
  voices = {
    {
      wave = "saw", ticks = 8, volume = 0.14,
      notes = "E5 - E5 G5 F5 - E5 - B4 - C5 B4 Bb4 - B4 -   E5 - E5 G5 Bb5 - A5 G5 F5 G5 F5 E5 D#5 - B4 -",
    },
    {
      wave = "square",
      ticks = 8,
      volume = 0.14,
      notes = ("E2 E3 "):rep(6) .. "F2 F3 F2 F3 " .. ("C2 C3 "):rep(4) .. ("B1 B2 "):rep(4),
    },
    { wave = "noise", ticks = 4, volume = 0.08, notes = ("C3 - - - C7 - - - "):rep(8) },
  },
}

sound "swing" { wave = "noise", pitch = 2400, to = 700, ticks = 7, volume = 0.15 }
sound "hit" { wave = "square", pitch = 260, to = 90, ticks = 6, volume = 0.25 }
sound "ouch" { wave = "saw", pitch = 340, to = 70, ticks = 18, volume = 0.3 }
sound "letter" { wave = "triangle", pitch = 520, ticks = 2, volume = 0.15 }
sound "mend" { wave = "sine", notes = "E5 A5", ticks = 6, volume = 0.3 }
sound "kindle" {
  voices = {
    { wave = "noise", pitch = 300, to = 1500, ticks = 20, volume = 0.15 },
    { wave = "sine", notes = "A4 E5" },
  },
}
sound "roar" {
  voices = {
    { wave = "saw", pitch = 130, to = 45, ticks = 70 },
    { wave = "noise", pitch = 500, to = 90, ticks = 70, volume = 0.2 },
  },
}
sound "treasure" {
  voices = {
    { wave = "square", notes = "G4 C5 E5 G5 - E5 G5", ticks = 7, volume = 0.15 },
    { wave = "triangle", notes = "E4 G4 C5 E5 - C5 E5", ticks = 7, volume = 0.3 },
  },
}
