-- Keeps a run going until the storm is at its thickest.
patch "moth" { state = { lives = 999 } }
